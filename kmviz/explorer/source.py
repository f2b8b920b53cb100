"""A table to explore, and how the user's own code would name it."""

import os
from collections.abc import Mapping
from typing import Any

from kmviz.data.datasets import CATALOG
from kmviz.data.features import Features
from kmviz.data.selection import load_table, select_features, usable_columns

_ROWS_LOOKED_AT = 2_000
_MOST_CLASSES = 12


class Source:
    def __init__(
        self, data: Any, columns: Any = None, truth: Any = None, names: Mapping[str, Any] = {}
    ) -> None:
        """`names` are the caller's variables, among which `data` and `truth` may be."""
        table = load_table(data)
        is_built_in = isinstance(data, str) and data in CATALOG and "source" not in table.attrs
        self.name: str | None = data if is_built_in else None  # of a built-in data set
        self._data = self.name or table
        self._unnamed: list[str] = []
        self.code = self._spelled(data, "data", names)

        self._features = select_features(self._data, columns=columns, truth=truth)
        self.first_columns = self._features.columns
        offered = {*usable_columns(table), *self.first_columns}
        self.columns = [name for name in table if name in offered]

        # By the name of each set of known classes: the value of `truth`, and its code.
        self.truths: dict[str, tuple[Any, str]] = {
            name: (name, repr(name))
            for name, column in table.head(_ROWS_LOOKED_AT).items()
            if name not in offered and 2 <= column.dropna().astype(str).nunique() <= _MOST_CLASSES
        }
        self.first_truth = self._features.truth.name if self._features.truth else None
        if self.first_truth is not None:
            self.truths[self.first_truth] = truth, self._spelled(truth, "truth", names)
        self._chosen = self.first_columns, self.first_truth

    @property
    def remark(self) -> str:
        """A comment that explains any name in the code that is not one of the user's own."""
        return f"  # with the {' and '.join(self._unnamed)} given to explore" * bool(self._unnamed)

    def features(self, columns: tuple[str, ...], truth: str | None) -> Features:
        if (columns, truth) != self._chosen:
            classes = None if truth is None else self.truths[truth][0]
            self._features = select_features(self._data, columns=columns, truth=classes)
            self._chosen = columns, truth
        return self._features

    def _spelled(self, value: Any, role: str, names: Mapping[str, Any]) -> str:
        if isinstance(value, str | os.PathLike):
            return repr(os.fspath(value))
        if isinstance(value, int):
            return repr(value)
        for name, held in names.items():
            if held is value and not name.startswith("_"):  # IPython's _ and _7 do not last
                return name
        self._unnamed.append(role)
        return role
