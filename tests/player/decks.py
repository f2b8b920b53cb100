"""A deck whose every frame can be told from its pixels: a bar that grows as the deck goes on."""

from functools import partial

import numpy as np

from kmviz.export.media import Deck, Frame, Slide

WIDTH, HEIGHT = SIZE = (640, 360)
PALETTE = np.array([[255, 255, 255], [0, 114, 178], [230, 159, 0]], np.uint8)


def picture(slide, progress=1.0):
    pixels = np.full((HEIGHT, WIDTH, 4), 255, np.uint8)
    pixels[20:60, : slide + 1, :3] = PALETTE[1]
    top = 80 + 10 * (slide % 20)
    pixels[top : top + 40, int(600 * progress) : int(600 * progress) + 40, :3] = PALETTE[2]
    return pixels


def deck(count=8, *, frames=5, motion=0.05, hold=0.05, title="Bars", caption="Caption {}"):
    def play(slide):
        for frame in range(1, frames + 1):
            yield Frame(picture(slide, frame / frames), [(0, 0, *SIZE)])

    slides = [
        Slide(
            title=f"{title} {number}",
            caption=caption.format(number),
            motion=motion,
            hold=hold,
            frame_count=frames,
            frames=partial(play, number),
            still=partial(picture, number),
            figure=None,
        )
        for number in range(count)
    ]
    return Deck(title, SIZE, PALETTE, slides)
