"""Finds the pixels that a frame changed, so that a format spends its time on those alone."""

import numpy as np
from numpy.typing import NDArray

from kmviz.export.media import Frame


class Changes:
    """Remembers the last frame. In the first one, every pixel has changed."""

    def __init__(self, size: tuple[int, int]) -> None:
        width, height = size
        # A pixel is one little-endian word, 0xAABBGGRR. No opaque pixel is 0.
        self.words = np.zeros((height, width), "<u4")

    def find(self, frame: Frame) -> NDArray[np.intp]:
        """Take in `frame`, and return the flat positions where it differs, in order."""
        words = frame.pixels.view("<u4")[..., 0]
        changed = np.zeros(words.shape, bool)
        for left, top, right, bottom in frame.dirty:
            box = np.s_[top:bottom, left:right]
            np.not_equal(words[box], self.words[box], out=changed[box])
        places = np.flatnonzero(changed)
        self.words.reshape(-1)[places] = words.take(places)
        return places


def channels(words: NDArray[np.uint32]) -> list[NDArray[np.float32]]:
    """The red, the green and the blue of the words."""
    return [(words >> shift).astype(np.uint8).astype(np.float32) for shift in (0, 8, 16)]
