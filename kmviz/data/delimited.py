"""Splitting text into cells: CSV, TSV and columns set apart by spaces."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import pandas as pd

from kmviz.data.files import check_size
from kmviz.data.layout import SAMPLE_ROWS, Layout, Row, commonest, find_layout
from kmviz.data.numerals import GAPS, proven_marks
from kmviz.errors import KmvizError
from kmviz.limits import MAX_VALUES

SPACES = " "  # any run of spaces and tabs
_ALIGNED = "  "  # tabs or two spaces or more, so that a name may hold a space
_UNUSED = "\x1f"  # as a separator, one column; as a decimal mark, none
# The head start of each separator: text holds spaces and commas more often than the others.
_SEPARATORS = {"\t": 0.3, ";": 0.3, "|": 0.3, ",": 0.1, _ALIGNED: 0.02, SPACES: 0.01, _UNUSED: 0}
_SEP_REMEDY = "give the separator with --sep (sep= in read_table)"
_SAMPLE_CHARACTERS = 30_000
# A point as exercises give it: "A (2, 10)".
_POINT = re.compile(r"^([^\W\d]\w*)?[ :=]*[(\[]([-\d. ]+(?:,[-\d. ]+)+)[)\]],? *\r?$", re.MULTILINE)
_PAIR = re.compile(r"-?\d+,\d+")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")


def read_delimited(
    text: str,
    source: str,
    *,
    sep: str | None,
    decimal: str | None,
    header: int | None,
    file: Path | None,
) -> tuple[pd.DataFrame, Layout, str, Iterator[int]]:
    """Return the data with numbered columns, the layout, the separator and each row's line.

    `file` holds exactly `text`, if it is given. pandas reads a file on several cores.
    """
    filled = [line for _, line in _head(text, header) if line.strip()]
    # "(1,234)" is how accounts write a loss.
    points = [line for line in filled if _POINT.match(line) and not re.search(r",\d{3}\b", line)]
    if 2 * len(points) > len(filled):
        text, file = _POINT.sub(lambda point: ",".join(filter(None, point.groups())), text), None
    sep, layout = _survey(text, source, sep, decimal, header)
    width, used = _widths(layout)
    if len(text) > MAX_VALUES:
        check_size(max(map(text.count, "\r\n")) - layout.body[0].line + 1, used, source)

    # Where the decimal mark is in doubt, pandas must leave the fractions as text.
    marks = set(proven_marks(n for row in layout.body for n in row.numbers.values()))
    mark = decimal or ("".join(marks) if marks or sep == ";" else ".")
    mark = mark if len(mark) == 1 and mark != sep else _UNUSED

    start = layout.body[0].line
    first = next(islice(_LINE.finditer(text), start - 1, None))
    # pandas can shift cells after a bare carriage return.
    regular_ends = not first[0].endswith("\r")
    table = _read_regular(text, first.start(), sep, mark, layout, file) if regular_ends else None

    def rows() -> Iterator[Row]:
        lines = enumerate(io.StringIO(text[first.start() :], newline=None), start)
        yield from (row for row in _split(lines, sep) if not row.comment)

    if table is None:
        regular = io.StringIO()
        csv.writer(regular, delimiter="\t").writerows(_repair(rows(), sep, layout, source))
        table = _parse(io.BytesIO(regular.getvalue().encode()), "\t", mark, width)
    return table, layout, sep, (row.line for row in rows())


def count_columns(start: bytes, *, sep: str | None, decimal: str | None, header: int | None) -> int:
    """Return the width of the text table that starts with these bytes, or 0 if it is unclear."""
    if b"\0" in start:
        return 0
    try:
        return _widths(_survey(start.decode("latin-1"), "", sep, decimal, header)[1])[1]
    except KmvizError:
        return 0  # reading the whole file will say why


def _survey(
    text: str, source: str, sep: str | None, decimal: str | None, header: int | None
) -> tuple[str, Layout]:
    head = _head(text, header)
    sep = sep or _detect_separator(head, decimal, source)
    return sep, _name_row_labels(find_layout(list(_split(head, sep)), header, source), sep, source)


def _head(text: str, header: int | None) -> list[tuple[int, str]]:
    """Return the first lines that hold anything, with their numbers."""
    lines: list[tuple[int, str]] = []
    counted = characters = 0
    for number, match in enumerate(_LINE.finditer(text), 1):
        line = match[1] + "\n"
        if number < (header or 0):
            continue
        lines.append((number, line))
        if line.strip(" \t\n,;|") and not line.startswith("# "):
            counted, characters = counted + 1, characters + len(line)
        if counted >= SAMPLE_ROWS or (counted >= 20 and characters > _SAMPLE_CHARACTERS):
            break
    return lines


def _split(lines: Iterable[tuple[int, str]], sep: str) -> Iterator[Row]:
    """Yield the rows that are not empty."""
    delimiter = "\t" if sep == _ALIGNED else sep
    begun: list[tuple[int, bool]] = []  # the lines of this row; a quoted cell may span several

    def prepared() -> Iterator[str]:
        for number, line in lines:
            # "#1,5,6" and "#N/A,5,6" are data.
            comment = (
                not begun
                and line.startswith("#")
                and (line[1:2] in " #" or not re.search(r"[\t ,;|][-+.\d]|^#N/A|^#[\t,;|]", line))
            )
            begun.append((number, comment))
            if comment:
                line = line.lstrip("# ").replace('"', "")
            if sep == _ALIGNED:
                line = re.sub(r"[ \t]{2,}", "\t", line.strip())
            elif sep == SPACES:
                line = line.strip().replace("\t", " ")
            yield line

    try:
        for cells in csv.reader(prepared(), delimiter=delimiter, skipinitialspace=True):
            (number, comment), cells = begun[0], [cell.strip() for cell in cells]
            begun.clear()
            if any(cells):
                yield Row(number, cells, comment)
    except csv.Error:
        raise KmvizError(
            f"Row {begun[0][0]:,} has a cell that never ends; close its quotation mark."
        ) from None


def _detect_separator(head: list[tuple[int, str]], decimal: str | None, source: str) -> str:
    """Return the separator that gives rows of one length, a header to match and most numbers."""
    text = "".join(line for _, line in head)
    scores, evenness, samples = {}, {}, {}
    for sep, head_start in _SEPARATORS.items():
        if sep not in (_UNUSED, _ALIGNED) and sep not in text:
            continue
        rows = samples[sep] = [row for row in _split(head, sep) if not row.comment]
        data = [row for row in rows if row.numbers]
        # A lone header such as "Delta 13 C,Mass" is no row of data.
        if not data or (len(rows) == 1 and len(data[0].words) > len(data[0].numbers)):
            scores[sep] = head_start * any(row.extent > 1 for row in rows) - 1
            continue
        width = commonest([len(row.cells) for row in data])
        extent = commonest([row.extent for row in data])
        evenness[sep] = sum(len(row.cells) == width for row in data) / len(data)
        in_numbers = sum(len(row.cells[place]) for row in data for place in row.numbers)
        share = in_numbers / sum(len(cell) for row in data for cell in row.cells)
        above = [row for row in rows if row.line < data[0].line]
        worded = [row for row in above[-2:] if any(map(str.isalpha, "".join(row.cells)))]
        named = any(len(row.cells) == width or row.extent == extent for row in worded)
        covered = len(data) / (len(rows) - bool(above))
        bonus = 0.5 * named + head_start * (width > 1)
        scores[sep] = (share * evenness[sep] + bonus) * covered
    if evenness.get("\t", 1) < evenness.get(_ALIGNED, 0):
        del scores["\t"]  # tabs that are doubled to line the columns up
    best = max(reversed(scores), key=scores.__getitem__)

    if best == decimal == "," and all(
        _PAIR.fullmatch(",".join(row.cells)) for row in samples[best]
    ):
        return _UNUSED
    if best == "," and not decimal and _could_be_one_column(samples[best]):
        raise KmvizError(
            f"{','.join(samples[','][0].cells)!r} in {source} could be one number or two; give "
            "--sep , for two, or --sep ';' and --decimal for one (sep= and decimal= in read_table)."
        )
    return best


def _could_be_one_column(rows: list[Row]) -> bool:
    """Tell whether all rows look like 1,234 or like 39,1, or like 1,5 with a 1,05 among them."""
    lines = [",".join(row.cells) for row in rows]
    if all(re.fullmatch(r"-?\d{1,3},\d{3}", line) for line in lines):
        return True
    # Hand-typed points such as 3,4 are far commoner than one column of numbers below ten.
    tenths = all(re.fullmatch(r"-?\d+,\d", line) for line in lines)
    if tenths and 2 * sum(bool(re.search(r"\d\d,", line)) for line in lines) > len(lines):
        return True
    pairs = all(_PAIR.fullmatch(line) for line in lines)
    return pairs and any(re.search(r",0\d", line) for line in lines)


def _name_row_labels(layout: Layout, sep: str, source: str) -> Layout:
    """Make room for row labels that have no name, and refuse any other short header."""
    header, body = layout.header, layout.body
    extent = commonest([row.extent for row in body])
    if header is None or len(header.cells) >= extent:
        return layout
    labels = [row.cells[0] for row in body]
    counting = all(label == str(n + (labels[0] != "0")) for n, label in enumerate(labels))
    # Before a comma, a whole number may be the first half of 1,5.
    numbered = sep != "," and all(map(str.isdecimal, labels))
    worded = not any(0 in row.numbers for row in body)
    named = len(set(labels)) == len(labels) and (numbered or worded)
    if len(header.cells) == extent - 1 and (counting or named):
        return Layout(Row(header.line, ["", *header.cells]), body)
    raise KmvizError(
        f"The header of {source} (row {header.line}) has {len(header.cells)} names but its rows "
        f"have {extent} cells; put quotes around cells that hold the separator, or {_SEP_REMEDY} "
        "or the header's row with --header."
    )


def _widths(layout: Layout) -> tuple[int, int]:
    """Return how many cells a row has, and how many without the empty ones at the end."""
    named = [layout.header] if layout.header else []
    width = max(
        [commonest([len(row.cells) for row in layout.body]), *(len(r.cells) for r in named)]
    )
    even = [row for row in layout.body if len(row.cells) <= width]
    used = layout.header.extent if layout.header else 0
    return width, max(used, commonest([row.extent for row in even]))


def _parse(
    rows: io.BytesIO | Path, sep: str, decimal: str, width: int, skip: int = 0
) -> pd.DataFrame:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # mixed columns are parsed later
        return pd.read_csv(
            rows,
            skiprows=skip,
            compression=None,
            sep=r"\s+" if sep == SPACES else sep,
            decimal=decimal,
            header=None,
            names=range(width),
            skipinitialspace=True,
            na_values=GAPS,
            keep_default_na=False,
        )


def _read_regular(
    text: str, start: int, sep: str, decimal: str, layout: Layout, file: Path | None
) -> pd.DataFrame | None:
    """Read at pandas' own speed, or return None if some row needs a closer look."""
    width, used = _widths(layout)
    has_comments = text.find("#", start) >= 0 and text.find("\n#", start) >= 0
    if has_comments or any(len(row.cells) > width for row in layout.body):
        return None
    if sep == _ALIGNED:
        if any(" " in cell for row in layout.body for cell in row.cells):
            return None
        sep = SPACES
    try:
        above = layout.body[0].line - 1
        if file and above == (layout.header is not None) and text.count('"', 0, start) % 2 == 0:
            table = _parse(file, sep, decimal, width, above)
        else:
            table = _parse(io.BytesIO(text[start:].encode()), sep, decimal, width)
    except pd.errors.ParserError:
        return None
    gaps = table[used - 1 if sep == SPACES else max(layout.body[0].numbers, default=0)].isna()
    if gaps.any() and (sep == SPACES or table[gaps].isna().all(axis=1).any()):
        return None  # a short row, or an empty one
    return table


