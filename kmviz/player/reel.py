"""A deck as small lossless patches, in the form that web/reel.js reads.

Scrubbing needs any still at once, so stills are patches on the still before, with a whole picture
every few slides. A slide's motion is a run of patches on the still before it, and ends on its own.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any, NamedTuple

from kmviz.export.deltas import Delta, Differ
from kmviz.export.media import Deck, Frame, Pixels
from kmviz.export.progress import progress

STILLS_PER_KEY = 4
_ENCODED_BEHIND = 8  # patches; this bounds the memory that waits for the encoder
QUICK = {"format": "PNG"}
_SMALL = {"format": "WEBP", "lossless": True, "method": 2, "quality": 50}  # about half the size

_Change = tuple[int, bool, Delta | None]  # a slide, whether this is its still, and what changed


class Patch(NamedTuple):
    slide: int
    is_still: bool
    left: int
    top: int
    image: bytes  # empty if nothing changed


def whole_reel(deck: Deck) -> dict[str, Any]:
    with ThreadPoolExecutor(2) as encoder:
        jobs = []
        total = 1 + sum(slide.frame_count for slide in deck.slides[1:])
        for change in progress(_changes(deck), total, "Player"):
            jobs.append(encoder.submit(_patch, deck, *change))
            if len(jobs) >= _ENCODED_BEHIND:
                jobs[-_ENCODED_BEHIND].result()
    return outline(deck) | packed([job.result() for job in jobs])


def outline(deck: Deck) -> dict[str, Any]:
    """Everything but the pictures."""
    return {
        "size": list(deck.size),
        "stillsPerKey": STILLS_PER_KEY,
        "slides": [
            {
                "title": slide.title,
                "caption": slide.caption,
                "motion": slide.motion,
                "hold": slide.hold,
                "frames": slide.frame_count,
            }
            for slide in deck.slides
        ],
    }


def packed(some: Sequence[Patch]) -> dict[str, Any]:
    """The patches' places and lengths, and their images end to end."""
    return {
        "patches": [[*patch[:-1], len(patch.image)] for patch in some],
        "data": b"".join(patch.image for patch in some),
    }


def patches(deck: Deck) -> Iterator[Patch]:
    """All the stills, then all the motion. Each is drawn when it is asked for."""
    return (_patch(deck, *change) for change in _changes(deck))


def _patch(deck: Deck, slide: int, is_still: bool, delta: Delta | None) -> Patch:
    return Patch(slide, is_still, *encoded(deck, delta, _SMALL))


def _changes(deck: Deck) -> Iterator[_Change]:
    yield from _stills(deck)
    yield from _motions(deck)


def _stills(deck: Deck) -> Iterator[_Change]:
    differ = Differ(deck.size, deck.palette)
    for number, slide in enumerate(deck.slides):
        if number % STILLS_PER_KEY == 0:
            differ.restart()
        yield number, True, differ.delta(whole_frame(slide.still()))


def _motions(deck: Deck) -> Iterator[_Change]:
    differ = Differ(deck.size, deck.palette)
    shown = None
    for number, slide in enumerate(deck.slides):
        if number == 0 or slide.frame_count < 2:
            continue
        if shown != number - 1:
            differ.delta(whole_frame(deck.slides[number - 1].still()))
        for count, frame in enumerate(slide.frames(), 1):
            delta = differ.delta(frame)
            if count < slide.frame_count:
                yield number, False, delta
        shown = number


def whole_frame(pixels: Pixels) -> Frame:
    height, width = pixels.shape[:2]
    return Frame(pixels, [(0, 0, width, height)])


def encoded(deck: Deck, delta: Delta | None, form: dict[str, Any]) -> tuple[int, int, bytes]:
    """A delta's left, top and image file."""
    if delta is None:
        return 0, 0, b""
    file = BytesIO()
    delta.image(deck.palette).save(file, **form)
    return delta.left, delta.top, file.getvalue()
