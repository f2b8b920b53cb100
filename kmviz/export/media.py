"""What a scene hands to a format: a film that plays by itself, or a deck to click through."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Pixels = NDArray[np.uint8]  # (height, width, 4): opaque RGBA, C-contiguous
Palette = NDArray[np.uint8]  # (at most 255, 3): every flat colour exactly, then their blends


class Frame(NamedTuple):
    """One picture. `pixels` is the canvas itself, so the next frame overwrites it."""

    pixels: Pixels
    # (left, top, right, bottom) boxes, outside which nothing has changed since the frame before.
    # The first frame of an iterator has one box, the whole picture.
    dirty: Sequence[tuple[int, int, int, int]]


@dataclass(frozen=True)
class Film:
    """An animation as distinct frames. A hold is a count of ticks, not a repeated frame."""

    size: tuple[int, int]
    palette: Palette
    fps: float
    ticks: Sequence[int]  # how long each frame stays, in units of 1 / fps
    frames: Callable[[], Iterator[Frame]]


@dataclass(frozen=True)
class Slide:
    """One beat, under its own title and caption. Nothing is drawn until it is asked for."""

    title: str
    caption: str
    motion: float  # seconds that `frames` take to play
    hold: float  # seconds to rest on the last of them when playing on
    frame_count: int
    frames: Callable[[], Iterator[Frame]]  # the motion into the beat; the last is `still`
    still: Callable[[], Pixels]  # the beat at rest, in an array of its own
    figure: Callable[[], "Figure"]  # the same as vectors; save it inside `draw.rc.clean_rc()`


@dataclass(frozen=True)
class Deck:
    """The beats to click through."""

    title: str
    size: tuple[int, int]
    palette: Palette
    slides: Sequence[Slide]
