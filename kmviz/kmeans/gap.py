"""The gap statistic (Tibshirani, Walther and Hastie, 2001), and the elbow that it points to."""

from collections.abc import Sequence

import numpy as np

from kmviz.data.features import Floats
from kmviz.kmeans.sampling import whole
from kmviz.kmeans.starts import pick_starts
from kmviz.kmeans.trials import try_starts

_REFERENCES = 10
_REFERENCE_ROWS = 500
_STARTS = 4
_CLEAR = 3


def gaps(points: Floats, ks: Sequence[int], inertias: Floats, seed: int) -> tuple[Floats, Floats]:
    """Return each k's gap and its spread."""
    rng = np.random.default_rng(seed)
    n = min(len(points), _REFERENCE_ROWS)
    logs = np.empty((_REFERENCES, len(ks)))
    for row in logs:
        noise = whole(rng.random((n, points.shape[1])) * np.ptp(points, axis=0))
        starts = noise.points[pick_starts(noise, max(ks), "k-means++", _STARTS, seed)]
        row[:] = [try_starts(noise, starts[:, :k], 20).inertias.min() / n for k in ks]
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log(logs)
        return logs.mean(axis=0) - np.log(inertias / len(points)), logs.std(axis=0) * 1.05


def find_elbow(ks: Sequence[int], gap: Floats, spread: Floats) -> int | None:
    """Return the smallest k whose gap is within the spread of the largest."""
    best = np.argmax(np.nan_to_num(gap, nan=-np.inf))
    k = ks[np.argmax(gap >= gap[best] - spread[best])]
    return k if 1 < k < ks[-1] and gap[best] - gap[0] > _CLEAR * spread[best] else None
