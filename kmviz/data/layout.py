"""Where a table starts among the first rows of a file, and which row names its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median_low

from kmviz.data.numerals import CURRENCY, UNIT, Numeral, is_gap, read_numeral
from kmviz.errors import KmvizError

SAMPLE_ROWS = 120
_ENOUGH_ROWS = 8  # to tell what a column is like
HEADER_REMEDY = "give the header's row with --header N, or --header none (header= in read_table)"

_UNIT_CELL = re.compile(rf"\(.*\)|\[.*\]|\{{.*\}}|units?:?|{UNIT}|{CURRENCY}")
_RULE_CELL = re.compile(r"[-=:+ ]{3,}")


@dataclass
class Row:
    """A row of a file that is not empty."""

    line: int  # from 1, as an editor or a spreadsheet counts
    cells: list[str]  # stripped
    comment: bool = False

    @cached_property
    def filled(self) -> list[int]:
        return [place for place, cell in enumerate(self.cells) if cell]

    @cached_property
    def extent(self) -> int:
        """The number of cells, less the empty ones at the end."""
        return self.filled[-1] + 1 if self.filled else 0

    @cached_property
    def numbers(self) -> dict[int, Numeral]:
        numerals = ((place, read_numeral(self.cells[place])) for place in self.filled)
        return {place: numeral for place, numeral in numerals if numeral}

    @cached_property
    def words(self) -> set[int]:
        return {p for p in self.filled if p not in self.numbers and not is_gap(self.cells[p])}


@dataclass(frozen=True)
class Layout:
    """The parts of a table's first rows."""

    header: Row | None
    body: list[Row]  # the sampled rows of data; never empty


def commonest(values: Sequence[int]) -> int:
    """Return the most frequent value, and the largest of those that tie."""
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value))


def find_layout(sample: list[Row], header: int | None, source: str) -> Layout:
    """Split sampled rows into header and data. `header`: a line, 0 for none, None to detect."""
    rows = [row for row in sample if not row.comment]
    if not rows and (header or 0) < 2:
        raise KmvizError(f"{source} is empty; give a table with rows of numbers.")
    numeric = _numeric_places(rows)
    if header:
        names = next((row for row in sample if row.line == header), None)
        if names is None:
            raise KmvizError(f"Row {header} of {source} is empty; {HEADER_REMEDY}.")
    else:
        names = None if header == 0 else _detect_header(rows, numeric, source)

    if names:
        body = [row for row in rows if row.line > names.line]
        while body and _decorates_header(body[0], numeric):
            del body[0]
    elif header == 0:
        body = rows
    else:
        body = _below_titles(rows)
        above = [row for row in sample if row.line < body[0].line]
        # numpy.savetxt writes the header as a comment.
        if above and above[-1].comment and len(above[-1].words) == body[0].extent:
            names = above[-1]
        # R's write.table names one column above its row numbers, which looks like a title.
        numbered = all(row.extent == 2 and row.cells[0] == str(n) for n, row in enumerate(body, 1))
        if above and len(above[-1].cells) == 1 and not above[-1].comment and numbered:
            names = above[-1]
    if not body:
        raise KmvizError(f"{source} has a header but no rows; give a table with rows of numbers.")
    return Layout(names, body)


