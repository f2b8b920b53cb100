"""Turns frames into the rectangles that changed, as indices into one palette."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kmviz.export.changes import Changes, channels
from kmviz.export.media import Frame, Palette

CLEAR = 255  # the index of a pixel that has not changed
_RGB = np.uint32(0xFFFFFF)
_COLOURS_AT_ONCE = 512


class Delta(NamedTuple):
    """A rectangle to lay over the picture before it."""

    left: int
    top: int
    indices: NDArray[np.uint8]  # (height, width), in an array of its own

    def image(self, palette: Palette) -> Image.Image:
        """The rectangle as a "P" image in which `CLEAR` is transparent."""
        image = Image.fromarray(self.indices)
        image.putpalette(palette.tobytes().ljust(3 * 256, b"\0"))
        image.info["transparency"] = CLEAR
        return image


class Differ:
    """Follows a picture from frame to frame. Its first delta is the whole picture."""

    def __init__(self, size: tuple[int, int], palette: Palette) -> None:
        self._size = size
        self._palette = palette.T.astype(np.float32, order="C")
        self._nearest = np.zeros(_RGB + 1, np.uint8)  # colour → index + 1, or 0 until it is met
        self.restart()

    def restart(self) -> None:
        """Make the next delta a whole picture."""
        self._changes = Changes(self._size)
        self._shown = np.full(self._changes.words.shape, CLEAR, np.uint8)

    def delta(self, frame: Frame) -> Delta | None:
        """What `frame` changes, or None if it looks the same as the picture before it."""
        places = self._changes.find(frame)
        if not len(places):
            return None
        indices = self._indices(self._changes.words.take(places) & _RGB)
        before = self._shown.take(places)
        self._shown.reshape(-1)[places] = indices
        indices[indices == before] = CLEAR

        sheet = np.full_like(self._shown, CLEAR)
        sheet.reshape(-1)[places] = indices
        rows = np.flatnonzero(sheet.min(axis=1) != CLEAR)
        if not len(rows):
            return None
        band = sheet[rows[0] : rows[-1] + 1]
        columns = np.flatnonzero(band.min(axis=0) != CLEAR)
        return Delta(int(columns[0]), int(rows[0]), band[:, columns[0] : columns[-1] + 1].copy())

    def _indices(self, colours: NDArray[np.uint32]) -> NDArray[np.uint8]:
        found = self._nearest.take(colours)
        if not found.all():
            # Most pixels repeat their neighbour, and would only slow the sorting.
            unmet = found == 0
            unmet[1:] &= colours[1:] != colours[:-1]
            new = np.unique(colours[unmet])
            for start in range(0, len(new), _COLOURS_AT_ONCE):
                self._learn(new[start : start + _COLOURS_AT_ONCE])
            found = self._nearest.take(colours)
        return found - np.uint8(1)

    def _learn(self, colours: NDArray[np.uint32]) -> None:
        distances = sum(
            (channel[:, None] - levels) ** 2
            for channel, levels in zip(channels(colours), self._palette, strict=True)
        )
        self._nearest[colours] = np.argmin(distances, axis=1) + 1
