"""When each beat plays, and which beats to keep when there is no room for all."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from kmviz.story.beats import Beat, Rank

LONGEST = 29.5  # seconds
_FINAL_HOLD = 1.2
_SHORTEST_HURRY, _LONGEST_HURRY = 2.0, 9.0


class Cue(NamedTuple):
    """One distinct frame."""

    beat: Beat
    progress: float
    ticks: int


class Passage(NamedTuple):
    """One narrated beat, or a stretch of hurried ones under a steady caption."""

    beats: tuple[Beat, ...]
    seconds: float
    hurried: bool


def reading_time(beat: Beat) -> float:
    """Seconds for which a narrated beat stays, its motion included."""
    return max(1.0 + len(beat.caption) / 24, beat.motion + beat.pause + 1.2)


def passages(beats: Sequence[Beat]) -> list[Passage]:
    """Give each caption time to be read, and the fast-forwards what is left of half a minute."""
    wished: list[Passage] = []
    for kind, group in groupby(beats, lambda beat: beat.hurried and beat.hurried.kind):
        if kind is None:
            wished += [Passage((beat,), reading_time(beat), False) for beat in group]
        else:
            quick = tuple(beat.hurried for beat in group if beat.hurried)
            seconds = sum(beat.motion + beat.pause for beat in quick)
            wished.append(Passage(quick, np.clip(seconds, _SHORTEST_HURRY, _LONGEST_HURRY), True))
    wished[-1] = wished[-1]._replace(seconds=wished[-1].seconds + _FINAL_HOLD)

    spare = [0.75 * (p.seconds - _SHORTEST_HURRY) if p.hurried else 0.0 for p in wished]
    excess = sum(p.seconds for p in wished) - LONGEST
    cut = np.clip(excess / sum(spare), 0, 1) if sum(spare) else 0.0
    lengths = [p.seconds - cut * slack for p, slack in zip(wished, spare, strict=True)]
    squeeze = min(1.0, LONGEST / sum(lengths))
    return [p._replace(seconds=float(s * squeeze)) for p, s in zip(wished, lengths, strict=True)]


def timeline(beats: Sequence[Beat], fps: float, duration: float | None = None) -> list[Cue]:
    """The distinct frames of the animation. Their ticks add up to its length."""
    parts = passages(beats)
    natural = sum(part.seconds for part in parts)
    pace = fps * (duration or natural) / natural  # ticks for each natural second
    ends = np.rint(np.cumsum([part.seconds for part in parts]) * pace).astype(int)
    # However short the film, it ends on its last picture.
    ends[-1] = max(ends[-1], 1)
    ends[:-1] = np.minimum(ends[:-1], ends[-1] - 1)

    cues: list[Cue] = []
    for part, ticks in zip(parts, np.diff(ends, prepend=0).tolist(), strict=True):
        if part.hurried:
            cues += _hurry(part.beats, ticks)
        else:
            beat = part.beats[0]
            cues += _play(beat, round(beat.motion * pace), ticks, opening=not cues)
    return cues


def progresses(beat: Beat, frames: int) -> list[float]:
    """Where a beat's motion stands in each of about `frames` frames. The last is 1."""
    frames = max(1, min(frames, beat.poses or frames))
    return [(frame + 1) / frames for frame in range(frames)]


def _play(beat: Beat, moving: int, ticks: int, opening: bool = False) -> Iterator[Cue]:
    if not ticks:
        return
    moving = min(moving, ticks)
    stops = progresses(beat, moving)
    if opening and moving > 1:
        stops = [0.0, *progresses(beat, moving - 1)]
    starts = [position * moving // len(stops) for position in range(len(stops))]
    for progress, start, end in zip(stops, starts, [*starts[1:], ticks], strict=True):
        yield Cue(beat, progress, end - start)


def _hurry(beats: Sequence[Beat], ticks: int) -> Iterator[Cue]:
    """Share the ticks evenly. Where there are more beats than ticks, some get none."""
    ends = [(position + 1) * ticks // len(beats) for position in range(len(beats))]
    for beat, start, end in zip(beats, [0, *ends], ends, strict=False):
        moving = (end - start) * beat.motion / (beat.motion + beat.pause)
        yield from _play(beat, round(moving), end - start)


def telling(beats: Sequence[Beat], room: int) -> list[int]:
    """The positions of the `room` beats that tell the story best."""
    chosen: list[int] = []
    for rank in Rank:
        pool = [position for position, beat in enumerate(beats) if beat.rank == rank]
        wanted = room - len(chosen)
        if len(pool) > wanted and rank != Rank.ESSENTIAL:
            reached = np.cumsum([beats[position].change for position in pool])
            left = dict(zip(pool, reached, strict=True))
            pool = []
            for share in range(wanted):
                goal = reached[-1] * (share + 0.5) / wanted
                pool.append(min(left, key=lambda position: abs(left[position] - goal)))
                del left[pool[-1]]
        chosen += pool
    return sorted(chosen)
