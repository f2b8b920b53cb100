"""Turns frames into the rectangles that changed, as indices into one palette."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kmviz.export.media import Frame, Palette

CLEAR = 255  # the index of a pixel that has not changed
_RGB = 0xFFFFFF  # of an RGBA pixel read as a little-endian word
_COLOURS_AT_ONCE = 4096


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
        width, height = size
        self._palette = palette.astype(np.int32)
        self._nearest = np.zeros(_RGB + 1, np.uint8)  # colour → index + 1, or 0 until it is met
        self._pixels = np.zeros((height, width), "<u4")  # no opaque pixel is 0
        self._shown = np.full(height * width, CLEAR, np.uint8)

    def delta(self, frame: Frame) -> Delta | None:
        """What `frame` changes, or None if it looks the same as the picture before it."""
        width = self._pixels.shape[1]
        places, colours = self._changes(frame)
        indices = self._indices(colours & _RGB)
        visible = indices != self._shown[places]
        places, indices = places[visible], indices[visible]
        if not len(places):
            return None
        self._shown[places] = indices

        rows = places // width
        columns = places - rows * width
        left, top = int(columns.min()), int(rows.min())
        patch = np.full((rows.max() + 1 - top, columns.max() + 1 - left), CLEAR, np.uint8)
        patch.reshape(-1)[(rows - top) * patch.shape[1] + (columns - left)] = indices
        return Delta(left, top, patch)

    def _changes(self, frame: Frame) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
        """The flat positions of the pixels that changed, and their new colours."""
        pixels = frame.pixels.view("<u4")[..., 0]
        changed = np.zeros(pixels.shape, bool)
        for left, top, right, bottom in frame.dirty:
            box = np.s_[top:bottom, left:right]
            np.not_equal(pixels[box], self._pixels[box], out=changed[box])
        places = np.flatnonzero(changed)
        colours = pixels.reshape(-1)[places]
        self._pixels.reshape(-1)[places] = colours
        return places, colours

    def _indices(self, colours: NDArray[np.uint32]) -> NDArray[np.uint8]:
        found = self._nearest.take(colours)
        if not found.all():
            unmet = np.unique(colours[found == 0])
            for start in range(0, len(unmet), _COLOURS_AT_ONCE):
                self._learn(unmet[start : start + _COLOURS_AT_ONCE])
            found = self._nearest.take(colours)
        return found - np.uint8(1)

    def _learn(self, colours: NDArray[np.uint32]) -> None:
        rgb = colours.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]
        # Squared distance, less the colour's own square. Whole numbers, so a match is exact.
        distances = (self._palette**2).sum(axis=1) - 2 * rgb.astype(np.int32) @ self._palette.T
        self._nearest[colours] = distances.argmin(axis=1) + 1
