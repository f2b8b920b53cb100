"""Whether an output can be written, checked before any work is done for it."""

from collections.abc import Iterable
from pathlib import Path

from kmviz.errors import KmvizError, real_number
from kmviz.export.files import PathLike, check_output
from kmviz.limits import MAX_FPS, MAX_SECONDS

FILMS = (".gif", ".mp4")
DECKS = (".pdf", ".pptx", ".html")
NUMBERED = (".png", ".svg")
SHEETS = (*NUMBERED, ".pdf")


def check_scene_path(path: PathLike, sources: Iterable[PathLike]) -> Path:
    """Return the path to write, or raise if it names no format of a scene or cannot be written."""
    name, suffix = str(path), Path(path).suffix.lower()
    if suffix in NUMBERED and "{}" not in Path(path).name:
        raise KmvizError(
            f"{name!r} holds one picture, but a scene has several: save its grid (--grid, or "
            f".grid().save), or write 'frames/{{}}{suffix}' for a file for each beat."
        )
    if suffix not in FILMS + DECKS + NUMBERED and not Path(path).is_dir():
        endings = ", ".join(FILMS + DECKS)
        raise KmvizError(f"{name!r} names no format; end it in {endings}, {{}}.png or {{}}.svg.")
    return check_output(path, sources=sources)


def check_grid_path(path: PathLike, sources: Iterable[PathLike]) -> Path:
    """The same for a grid."""
    if Path(path).suffix.lower() not in SHEETS:
        raise KmvizError(f"A grid is one picture, so {str(path)!r} must end in .png, .svg or .pdf.")
    return check_output(path, sources=sources)


def check_timing(fps: float, duration: float | None) -> None:
    real_number("fps", fps, least=1, most=MAX_FPS)
    if duration is not None:
        real_number("duration, in seconds,", duration, least=0.1, most=MAX_SECONDS)
