"""Several beats on one sheet."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kmviz.draw.sheet import Sheet
from kmviz.export.files import PathLike
from kmviz.export.formats import check_grid_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from kmviz.export.media import Pixels


class Grid:
    """A sheet of titled panels. Get one from `Scene.grid`.

    `beats` holds the positions of the beats that it shows, and `size` its pixels.
    """

    def __init__(self, sheet: Sheet, beats: Sequence[int], sources: Sequence[Path]) -> None:
        self._sheet, self._sources = sheet, sources
        self.beats, self.size = tuple(beats), sheet.size

    def save(self, path: PathLike) -> Path:
        """Write a .png, .svg or .pdf, and return its path."""
        from kmviz.export.stills import write_figure, write_png

        target = check_grid_path(path, self._sources)
        if target.suffix.lower() == ".png":
            write_png(self._pixels(), target)
        else:
            write_figure(self.figure(), target)
        return target

    def figure(self) -> "Figure":
        """The sheet as a matplotlib Figure, with an Axes for each panel."""
        from kmviz.draw.figure import build_figure

        return build_figure(self._sheet.tiles, self.size, self._sheet.look.theme.paper)

    def _pixels(self) -> "Pixels":
        from kmviz.draw.canvas import Canvas

        canvas = Canvas(self.size, self._sheet.look.theme.paper)
        canvas.paint(self._sheet.tiles)
        return canvas.pixels

    def _repr_png_(self) -> Any:
        from kmviz.export.stills import png_bytes

        return png_bytes(self._pixels())

    def __repr__(self) -> str:
        return f"<Grid of beats {', '.join(map(str, self.beats))}>"