def _numeric_places(rows: list[Row]) -> set[int]:
    counted = [row for row in rows if row.numbers]
    counted = counted[len(counted) // 3 :]  # past any titles
    numbers = Counter(place for row in counted for place in row.numbers)
    words = Counter(place for row in counted for place in row.words)
    return {place for place, count in numbers.items() if count >= words[place]}


def _below_titles(rows: list[Row]) -> list[Row]:
    width = commonest([len(row.cells) for row in rows if row.numbers])
    start = next(i for i, r in enumerate(rows) if r.numbers and 2 * len(r.cells) > width)
    while start and not rows[start - 1].words and len(rows[start - 1].cells) == width:
        start -= 1  # a row of gaps
    return rows[start:]


def _decorates_header(row: Row, numeric: set[int]) -> bool:
    """Tell whether a row holds units, or a line drawn under the names."""
    if all(_RULE_CELL.fullmatch(row.cells[place]) for place in row.filled):
        return True
    words = [row.cells[place] for place in row.words & numeric]
    units = sum(bool(_UNIT_CELL.fullmatch(word)) for word in words)
    return bool(words) and not row.numbers.keys() & numeric and 2 * units >= len(words)


def _detect_header(rows: list[Row], numeric: set[int], source: str) -> Row | None:
    if not numeric:
        return max(rows, key=lambda row: len(row.filled))
    # As pandas writes an array with its index: ",0,1".
    labels = ["", *map(str, range(len(rows[0].cells) - 1))]
    if rows[0].cells == labels and all(row.cells[0] for row in rows[1:]):
        return rows[0]
    full = median_low(len(row.filled) for row in rows if row.numbers)

    def is_data(row: Row) -> bool:
        numbers = len(row.numbers.keys() & numeric)
        return numbers > len(row.words & numeric) and 3 * len(row.filled) > 2 * full

    first = next((i for i, row in enumerate(rows) if is_data(row)), len(rows))
    candidates = [
        row
        for row in rows[:first]
        if row.words and 2 * len(row.filled) >= full and _names_columns(row, numeric, full)
    ]
    # Between spaces, a title splits into more cells than the table has.
    widest = max((len(row.cells) for row in rows[first:]), default=full)
    lines = {row.line for row in rows}
    fitting = [row for row in candidates if row.extent <= widest]
    candidates = fitting or [row for row in candidates if row.line + 1 in lines]
    numbered = first < len(rows) and _is_numbered_header(rows[first], rows[first + 1 :])
    if not candidates:
        if numbered is None:
            raise KmvizError(
                f"The numbers in row {rows[first].line} of {source} rise evenly, so it could be a "
                f"header or data; {HEADER_REMEDY}."
            )
        return rows[first] if numbered else None

    def merit(row: Row) -> tuple[bool, bool, int, int]:
        distinct = {row.cells[place] for place in row.filled}
        named = len(numeric.intersection(row.filled))
        return not row.numbers, not _decorates_header(row, numeric), len(distinct), named

    best = max(candidates, key=lambda row: (merit(row)[2] >= full, merit(row)))
    rivals = [row for row in candidates if merit(row) == merit(best)]
    best = rivals[-1]
    if len(rivals) > 1 and rivals[-2].line == best.line - 1 and not _is_title(rivals[-2]):
        raise KmvizError(
            f"Row {best.line - 1} or row {best.line} of {source} could be the header; "
            f"{HEADER_REMEDY}."
        )
    if numbered and best.extent < rows[first].extent:
        return rows[first]
    numbers = [best.cells[place] for place in best.numbers.keys() & numeric]
    if len(numbers) >= len(best.words & numeric) and not all(map(_is_year, numbers)):
        word = best.cells[min(best.words & numeric or best.words)]
        raise KmvizError(
            f"Row {best.line} of {source} has {word!r} beside numbers, so it could be a header or "
            f"data; {HEADER_REMEDY}."
        )
    return best


def _names_columns(row: Row, numeric: set[int], full: int) -> bool:
    if len(row.cells) == full - 1 and not _is_title(row):  # R leaves the row names unnamed
        return full > 2
    return bool(row.words & numeric) and len(row.filled) >= min(2, len(numeric), full)


def _is_title(row: Row) -> bool:
    return any(cell.endswith(":") or len(cell.split()) > 2 for cell in row.cells)


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))


def _step(row: Row) -> float | None:
    """Return the amount by which a row's numbers rise from left to right, if that is even."""
    steps = {round(b.value - a.value, 9) for a, b in pairwise(row.numbers.values())}
    return min(steps) if len(steps) == 1 and min(steps) > 0 else None


def _stands_apart(row: Row, below: list[Row], place: int) -> bool:
    """Tell whether a number is whole above fractions, or outside an unsorted column's range."""
    top = row.numbers[place].value
    under = [other.numbers[place].value for other in below if place in other.numbers]
    if top.is_integer() and sum(not value.is_integer() for value in under) > 0.8 * len(under):
        return True
    unsorted = len(under) >= _ENOUGH_ROWS and under not in (sorted(under), sorted(under)[::-1])
    return unsorted and not min(under) <= top <= max(under)


def _is_numbered_header(row: Row, below: list[Row]) -> bool | None:
    """Tell whether a first row of numbers names the columns, as years do. None if in doubt."""
    cells = [row.cells[place] for place in row.numbers]
    under = [other.cells[p] for other in below for p in row.numbers if p in other.numbers]
    if len(cells) < 2 or not under:
        return False
    if all(map(_is_year, cells)) and 2 * sum(map(_is_year, under)) < len(under):
        return True
    step = _step(row)
    if step is None or (len(cells) == 2 and cells != ["0", "1"]):
        return False
    if all(_stands_apart(row, below, place) for place in row.numbers):
        return True
    unique = len(cells) > 2 and len(below) >= _ENOUGH_ROWS and step not in map(_step, below)
    return None if unique else False
