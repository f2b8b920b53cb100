"""Seeded point clouds, each made to show one thing that k-means does."""

from collections.abc import Callable
from string import ascii_uppercase

import numpy as np
import pandas as pd
from numpy.random import RandomState

from kmviz.data.features import Floats


def _blob(rng: RandomState, n: int, x: float, y: float, spread: float | list[float]) -> Floats:
    return rng.normal((x, y), spread, (n, 2))


def _arc(rng: RandomState, n: int, start: float, stop: float, radii: tuple[float, float]) -> Floats:
    angles = np.radians(np.linspace(start, stop, n))
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii + rng.normal(0, 0.22, (n, 2))


def _elongated(rng: RandomState) -> list[Floats]:
    tilt = np.array([[0.94, 0.34], [-0.34, 0.94]])
    bars = [
        np.column_stack([rng.uniform(-7, 7, 110), rng.normal(y, 0.28, 110)]) for y in (-2.2, 0, 2.2)
    ]
    return [bar @ tilt + (8, 6) for bar in bars]


def _outliers(rng: RandomState) -> list[Floats]:
    near = [_blob(rng, 70, x, y, 0.5) for x, y in [(2, 2), (5.2, 2.4), (3, 8)]]
    return [*near, _blob(rng, 6, 18, 12.5, 1.1)]


# Each returns one array of points for each true class.
SHAPES: dict[str, Callable[[RandomState], list[Floats]]] = {
    "blobs": lambda rng: [
        _blob(rng, 75, x, y, 0.8) for x, y in [(2.5, 3), (5.5, 8), (9.5, 2.8), (13, 7.5)]
    ],
    "moons": lambda rng: [
        _arc(rng, 150, 0, 180, (4, 4.6)) + np.array([5, 4]),
        _arc(rng, 150, 180, 360, (4, 4.6)) + np.array([9, 5.8]),
    ],
    "rings": lambda rng: [
        _arc(rng, 100, 0, 356, (2.3, 1.7)) + np.array([7, 5]),
        _arc(rng, 220, 0, 358, (6, 4.3)) + np.array([7, 5]),
    ],
    "elongated": _elongated,
    "unequal-spread": lambda rng: [
        _blob(rng, 90, 1.5, 4, 0.35),
        _blob(rng, 150, 7.5, 5.5, 1.9),
        _blob(rng, 90, 13.5, 7, 0.35),
    ],
    "unequal-sizes": lambda rng: [
        _blob(rng, 400, 5, 5, 1.3),
        _blob(rng, 15, 12, 6.6, 0.4),
        _blob(rng, 15, 12, 3.4, 0.4),
    ],
    "outliers": _outliers,
    "uniform": lambda rng: [rng.uniform((0, 0), (15, 10), (300, 2))],
    "scaling-hurts": lambda rng: [_blob(rng, 75, x, 7, [0.3, 1.5]) for x in (2, 6, 10, 14)],
}


def generate(name: str) -> pd.DataFrame:
    """Return the points of a shape as `x`, `y` and `group`."""
    # Unlike Generator, RandomState gives the same numbers in every version of NumPy.
    groups = SHAPES[name](RandomState(0))
    table = pd.DataFrame(np.concatenate(groups).round(3), columns=["x", "y"])
    table["group"] = np.repeat(list(ascii_uppercase[: len(groups)]), [len(g) for g in groups])
    return table
