"""Data that is already in memory, as a pandas frame with distinct string names."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np
import pandas as pd

from kmviz.data.features import Features
from kmviz.data.files import check_size
from kmviz.data.names import unique_names
from kmviz.errors import KmvizError


def as_frame(data: Any) -> pd.DataFrame:
    """Return a new frame that may share its values with `data`, so must not be written into."""
    table = _convert(data).copy(deep=False)
    unnamed = list(table.columns) == list(range(table.shape[1]))
    table.columns = unique_names([""] * table.shape[1] if unnamed else table.columns)
    return table


def _convert(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series):
        return data.to_frame()
    if isinstance(data, Features):
        return _from_features(data)
    if type(data).__module__.startswith("polars") and hasattr(data, "to_numpy"):
        # Column by column, because to_pandas needs pyarrow.
        columns = data.get_columns() if hasattr(data, "get_columns") else [data]
        return pd.DataFrame({column.name: column.to_numpy() for column in columns})
    if isinstance(data, Mapping):
        try:
            return pd.DataFrame(dict(data))
        except (ValueError, TypeError):
            raise KmvizError(
                "The dictionary is not a table; give one list for each column, all of one length."
            ) from None
    if isinstance(data, list | tuple | range):
        return _from_rows(data)
    if hasattr(data, "__array__"):
        return _from_array(np.asanyarray(data))
    raise KmvizError(
        f"The data is of type {type(data).__name__}; give a DataFrame, an array, a list of rows, "
        "a path or the name of a built-in data set."
    )


def _from_features(features: Features) -> pd.DataFrame:
    table = pd.DataFrame(features.values, index=features.index, columns=features.columns)
    labels = dict(zip(features.columns, features.axis_labels, strict=True))
    table.attrs.update(axis_labels=labels, all_features=True, markers_are_real=True)
    if features.source:
        table.attrs["source"] = str(features.source)
    if (truth := features.truth) and truth.name not in table:
        table[truth.name] = pd.Categorical.from_codes(truth.codes, truth.names)
        table.attrs["truth"] = truth.name
    return table


def _from_rows(rows: list[Any] | tuple[Any, ...] | range) -> pd.DataFrame:
    def length(row: object) -> int:
        return len(row) if isinstance(row, Sized) and not isinstance(row, str) else 1

    check_size(len(rows), length(rows[0]) if rows else 0, "The data")
    if rows and all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame(rows)
    try:
        array = np.array(rows)
    except ValueError:
        odd = next((i for i, row in enumerate(rows) if length(row) != length(rows[0])), 0)
        raise KmvizError(
            f"The rows are not all alike (see row {odd}); give each the same number of values."
        ) from None
    return _from_array(array if array.dtype.kind in "biuf" else np.array(rows, dtype=object))


def _from_array(array: np.ndarray) -> pd.DataFrame:
    if array.ndim not in (1, 2):
        raise KmvizError(
            f"The data has shape {array.shape}; give one row for each point and one column for "
            "each feature."
        )
    if array.dtype.names:
        return pd.DataFrame(array)
    if array.dtype.kind not in "biuf" or np.ma.isMaskedArray(array):
        check_size(len(array), array[:1].size, "The data")  # these are copied
    table = pd.DataFrame(array, copy=False)
    table.attrs["all_features"] = True  # whoever built an array has chosen its columns
    return table
