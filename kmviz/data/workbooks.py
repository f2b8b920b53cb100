"""Reading a sheet of an .xlsx, .xls or .ods file."""

import io
from itertools import islice
from typing import Any

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kmviz.data.files import check_size
from kmviz.data.layout import SAMPLE_ROWS, Layout, Row, find_layout
from kmviz.errors import KmvizError


def read_workbook(
    raw: bytes, source: str, *, sheet: str | int | None, header: int | None
) -> tuple[pd.DataFrame, Layout]:
    """Return the rows of data with numbered columns, and the table's layout."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        page = _only_table(book, source) if sheet is None else _named_sheet(book, sheet, source)
    except CalamineError:
        raise KmvizError(
            f"{source} is damaged, locked or not a spreadsheet; save it again as CSV or .xlsx."
        ) from None
    check_size(page.height, page.width, source)
    cells = page.to_python(skip_empty_area=False)
    layout = find_layout(_sample(cells, header or 1), header, source)
    body = [
        [None if cell == "" else cell for cell in row]
        for row in cells[layout.body[0].line - 1 :]
        if any(not isinstance(cell, str) or cell.strip() for cell in row)
    ]
    return pd.DataFrame(body), layout


def _sample(cells: list[list[Any]], start: int = 1) -> list[Row]:
    rows = (
        Row(line, list(map(_as_text, row))) for line, row in enumerate(cells[start - 1 :], start)
    )
    return list(islice((row for row in rows if row.filled), SAMPLE_ROWS))


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return str(cell).strip()


def _named_sheet(book: CalamineWorkbook, sheet: str | int, source: str) -> CalamineSheet:
    wanted = str(sheet).strip().casefold()
    numbered = {str(number): name for number, name in enumerate(book.sheet_names, 1)}
    names = numbered | {name.strip().casefold(): name for name in book.sheet_names}
    if wanted not in names:
        raise KmvizError(
            f"{source} has no sheet {sheet!r}; give one of "
            f"{', '.join(map(repr, book.sheet_names))}, or its number from 1."
        )
    return book.get_sheet_by_name(names[wanted])


def _only_table(book: CalamineWorkbook, source: str) -> CalamineSheet:
    """Return the one sheet that holds a table of numbers, passing over covers and notes."""
    pages = [
        book.get_sheet_by_name(about.name)
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    if not pages:
        raise KmvizError(f"{source} shows no sheet of cells; give a table with rows of numbers.")
    counts = [
        sum(bool(row.numbers) for row in _sample(page.to_python(nrows=SAMPLE_ROWS)))
        for page in pages
    ]
    tables = [page for page, count in zip(pages, counts, strict=True) if count > 2]
    if len(tables) > 1:
        raise KmvizError(
            f"{source} has tables on the sheets {', '.join(repr(page.name) for page in tables)}; "
            "choose one with --sheet (sheet= in read_table)."
        )
    return pages[counts.index(max(counts))]
