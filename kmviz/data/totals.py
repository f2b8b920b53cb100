"""Rows that sum up a table or remark on it, and so are no points."""

import re

import numpy as np
import pandas as pd

from kmviz.data.names import listed
from kmviz.data.numerals import holds_text, read_numeral
from kmviz.errors import note

_SUMMARY = re.compile(
    r"((grand|sub|class|overall) ?)?(totals?|totale|sum|summe|gesamt|mean|average|avg|median)"
    r"|std|(st|std|standard)[. ]*dev(iation)?|m(ax|in)imum|variance|summary"
)
# Names of people and places too, so these alone never start a footer.
_STATISTICS = {"max", "min", "sd", "n", "count", "mode", "range", "high", "low"}
_TOTALS = [
    spelling
    for label in ("total", "grand total", "subtotal", "points possible", "max points")
    for spelling in (label, label.capitalize(), label.title(), label.upper())
]
_FOOTER_ROWS = 10


def drop_footer(table: pd.DataFrame) -> pd.DataFrame:
    """Remove the totals and remarks under a table."""
    tail = range(max(2, len(table) - _FOOTER_ROWS), len(table))
    labels = {position: _label(table, position) for position in tail}
    paired = {"min", "max"} <= set(labels.values())
    end = len(table)
    for position in reversed(tail):
        if (paired and labels[position] in ("min", "max")) or _is_footer(table, position):
            end = position
        elif labels[position] not in _STATISTICS:
            break
    if end == len(table):
        return table
    label = next(cell for cell in table.iloc[end] if pd.notna(cell))
    rows = "row" if end == len(table) - 1 else f"{len(table) - end} rows"
    note(f"Left out the last {rows} ({str(label)[:40]!r}…) as totals or remarks.")
    return table.iloc[:end].infer_objects()


def drop_totals(table: pd.DataFrame) -> pd.DataFrame:
    """Remove the rows above or among the data that are labelled as totals and top a column."""
    if table.empty or not holds_text(labels := table.iloc[:, 0]):
        return table
    numbers = (column for _, column in table.items() if column.dtype.kind in "if")
    tops = [column.argmax() for column in numbers if column.notna().any()]
    if not labels.iloc[tops].isin(_TOTALS).any():
        return table
    marked = labels.isin(_TOTALS)
    found = labels[marked]
    if found[found.str.lower() != "subtotal"].duplicated().any():
        return table  # a "Total" that comes again and again is a class
    note(
        f"Left out the rows labelled {listed([repr(label) for label in found.unique()])} as totals."
    )
    return table[~marked]


def _plain(word: str) -> str:
    return word.strip(" :.").lower()


def _label(table: pd.DataFrame, position: int) -> str:
    return next((_plain(cell) for cell in table.iloc[position] if isinstance(cell, str)), "")


def _is_footer(table: pd.DataFrame, position: int) -> bool:
    row = table.iloc[position].dropna()
    words = {n: cell for n, cell in row.items() if isinstance(cell, str) and not read_numeral(cell)}
    for name, word in words.items():
        if _SUMMARY.fullmatch(_plain(word)):
            return (table[name] == word).sum() == 1  # or else it is a class
    if table.shape[1] > 1 and len(row) == 1 and table.columns[0] in words:
        return bool(re.search(r":|\S+ \S+ \S+ |^```", row.iloc[0]))
    return not words and position >= _FOOTER_ROWS and _sums_the_rest(table, row, position)


def _sums_the_rest(table: pd.DataFrame, row: pd.Series, position: int) -> bool:
    return len(row) > 1 and all(
        table[name].dtype.kind in "if"
        and (table[name].iloc[position - _FOOTER_ROWS : position] != cell).all()
        and np.isclose(table[name].iloc[:position].sum(), cell, rtol=1e-9, atol=0)
        for name, cell in row.items()
    )
