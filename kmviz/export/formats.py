"""Which writer an output's name asks for."""

from collections.abc import Iterable
from pathlib import Path

from kmviz.errors import KmvizError
from kmviz.export.files import PathLike, check_output

FILMS = (".gif", ".mp4")
DECKS = (".pdf", ".pptx", ".html")
NUMBERED = (".png", ".svg")


def check(path: PathLike, sources: Iterable[Path]) -> Path:
    """Return the path to write, or raise if it names no format or cannot be written."""
    name, suffix = str(path), Path(path).suffix.lower()
    if suffix in NUMBERED and "{}" not in Path(path).name:
        raise KmvizError(
            f"{name!r} holds one picture, but a scene has several: save its grid (--grid, or "
            f".grid().save), or write 'frames/{{}}{suffix}' for a file for each beat."
        )
    if suffix not in FILMS + DECKS + NUMBERED and not Path(path).is_dir():
        raise KmvizError(
            f"{name!r} names no format; end it in {', '.join(FILMS + DECKS)}, or {{}}.png or {{}}.svg."
        )
    return check_output(path, sources=sources)
