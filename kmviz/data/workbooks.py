"""Reading a sheet of an .xlsx, .xls or .ods file."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kmviz.data.files import check_size
from kmviz.data.layout import SAMPLE_ROWS, Layout, Row, find_layout
from kmviz.errors import KmvizError
from kmviz.limits import MAX_VALUES

_STATED_CORNER = re.compile(rb'dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*><[^/]')
_ROOMY = 10_000_000  # a rectangle of this many cells costs little, however empty


def read_workbook(
    raw: bytes, source: str, *, sheet: str | int | None, header: int | None
) -> tuple[pd.DataFrame, Layout, Iterator[int]]:
    """Return the data with numbered columns, the table's layout and each row's number."""
    try:
        if raw.startswith(b"PK"):
            _check_rectangles(raw, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        page = _only_table(book, source) if sheet is None else _named_sheet(book, sheet, source)
    except (CalamineError, zipfile.BadZipFile, zlib.error):
        raise KmvizError(
            f"{source} is damaged, locked or not a spreadsheet; save it again as CSV or .xlsx."
        ) from None
    check_size(page.total_height + 1, page.total_width + 1, source)
    cells = page.to_python(skip_empty_area=False, preserve_errors=True)
    layout = find_layout(_sample(cells, header or 1), header, source)
    body = {
        line: [
            cell.value if isinstance(cell, CellError) else None if cell == "" else cell
            for cell in row
        ]
        for line, row in _filled_rows(cells, layout.body[0].line)
    }
    return pd.DataFrame(list(body.values())), layout, iter(list(body))


def _check_rectangles(raw: bytes, source: str) -> None:
    """Judge an .xlsx by its XML, because opening a sheet allocates its whole rectangle."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        for entry in archive.infolist():
            if not entry.filename.startswith("xl/worksheets/"):
                continue
            most = max(_ROOMY, entry.file_size)  # a filled cell takes many bytes
            with archive.open(entry) as xml:
                start = xml.read(4096)
                rows, columns = _reach(_STATED_CORNER.findall(start))
                if rows * columns > most:  # but cells that are only formatted do no harm
                    rows, columns = _reach(_FILLED_CELL.findall(start + xml.read(MAX_VALUES)))
            if rows * columns > most:
                raise KmvizError(
                    f"A sheet of {source} reaches to row {rows:,} and column {columns:,} but is "
                    "nearly empty; delete the far-off cells, or save the table as CSV."
                )
            check_size(rows, columns, source)


def _reach(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    """Return the last row and column among cells such as (b"AB", b"12")."""
    letters = max((letters for letters, _ in cells), key=lambda s: (len(s), s), default=b"")
    column = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
    return max((int(row) for _, row in cells), default=0), column


def _filled_rows(cells: list[list[Any]], start: int) -> Iterator[tuple[int, list[Any]]]:
    for line, row in enumerate(cells[start - 1 :], start):
        if row.count("") < len(row) and any(not isinstance(c, str) or c.strip() for c in row):
            yield line, row


def _sample(cells: list[list[Any]], start: int = 1) -> list[Row]:
    rows = islice(_filled_rows(cells, start), SAMPLE_ROWS)
    return [Row(line, list(map(_as_text, row))) for line, row in rows]


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return cell.value if isinstance(cell, CellError) else str(cell).strip()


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
