"""Arithmetic down the columns of a tall array.

NumPy loops over the last axis, which is slow when that holds two features. Viewing many rows as
one long row makes the loop long.
"""

import numpy as np
from numpy.typing import ArrayLike

from kmviz.data.features import Floats

_BLOCK = 512


def _foldable_rows(values: Floats) -> int:
    if values.ndim != 2 or not values.flags.c_contiguous:
        return 0
    return len(values) - len(values) % _BLOCK


def reduce_columns(operation: np.ufunc, values: Floats) -> Floats:
    """Return `operation.reduce(values, axis=0)`."""
    if rows := _foldable_rows(values):
        folded = operation.reduce(values[:rows].reshape(rows // _BLOCK, -1))
        values = np.concatenate([folded.reshape(_BLOCK, -1), values[rows:]])
    return operation.reduce(values)


def combine_columns(
    operation: np.ufunc, values: ArrayLike, row: Floats, out: Floats | None = None
) -> Floats:
    """Return `operation(values, row)`. If `out` is given, it is `values` itself."""
    values = np.asarray(values, dtype=np.float64)
    rows = _foldable_rows(values)
    if not rows:
        return operation(values, row, out=out)
    out = np.empty_like(values) if out is None else out
    shape = (rows // _BLOCK, -1)
    operation(values[:rows].reshape(shape), np.tile(row, _BLOCK), out=out[:rows].reshape(shape))
    operation(values[rows:], row, out=out[rows:])
    return out
