"""Films and decks whose every pixel is known, with no k-means behind them."""

import numpy as np
from matplotlib.figure import Figure

from kmviz.export.media import Deck, Film, Frame, Slide

PALETTE = np.array(
    [[255, 255, 255], [254, 254, 254], [0, 0, 0], [0, 114, 178], [230, 159, 0], [0, 158, 115]],
    np.uint8,
)


def blank(size, colour=(255, 255, 255)):
    return np.full((size[1], size[0], 4), (*colour, 255), np.uint8)


def film(ticks, *, size=(64, 48), fps=25):
    """Each frame paints one more 8 × 8 tile on white, in the same array, as a canvas does."""
    across, down = size[0] // 8, size[1] // 8

    def frames():
        pixels = blank(size)
        for number in range(len(ticks)):
            lap, tile = divmod(number, across * down)
            top, left = (8 * part for part in divmod(tile, across))
            pixels[top : top + 8, left : left + 8, :3] = PALETTE[2 + (tile + lap) % 4]
            yield Frame(pixels, [(left, top, left + 8, top + 8) if number else (0, 0, *size)])

    return Film(size, PALETTE, fps, ticks, frames)


def film_of(pictures, palette=PALETTE):
    size = pictures[0].shape[1::-1]
    frames = [Frame(picture, [(0, 0, *size)]) for picture in pictures]
    return Film(size, palette, 25, [1] * len(frames), frames.__iter__)


def pictures(film):
    return [frame.pixels[..., :3].copy() for frame in film.frames()]


def deck(captions, size=(384, 192)):
    def slide(number, caption):
        def figure():
            page = Figure((size[0] / 96, size[1] / 96), dpi=96, facecolor="#102030")
            page.text(0.1, 0.5, caption, parse_math=False)
            return page

        def still():
            return blank(size, (number, 0, 0))

        return Slide(f"Step {number}", caption, 0, 1, 0, ().__iter__, still, figure)

    return Deck("A <b>run</b>", size, PALETTE, [slide(*each) for each in enumerate(captions)])
