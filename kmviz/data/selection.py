"""From any table to the numbers that k-means runs on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kmviz.data import datasets
from kmviz.data.features import Classes, Features
from kmviz.data.tables import read_table
from kmviz.errors import KmvizError


def match_column(name_or_position: object, columns: Sequence[object]) -> int:
    """Return the position of a column."""
    if isinstance(name_or_position, int):
        return range(len(columns))[name_or_position]
    for position, column in enumerate(columns):
        if str(name_or_position).casefold() in str(column).casefold():
            return position
    raise KmvizError(f"There is no column {name_or_position!r}; choose from {list(columns)}.")


def load_table(data: Any) -> pd.DataFrame:
    """Return any input as a frame."""
    if isinstance(data, str) and data in datasets.CATALOG:
        return datasets.load(data)
    if isinstance(data, str | Path):
        return read_table(data)
    if isinstance(data, pd.DataFrame):
        return data
    return pd.DataFrame(data).add_prefix("x")


def usable_columns(table: pd.DataFrame) -> list[str]:
    """Return the columns that are chosen by default."""
    return [str(name) for name in table.select_dtypes("number")]


def select_features(data: Any, *, columns: Any = None, truth: Any = None) -> Features:
    """Choose the features."""
    if isinstance(data, Features):
        return data
    table = load_table(data)
    if columns is None:
        built_in = isinstance(data, str) and data in datasets.CATALOG
        columns = datasets.CATALOG[data].columns if built_in else usable_columns(table)
    columns = [columns] if isinstance(columns, str) else columns
    chosen = table.iloc[:, [match_column(column, table.columns) for column in columns]]
    kept = chosen.notna().all(axis=1).to_numpy()
    values = np.array(chosen[kept], dtype=float, order="C")
    values.flags.writeable = False
    classes = None
    if truth is not None:
        truth = table.attrs["truth"] if truth is True else truth
        name = "class"
        if isinstance(truth, str):
            truth = table.iloc[:, match_column(truth, table.columns)]
            name = truth.name
        codes, levels = pd.factorize(np.asarray(truth)[kept], sort=True)
        classes = Classes(name, tuple(map(str, levels)), codes)
    names = tuple(map(str, chosen.columns))
    labels = tuple(table.attrs.get("axis_labels", {}).get(name, name) for name in names)
    source = Path(table.attrs["source"]) if "source" in table.attrs else None
    return Features(values, names, labels, table.index[kept], int((~kept).sum()), classes, source)
