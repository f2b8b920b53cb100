"""Which points belong to which cluster, with the sums that give means and inertia."""

import numpy as np

from kmviz.data.features import Floats, Ints
from kmviz.kmeans.bounds import BoundedNearest
from kmviz.kmeans.nearest import blocks, nearest, squared_distances

_PLAIN_ROWS = 1_000  # up to here, keeping bounds and running sums costs more than it saves


class Partition:
    """The points' current clusters. On large data, work is spent only near the boundaries.

    Sums are of differences from an anchor, a member of the cluster when the sums were last taken
    afresh. So they lose no digits to an offset, and are exact for whole numbers.
    """

    def __init__(self, points: Floats, k: int) -> None:
        self.points = points
        self.labels: Ints = np.zeros(0, np.uint8)
        self.sizes: Ints = np.zeros(k, np.intp)
        self._bounds = BoundedNearest(points) if len(points) > _PLAIN_ROWS else None

    def assign(self, centers: Floats) -> int:
        """Give each point to its nearest center, and return how many switched."""
        if self._bounds is None:
            rows, labels = None, nearest(self.points, centers)
        else:
            rows, labels = self._bounds.recheck(centers)
        if not len(self.labels):
            self.labels = labels
            self._sum_afresh()
            return len(labels)

        changed = np.flatnonzero(labels != (self.labels if rows is None else self.labels[rows]))
        switched = changed if rows is None else rows[changed]
        old, new = self.labels[switched], labels[changed]
        self.labels[switched] = new
        if self._bounds is not None and len(switched) < len(self.points) // 3:
            moved = self.points.take(switched, axis=0)
            self._add(moved, new, +1)
            self._add(moved, old, -1)
        elif len(switched):
            self._sum_afresh()
        return len(switched)

    def means(self) -> Floats:
        """Return the mean of each cluster's points; NaN for an empty cluster."""
        if self._spread(self._shifts()) < 1e-5 * self._turnover:
            self._sum_afresh()  # the running sums have cancelled away too many digits
        return np.where(self.sizes[:, None] > 0, self._anchors + self._shifts(), np.nan)

    def inertia(self, centers: Floats) -> float:
        """Return the sum of squared distances from the points to their clusters' centers."""
        shifts = centers - self._anchors
        if self._spread(shifts) < 1e-5 * self._turnover:
            self._sum_afresh()
            shifts = centers - self._anchors
        return self._spread(shifts)

    def refill(self, centers: Floats) -> Ints:
        """Put each empty cluster's center on the point farthest from its own; return which."""
        empty = np.flatnonzero(self.sizes == 0)
        if len(empty):
            distances = np.square(self.points - centers[self.labels]).sum(axis=1)
            for cluster in empty:
                while True:
                    point = self.points[None, distances.argmax()]
                    distances[squared_distances(self.points, point)[:, 0] == 0] = -1
                    if not (centers == point).all(axis=1).any() or distances.max() < 0:
                        break
                centers[cluster] = point
        return empty

    def _shifts(self) -> Floats:
        return self._sums / np.maximum(self.sizes, 1)[:, None]

    def _spread(self, shifts: Floats) -> float:
        """Return the inertia about centers that lie at `shifts` from the anchors."""
        return self._squares + float(np.vdot(shifts, self.sizes[:, None] * shifts - 2 * self._sums))

    def _sum_afresh(self) -> None:
        k, (n, d) = len(self.sizes), self.points.shape
        members = np.zeros(k, np.intp)
        members[self.labels] = np.arange(n)
        self._anchors = self.points[members]
        self.sizes, self._sums = np.zeros(k, np.intp), np.zeros((k, d))
        self._squares = self._turnover = 0.0
        self._add(self.points, self.labels, +1)

    def _add(self, points: Floats, labels: Ints, sign: int) -> None:
        k, d = self._sums.shape
        for rows in blocks(len(points), d):
            clusters = labels[rows].astype(np.intp)
            differences = points[rows] - self._anchors.take(clusters, axis=0)
            self.sizes = self.sizes + sign * np.bincount(clusters, minlength=k)
            for feature in range(d):
                self._sums[:, feature] += sign * np.bincount(clusters, differences[:, feature], k)
            squares = float(np.einsum("ij,ij->", differences, differences))
            self._squares += sign * squares
            self._turnover += squares
