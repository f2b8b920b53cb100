"""The labels of `nearest`, found with far less work on large data.

Two things save the work. Distances are estimated by one single-precision matrix product, and
only the points too close to call are measured exactly. And each point's lead (how much nearer
its center is than the runner-up) says how far the centers must travel before it can switch, so
it is not looked at again until they have.
"""

import numpy as np
from numpy.typing import NDArray

from kmviz.data.features import Floats, Ints
from kmviz.kmeans.nearest import blocks, nearest

Singles = NDArray[np.float32]

_EPSILON = float(np.finfo(np.float32).eps)
_UNDERFLOW = 1e-34
_FARTHEST_CENTER = 1e15  # in units of the data's extent; its square must fit single precision


class BoundedNearest:
    """Finds the nearest centers of the same points again and again, as the centers move."""

    def __init__(self, points: Floats) -> None:
        n, d = points.shape
        self._points = points
        self._origin = np.median(points[:: max(1, n // 64)], axis=0)
        self._unit = max(float(points.max()), -float(points.min())) or 1.0
        # Rounding moves an estimate by at most this share of |point|² plus its own size.
        self._error = 8 * (d + 6) * _EPSILON
        # A column is (point, |point|², 1); times (−2 center, 1, |center|²) it is a distance².
        self._terms = np.empty((d + 2, n), np.float32)
        self._terms[d + 1] = 1
        for rows in blocks(n, d):
            shifted = np.subtract(points[rows].T, self._origin[:, None], order="C")
            shifted /= self._unit
            self._terms[:d, rows] = shifted
            single = self._terms[:d, rows]
            self._terms[d, rows] = np.einsum("ij,ij->j", single, single) * (1 + self._error)
        self._centers: Floats | None = None
        self._travel = 0.0  # the most that any lead can have shrunk since all were measured
        self._due = np.empty(n, np.float32)  # the travel at which each point may switch

    def recheck(self, centers: Floats) -> tuple[Ints | None, Ints]:
        """Return the rows that may have switched since the last call, and their labels.

        The rows are None when all were looked at.
        """
        rows = None
        if self._centers is not None:
            moves = np.linalg.norm((centers - self._centers) / self._unit, axis=1)
            self._travel += float(np.sort(moves)[-2:].sum())
            due = self._due <= min(self._travel * (1 + 4 * _EPSILON), _FARTHEST_CENTER)
            if np.count_nonzero(due) < len(due) // 3:
                rows = np.flatnonzero(due)
        self._centers = centers

        if rows is None:
            self._travel = 0.0
            labels, self._due = self._estimate(self._terms, centers)
            unsure = np.flatnonzero(self._due <= 0)
            labels[unsure] = nearest(self._points[unsure], centers)
        else:
            labels, leads = self._estimate(self._terms.take(rows, axis=1, mode="wrap"), centers)
            unsure = np.flatnonzero(leads <= 0)
            labels[unsure] = nearest(self._points[rows[unsure]], centers)
            self._due[rows] = leads + self._travel
        return rows, labels

    def _estimate(self, terms: Singles, centers: Floats) -> tuple[Ints, Singles]:
        """Return likely labels and a lower bound on each lead. A positive lead is proof."""
        k, n = len(centers), terms.shape[1]
        labels, leads = np.zeros(n, np.uint8), np.zeros(n, np.float32)
        shifted = (centers - self._origin) / self._unit
        if np.abs(shifted).max() > _FARTHEST_CENTER:
            return labels, leads
        norms = np.square(shifted).sum(axis=1) + _UNDERFLOW
        factors = np.column_stack([-2 * shifted, np.ones(k), norms]).astype(np.float32)
        if k == 1:
            return labels, leads + np.inf

        # Positive floats sort as their bits do. With the center's number in the lowest bits,
        # one minimum gives both the distance and the label.
        numbers = np.arange(k, dtype=np.uint32)[:, None]
        low_bits = np.uint32((1 << (k - 1).bit_length()) - 1)
        relative = self._error + 2 * (int(low_bits) + 2) * _EPSILON
        for rows in blocks(n, k // 2):
            keys = (factors @ terms[:, rows]).view(np.uint32)
            keys &= ~low_bits
            keys |= numbers
            first = keys.min(axis=0)
            labels[rows] = first & low_bits
            first += 1
            keys -= first  # the least key wraps around and becomes the greatest
            second = keys.min(axis=0)
            second += first

            upper, lower = first.view(np.float32), second.view(np.float32)
            upper *= 1 + relative
            lower *= 1 - relative
            lower -= terms[-2, rows] * (2 * self._error) + 2 * _UNDERFLOW
            np.maximum(lower, 0, out=lower)
            np.subtract(np.sqrt(lower, out=lower), np.sqrt(upper, out=upper), out=leads[rows])
        return labels, leads
