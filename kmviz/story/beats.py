"""A story is a sequence of beats; a beat is words and a motion that ends in a still picture."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from kmviz.data.features import Features
from kmviz.kmeans.history import History
from kmviz.story.panels import Panel, Panels


class Shot(NamedTuple):
    """Everything that one frame shows."""

    title: str
    caption: str
    panels: Panels


class Rank(IntEnum):
    """Which beats to keep when there is no room for all."""

    ESSENTIAL = 0
    TELLING = 1
    ROUTINE = 2
    ASIDE = 3
    SPARE = 4


@dataclass(frozen=True, eq=False, repr=False)
class Beat:
    kind: str
    title: str
    caption: str
    show: Callable[[float], Panels]  # progress from 0 to 1 → what is on screen
    motion: float = 0.0  # seconds
    poses: int | None = None  # the number of pictures, for a motion that goes in jumps
    facts: Mapping[str, str] = field(default_factory=dict)  # for the user's own captions
    summary: tuple[str, str] = ("", "")  # a short title and caption for a grid
    thumbnail: tuple[Panel, ...] | None = None  # for a grid, in place of the main panels
    rank: Rank = Rank.ESSENTIAL
    change: float = 1.0  # how much happens; picks within a rank are spread evenly by it
    hurried: "Beat | None" = None  # what an animation plays instead, to fast-forward
    pause: float = 0.0  # seconds of extra rest after the motion

    def shot(self, progress: float = 1.0) -> Shot:
        return Shot(self.title, self.caption, self.show(progress))

    def __repr__(self) -> str:
        return f"Beat({self.title!r}, {self.caption!r})"


@dataclass(frozen=True)
class Story:
    title: str
    beats: tuple[Beat, ...]
    colors: int  # how many cluster colours it uses
    histories: tuple[History, ...] = ()
    grid_room: int = 12  # beats in a grid, unless the user chooses
    grid_beats: tuple[int, ...] | None = None  # or else exactly these
    grid_caption: str = ""
    grid_charts: tuple[Panel, ...] = ()
    table: Features | None = None  # what a story without runs is about


def ease(progress: float) -> float:
    """Start and stop gently."""
    return progress * progress * (3 - 2 * progress)


def still(panels: Panels) -> Callable[[float], Panels]:
    return lambda _progress: panels
