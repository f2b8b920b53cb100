"""Animated GIF, streamed: one palette, and for each frame only the pixels that changed."""

from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate
from typing import IO

import numpy as np
from PIL import GifImagePlugin

from kmviz.export.deltas import CLEAR, Delta, Differ
from kmviz.export.files import PathLike, atomic
from kmviz.export.media import Film, Frame
from kmviz.export.progress import progress

# Delays are in hundredths of a second.
_SHORTEST_DELAY = 2  # browsers slow anything shorter to 10
_LONGEST_DELAY = 0xFFFF
_KEEP_PICTURE = 1  # the disposal method under which the next frame is laid over this one
_NO_CHANGE = Delta(0, 0, np.full((1, 1), CLEAR, np.uint8))


def write_gif(film: Film, path: PathLike, *, loop: bool = True) -> None:
    """Save `film` as a GIF that repeats for ever, or plays once."""
    with atomic(path) as draft, draft.open("wb") as file:
        _write(film, file, loop)


def gif_bytes(film: Film, *, loop: bool = True) -> bytes:
    """The file that `write_gif` would save."""
    file = BytesIO()
    _write(film, file, loop)
    return file.getvalue()


def _write(film: Film, file: IO[bytes], loop: bool) -> None:
    screen = _NO_CHANGE.image(film.palette).resize(film.size)
    header, _ = GifImagePlugin.getheader(
        screen, info={"loop": 0 if loop else None, "transparency": CLEAR}
    )
    file.writelines(header)
    for delta, delay in _timed_deltas(film):
        while delay > _LONGEST_DELAY:
            _write_frame(file, film, delta, _LONGEST_DELAY // 2)
            delta, delay = _NO_CHANGE, delay - _LONGEST_DELAY // 2
        _write_frame(file, film, delta, delay)
    file.write(b";")


def _write_frame(file: IO[bytes], film: Film, delta: Delta, delay: int) -> None:
    chunks = GifImagePlugin.getdata(
        delta.image(film.palette),
        (delta.left, delta.top),
        duration=10 * delay,
        disposal=_KEEP_PICTURE,
        transparency=CLEAR,
    )
    file.writelines(chunks)
    chunks.clear()  # Pillow holds this list until the next garbage collection


def _timed_deltas(film: Film) -> Iterator[tuple[Delta, int]]:
    """Each visible change, and how long it stays."""
    differ = Differ(film.size, film.palette)
    dirty: set[tuple[int, int, int, int]] = set()
    showing, shown_for = None, 0
    frames = progress(film.frames(), len(film.ticks), "GIF")
    for frame, delay in zip(frames, _delays(film), strict=True):
        dirty.update(frame.dirty)
        if not delay:
            continue
        delta = differ.delta(Frame(frame.pixels, list(dirty)))
        dirty.clear()
        if delta:
            if showing:
                yield showing, shown_for
            showing, shown_for = delta, 0
        shown_for += delay
    if showing:
        yield showing, shown_for


def _delays(film: Film) -> list[int]:
    """A delay for each frame. One too brief to show gets 0, and its time goes to the next."""
    *ends, total = (round(100 * tick / film.fps) for tick in accumulate(film.ticks))
    delays, clock = [], 0
    for end in ends:
        delay = min(end, total - _SHORTEST_DELAY) - clock  # leave room for the last frame
        delays.append(delay if delay >= _SHORTEST_DELAY else 0)
        clock += delays[-1]
    return [*delays, max(total - clock, _SHORTEST_DELAY)]
