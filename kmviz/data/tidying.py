"""From a file's cells to a table: named columns, real numbers and no totals."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from kmviz.data.layout import Layout
from kmviz.data.names import unique_names
from kmviz.data.numerals import (
    GAPS,
    holds_text,
    mostly_numbers,
    parse_column,
    proven_marks,
    read_numeral,
)
from kmviz.errors import note

_SUMMARY = re.compile(
    r"((grand|sub) ?)?(totals?|totale|sum|summe|gesamt|mean|average|avg|median)\s*:?", re.IGNORECASE
)
_FOOTER_ROWS = 10
_PROBE = 10_000


def name_columns(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Name the numbered columns, and remove those with neither a name nor a value."""
    cells = layout.header.cells if layout.header else []
    names = [" ".join(cell.split()) for cell in cells] + [""] * table.shape[1]
    kept = [place for place in table if names[place] or table[place].notna().any()]
    table = table if len(kept) == table.shape[1] else table[kept]
    table.columns = unique_names([names[place] for place in kept])
    return table


def drop_footer(table: pd.DataFrame) -> pd.DataFrame:
    """Remove the totals and remarks under a table."""
    end = len(table)
    while end > max(2, len(table) - _FOOTER_ROWS) and _is_footer(table, end - 1):
        end -= 1
    if end == len(table):
        return table
    label = next(cell for cell in table.iloc[end] if pd.notna(cell))
    rows = "row" if end == len(table) - 1 else f"{len(table) - end} rows"
    note(f"Left out the last {rows} ({str(label)[:40]!r}…) as totals or remarks.")
    return table.iloc[:end].infer_objects()


def _is_footer(table: pd.DataFrame, position: int) -> bool:
    row = table.iloc[position].dropna()
    words = {n: cell for n, cell in row.items() if isinstance(cell, str) and not read_numeral(cell)}
    for name, word in words.items():
        if _SUMMARY.fullmatch(word.strip()):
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


def parse_cells(
    table: pd.DataFrame,
    *,
    words: Sequence[str],
    decimal: str | None,
    layout: Layout | None = None,
    point: bool = True,
) -> pd.DataFrame:
    """Trim text, blank the missing-value `words`, and turn columns of numerals into floats."""
    sample = layout.body if layout else []
    likely = proven_marks(numeral for row in sample for numeral in row.numbers.values())
    table = table.copy(deep=False)
    for name, column in table.items():
        if holds_text(column):
            trimmed = _trim(column, words)
            if mostly_numbers(trimmed):
                trimmed = parse_column(trimmed, decimal=decimal, likely=likely, point=point)
            if trimmed is not column:
                table[name] = trimmed
    return table


def _trim(column: pd.Series, words: Sequence[str]) -> pd.Series:
    gaps = {*GAPS, *words}
    # A probe will do for padding, which changes no number and no class.
    probe = column if words else column.iloc[:: len(column) // _PROBE + 1]
    cells = np.asarray(probe, dtype=object)
    texts = [cell for cell in pd.unique(cells) if isinstance(cell, str)]
    if gaps.isdisjoint(texts) and texts == list(map(str.strip, texts)):
        return column

    def trimmed(cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        return np.nan if cell.strip() in gaps else cell.strip()

    return column.map(trimmed)