def _swallows_rows(cell: str, sep: str, used: int) -> bool:
    lines = cell.split("\n")[1:]
    return all(line.count(sep) >= used - 1 and re.search(r"\d", line) for line in lines)


def _repair(rows: Iterable[Row], sep: str, layout: Layout, source: str) -> Iterator[list[str]]:
    """Yield the cells of each row of data, and refuse a row whose cells may have shifted."""
    width, used = _widths(layout)
    for row in rows:
        cells = row.cells
        if any(_swallows_rows(cell, sep, used) for cell in cells if "\n" in cell):
            raise KmvizError(f"Row {row.line:,} of {source} opens a quotation mark; close it.")
        if len(cells) > width and sep == "\t" and len(row.filled) == used:
            cells = [cell for cell in cells if cell]
        too_long = len(cells) > width and any(cells[used:])
        # Between spaces, nothing shows which cell was left out.
        too_short = sep in (SPACES, _ALIGNED) and len(cells) < used
        if (too_long or too_short) and row.numbers:
            remedy = "put quotes around a cell that holds the separator"
            raise KmvizError(
                f"Row {row.line:,} of {source} has {row.extent} cells where the others have "
                f"{used}; {remedy if too_long else 'write NA for a missing value'}, or "
                f"{_SEP_REMEDY}."
            )
        yield [" ".join(cells)] if too_long or too_short else cells[:width]
