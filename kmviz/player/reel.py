"""A deck as small PNG patches, in the form that web/reel.js reads.

Scrubbing needs any still at once, so stills are patches on the still before, with a whole picture
every few slides. A slide's motion is a run of patches on the still before it, and ends on its own.
"""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any, NamedTuple

from kmviz.export.deltas import Delta, Differ
from kmviz.export.media import Deck, Frame, Pixels

STILLS_PER_KEY = 6


class Patch(NamedTuple):
    slide: int
    is_still: bool
    left: int
    top: int
    png: bytes  # empty if nothing changed


def whole_reel(deck: Deck) -> dict[str, Any]:
    return outline(deck) | packed(list(patches(deck)))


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
    """The patches' places and lengths, and their PNGs end to end."""
    return {
        "patches": [[*patch[:-1], len(patch.png)] for patch in some],
        "data": b"".join(patch.png for patch in some),
    }


def patches(deck: Deck) -> Iterator[Patch]:
    """All the stills, then all the motion. Each is drawn when it is asked for."""
    yield from _stills(deck)
    yield from _motions(deck)


def _stills(deck: Deck) -> Iterator[Patch]:
    for number, slide in enumerate(deck.slides):
        if number % STILLS_PER_KEY == 0:
            differ = Differ(deck.size, deck.palette)
        yield encoded(deck, number, True, differ.delta(whole_frame(slide.still())))


def _motions(deck: Deck) -> Iterator[Patch]:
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
                yield encoded(deck, number, False, delta)
        shown = number


def whole_frame(pixels: Pixels) -> Frame:
    height, width = pixels.shape[:2]
    return Frame(pixels, [(0, 0, width, height)])


def encoded(deck: Deck, slide: int, is_still: bool, delta: Delta | None) -> Patch:
    if delta is None:
        return Patch(slide, is_still, 0, 0, b"")
    file = BytesIO()
    delta.image(deck.palette).save(file, "PNG")
    return Patch(slide, is_still, delta.left, delta.top, file.getvalue())
