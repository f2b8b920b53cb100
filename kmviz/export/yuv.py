"""Video's colour space (BT.709, limited range, 4:2:0), converted only where a frame changed."""

import numpy as np
from numpy.typing import NDArray

from kmviz.export.changes import Changes, channels
from kmviz.export.media import Frame

_RED, _GREEN, _BLUE = 0.2126, 0.7152, 0.0722  # each channel's share of brightness
_BLOCKS_AT_ONCE = 8192  # few enough to stay in the processor's cache


class YuvPicture:
    """A brightness for each pixel, and two colour differences for each 2 × 2 block.

    Blocks need even sides, so an odd side repeats its last row or column.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        self._changes = Changes(size)
        across, down = ((side + 1) // 2 for side in size)
        self.size = (2 * across, 2 * down)
        self.planes = np.zeros(6 * across * down, np.uint8)
        self._y, self._u, self._v = np.split(self.planes, [4 * across * down, 5 * across * down])

    def update(self, frame: Frame) -> None:
        """Make `planes` show `frame`."""
        width = self._changes.words.shape[1]
        places = self._changes.find(frame).astype(np.int32)
        rows = places // width
        touched = np.zeros(len(self._u), bool)
        touched[rows // 2 * (self.size[0] // 2) + (places - rows * width) // 2] = True
        blocks = np.flatnonzero(touched)
        for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
            self._convert(blocks[start : start + _BLOCKS_AT_ONCE])

    def _convert(self, blocks: NDArray[np.intp]) -> None:
        height, width = self._changes.words.shape
        block_rows, block_columns = np.divmod(blocks, self.size[0] // 2)
        rows = 2 * block_rows + [[[0]], [[1]]]
        columns = 2 * block_columns + [[0], [1]]
        corners = np.minimum(rows, height - 1) * width + np.minimum(columns, width - 1)
        red, green, blue = channels(self._changes.words.take(corners))  # each (2, 2, blocks)

        luma = _RED * red + _GREEN * green + _BLUE * blue
        self._y[rows * self.size[0] + columns] = np.rint(16 + 219 / 255 * luma).astype(np.uint8)
        for plane, channel, share in ((self._u, blue, _BLUE), (self._v, red, _RED)):
            difference = (channel - luma).mean(axis=(0, 1)) / (1 - share)
            plane[blocks] = np.rint(128 + 112 / 255 * difference).astype(np.uint8)
