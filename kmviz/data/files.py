"""Getting at a file's bytes and text, within the limits."""

import math
import sys
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path

from kmviz.data.datasets import CATALOG
from kmviz.errors import KmvizError
from kmviz.limits import MAX_FILE_BYTES, MAX_VALUES

CountColumns = Callable[[bytes], int]  # a table's width, from its first bytes

_CHUNK = 1 << 24
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def check_size(rows: int, columns: int, source: str) -> None:
    """Refuse a table with too many values."""
    if rows * columns > MAX_VALUES:
        raise KmvizError(
            f"{source} has {rows:,} rows × {columns:,} columns, over the limit of "
            f"{MAX_VALUES:,} values; use fewer columns or a sample of the rows."
        )


def _check_bytes(size: int, source: str) -> None:
    if size > MAX_FILE_BYTES:
        raise KmvizError(
            f"{source} is over the limit of {MAX_FILE_BYTES / 1e9:g} GB; use a sample of its rows."
        )


def _check_values(chunks: Iterator[bytes], count_columns: CountColumns, source: str) -> None:
    """Judge a long text table by its first rows and its line ends, before it is decoded."""
    first = next(chunks)
    lines = first.count(b"\n") + sum(chunk.count(b"\n") for chunk in chunks)
    check_size(lines - 1, count_columns(first), source)


def read_standard_input(count_columns: CountColumns) -> bytes:
    """Return all of standard input."""
    if not hasattr(sys.stdin, "buffer") or sys.stdin.isatty():
        raise KmvizError("Nothing is piped to standard input; pipe a table in, or give its path.")
    chunks: list[bytes] = []
    while chunk := sys.stdin.buffer.read(_CHUNK):
        chunks.append(chunk)
        _check_bytes(sum(map(len, chunks)), "Standard input")
    if sum(map(len, chunks)) > MAX_VALUES:
        _check_values(iter(chunks), count_columns, "Standard input")
    return b"".join(chunks)


def read_file(path: Path, source: str, count_columns: CountColumns) -> bytes:
    """Return all of a file."""
    try:
        if path.is_dir():
            raise KmvizError(f"{source} is a folder; give the path of a table in it.")
        size = path.stat().st_size
        _check_bytes(size, source)
        if size > MAX_VALUES:
            with path.open("rb") as file:
                _check_values(iter(lambda: file.read(_CHUNK), b""), count_columns, source)
        return path.read_bytes()
    except FileNotFoundError:
        raise KmvizError(f"There is no file {source}; {_missing_file_remedy(path)}") from None
    except OSError as error:
        raise KmvizError(
            f"{source} cannot be read ({error.strerror}); check its path and permissions, and "
            "close it in other programs."
        ) from None


def _missing_file_remedy(path: Path) -> str:
    if path.parts[0] in ("http:", "https:"):
        return "download the table first, and give its path."
    if str(path) in CATALOG:
        return "the built-in data set of that name takes no reading options, so leave them out."
    if near := get_close_matches(str(path).lower(), CATALOG, n=1):
        return f"check the path, or use the built-in data set {near[0]!r}."
    return "check the path." if path.suffix else f"give a path or one of {', '.join(CATALOG)}."


def decode(raw: bytes, encoding: str | None, source: str) -> str:
    """Return a file's text."""
    from charset_normalizer import from_bytes

    remedy = "give its encoding with --encoding (encoding= in read_table)"
    if encoding is None:
        # The first that decodes, not the most word-like: that would garble UTF-8's minus signs.
        matches = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=math.inf)
        match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        text = None if match is None else str(match)
    else:
        try:
            text = raw.decode(encoding)
        except (LookupError, UnicodeError, TypeError):
            raise KmvizError(f"{source} cannot be read as {encoding!r}; {remedy}.") from None
    if text is None or "\0" in text:
        raise KmvizError(
            f"{source} is not a text table or a spreadsheet; save it as CSV or .xlsx, or {remedy}."
        )
    return text.removeprefix("\ufeff").removesuffix("\x1a")
