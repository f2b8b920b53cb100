"""From a file's cells to a table: named columns and real numbers."""

from collections.abc import Iterator, Sequence
from itertools import islice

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
)

_PROBE = 10_000


def name_columns(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Name the numbered columns, and remove those with neither a name nor a value."""
    cells = layout.header.cells if layout.header else []
    names = [" ".join(cell.split()) for cell in cells] + [""] * table.shape[1]
    kept = [place for place in table if names[place] or table[place].notna().any()]
    table = table if len(kept) == table.shape[1] else table[kept]
    table.columns = unique_names([names[place] for place in kept])
    if layout.header and kept and not names[kept[0]]:
        table.attrs["row_labels"] = table.columns[0]  # R and pandas leave that corner blank
    return table


def locate_strays(table: pd.DataFrame, lines: Iterator[int]) -> dict[int, int]:
    """Return the file's line for each row that holds a numeric column's first word or infinity."""
    firsts = set()
    for _, column in table.items():
        if column.dtype.kind == "f":
            firsts.update(table.index[np.isinf(column.to_numpy())][:1])
        elif column.dtype == object and mostly_numbers(column):
            firsts.update(table.index[[not isinstance(cell, float) for cell in column]][:1])
    reached = islice(lines, max(firsts, default=-1) + 1)
    return {row: line for row, line in enumerate(reached) if row in firsts}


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
