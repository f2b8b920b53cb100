"""Putting features on a common scale, and taking them back to the data's units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kmviz.data.columnwise import combine_columns, reduce_columns
from kmviz.data.features import Floats
from kmviz.errors import one_of

SCALINGS = ("none", "standard", "minmax")


@dataclass(frozen=True, eq=False)
class Scaler:
    """A shift and a stretch for each feature."""

    kind: str
    offset: Floats  # (d,)
    spread: Floats  # (d,), all positive

    def __post_init__(self) -> None:
        self.offset.flags.writeable = self.spread.flags.writeable = False

    def apply(self, values: ArrayLike) -> Floats:
        """Return (values − offset) / spread as a new array. Features are on the last axis."""
        shifted = combine_columns(np.subtract, values, self.offset)
        return combine_columns(np.divide, shifted, self.spread, out=shifted)

    def undo(self, points: ArrayLike) -> Floats:
        """Return scaled points in the data's units."""
        stretched = combine_columns(np.multiply, points, self.spread)
        return combine_columns(np.add, stretched, self.offset, out=stretched)


def fit_scaler(values: Floats, kind: str) -> Scaler:
    """Fit a scaler to (n, d) values. "standard" divides by n. A constant column becomes zeros."""
    n, d = values.shape
    if one_of("scale", kind, SCALINGS) == "none":
        return Scaler(kind, np.zeros(d), np.ones(d))

    low, high = reduce_columns(np.minimum, values), reduce_columns(np.maximum, values)
    # Values that differ only by rounding, as 0.3 and 0.1 + 0.2 do, are constant too.
    constant = high - low <= 2 * np.spacing(np.maximum(np.abs(low), np.abs(high)))
    span = np.where(constant, 1.0, high - low)
    minmax = Scaler("minmax", low, span)
    if kind == "minmax":
        return minmax

    # Moments taken between 0 and 1 neither overflow nor lose digits to a large offset.
    unit = minmax.apply(values)
    mean = reduce_columns(np.add, unit) / n
    combine_columns(np.subtract, unit, mean, out=unit)
    deviation = np.sqrt(reduce_columns(np.add, np.square(unit, out=unit)) / n)
    return Scaler(kind, low + mean * span, np.where(constant, 1.0, deviation * span))
