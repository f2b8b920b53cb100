"""Animated GIF, streamed: one palette, and for each frame only the pixels that changed."""

import struct
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO
from itertools import accumulate
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from PIL import GifImagePlugin

from kmviz.export.deltas import CLEAR, Delta, Differ
from kmviz.export.files import PathLike, atomic
from kmviz.export.media import Film, Frame, Palette
from kmviz.export.progress import progress

# Delays are in hundredths of a second.
_SHORTEST_DELAY = 2  # browsers slow anything shorter to 10
_LONGEST_DELAY = 0xFFFF

_HEADER_BYTES = 13 + 3 * 256  # with a full palette and no loop block
_CORNER_OFFSET = 9  # of a frame's left and top: after its control block and a separator
_FRAMES_AHEAD = 4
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
    with TemporaryFile() as scratch, ThreadPoolExecutor(1) as compressor:
        waiting: deque[Future[bytes]] = deque()
        for delta, delay in _split_long_holds(_timed_deltas(film)):
            waiting.append(compressor.submit(_encode, delta, delay, film.palette, scratch))
            if len(waiting) > _FRAMES_AHEAD:
                file.write(waiting.popleft().result())
        file.writelines(frame.result() for frame in waiting)
    file.write(b";")


def _encode(delta: Delta, delay: int, palette: Palette, scratch: IO[bytes]) -> bytes:
    """One frame's blocks, cut from a still GIF of `delta`.

    Pillow lets other threads run only while it compresses to a real file. Through `scratch`,
    the next frame is drawn meanwhile.
    """
    scratch.seek(0)
    delta.image(palette).save(
        scratch, "GIF", duration=10 * delay, disposal=_KEEP_PICTURE, optimize=False, interlace=False
    )
    end = scratch.tell() - len(b";")
    scratch.seek(_HEADER_BYTES)
    blocks = bytearray(scratch.read(end - _HEADER_BYTES))
    struct.pack_into("<HH", blocks, _CORNER_OFFSET, delta.left, delta.top)
    return bytes(blocks)


def _split_long_holds(deltas: Iterable[tuple[Delta, int]]) -> Iterator[tuple[Delta, int]]:
    for delta, delay in deltas:
        while delay > _LONGEST_DELAY:
            yield delta, _LONGEST_DELAY // 2
            delta, delay = _NO_CHANGE, delay - _LONGEST_DELAY // 2
        yield delta, delay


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
