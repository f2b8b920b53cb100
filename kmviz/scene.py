"""Joins a story to drawing, export and the player."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cache, cached_property, partial
from html import escape
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, overload

from kmviz.draw.sheet import Sheet
from kmviz.draw.stage import Stage
from kmviz.draw.style import Style
from kmviz.errors import KmvizError, note, whole_number
from kmviz.export import formats
from kmviz.export.files import PathLike
from kmviz.export.media import Deck, Film, Frame, Palette, Pixels, Slide
from kmviz.grid import Grid
from kmviz.kmeans.history import History
from kmviz.story import pacing
from kmviz.story.beats import Beat, Shot, Story
from kmviz.story.captions import reworded

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from kmviz.draw.canvas import Canvas
    from kmviz.player.widget import Player

Beats = Literal["all"] | Iterable[int] | None

_DECK_ROOM = 30
_PLAYER_FPS = 20
_PLAYER_HURRY_FRAMES = 120  # shared by all the beats that an animation would fast-forward


class Scene(Sequence[Beat]):
    """An immutable sequence of beats, each with a `title` and a `caption`.

    >>> import kmviz
    >>> scene = kmviz.explain(kmviz.record("tiny", k=3, init="random"))
    >>> scene[-1].title
    'Converged: no point switches'
    """

    def __init__(self, story: Story, style: Style | None = None) -> None:
        self._story, self._style = story, style or Style()
        tables = [story.table, *(history.features for history in story.histories)]
        self._sources = [table.source for table in tables if table and table.source]

    @property
    def histories(self) -> tuple[History, ...]:
        """The runs, numbered as they are shown."""
        return self._story.histories

    def style(self, **options: Any) -> Self:
        """Return a restyled copy.

        The options are `size`, `theme`, `palette`, `title`, `xlabel`, `ylabel`, `text_scale`,
        `captions`, `view`, and the switches `cells`, `trails`, `rings`, `spokes` and `sidebar`.
        """
        scene = copy(self)
        scene._style = self._style.updated(**options)
        for cached in ("_beats", "stage"):
            vars(scene).pop(cached, None)
        scene._rehearse()
        return scene

    def save(
        self,
        path: PathLike,
        *,
        fps: float = 25,
        duration: float | None = None,
        loop: bool = True,
        beats: Beats = None,
    ) -> Path:
        """Write the scene in the format that the extension names, and return the path.

        .gif and .mp4 play by themselves; `duration` stretches or shrinks them to so many seconds.
        .pdf, .pptx, .html and "frames/{}.png" (or .svg) give a page for each beat. A long run
        keeps its most telling beats, unless `beats` is "all" or their positions.
        """
        target = formats.check_scene_path(path, self._sources)
        beats = None if beats is None else self._positions(beats, 0)
        film = self.film(fps, duration, beats)
        deck = self.deck(beats)
        _write(target, film, deck, bool(loop))
        if (
            len(deck.slides) < len(self)
            and beats is None
            and target.suffix.lower() not in formats.FILMS
        ):
            note(
                f"{target} has the {len(deck.slides)} most telling of {len(self)} beats. "
                'For every one, use beats="all" (--beats all).'
            )
        return target

    def grid(self, beats: Beats = None, *, ncols: int | None = None) -> Grid:
        """Return one sheet of the most telling beats, or of "all", or of the given positions."""
        story = self._story
        positions = self._positions(story.grid_beats if beats is None else beats, story.grid_room)
        if ncols is not None:
            ncols = whole_number("ncols", ncols, least=1)
        caption = story.grid_caption
        if len(positions) < len(self) and story.grid_beats is None:
            caption = (
                f"{len(positions)} of {len(self)} steps; each title says which. {caption}".strip()
            )
        title = story.title if self._style.title is None else self._style.title
        chosen = [self[position] for position in positions]
        sheet = Sheet(self._style, title, caption, chosen, story.grid_charts, ncols)
        return Grid(sheet, positions, self._sources)

    def widget(self) -> "Player":
        """Return a notebook player with a slider over the beats. Its `step` is observable."""
        from kmviz.player.widget import deck_widget

        return deck_widget(self.deck("all"))

    def figure(self, beat: int = -1) -> "Figure":
        """Return one beat as a matplotlib Figure. Each plot is an Axes in its ticks' units."""
        from kmviz.draw.figure import build_figure

        (position,) = self._positions([beat], 1)
        tiles = self.stage.tiles(self[position].shot())
        return build_figure(tiles, self._style.size, self.stage.look.theme.paper)

    def film(self, fps: float = 25, duration: float | None = None, beats: Beats = None) -> Film:
        """The animation, as formats take it."""
        formats.check_timing(fps, duration)
        chosen = [self[position] for position in self._positions(beats, len(self))]
        cues = pacing.timeline(chosen, fps, duration)
        return Film(
            self._style.size,
            self._palette(),
            fps,
            [cue.ticks for cue in cues],
            lambda: self.paint(cue.beat.shot(cue.progress) for cue in cues),
        )

    def deck(self, beats: Beats = None) -> Deck:
        """The beats to click through, as formats and the player take them."""
        positions = self._positions(beats, _DECK_ROOM)
        hurried = sum(self[position].hurried is not None for position in positions)
        allowance = max(1, _PLAYER_HURRY_FRAMES // max(hurried, 1))
        easel = cache(self._canvas)  # one for all the stills, which have much in common

        def still(beat: Beat) -> Pixels:
            easel().paint(self.stage.tiles(beat.shot()))
            return easel().pixels.copy()

        slides = [self._slide(position, allowance, still) for position in positions]
        return Deck(
            self._style.title or self._story.title, self._style.size, self._palette(), slides
        )

    def paint(self, shots: Iterable[Shot]) -> Iterator[Frame]:
        """Draw shots one after another on one canvas."""
        canvas = self._canvas()
        for shot in shots:
            yield Frame(canvas.pixels, canvas.paint(self.stage.tiles(shot)))

    @cached_property
    def stage(self) -> Stage:
        return Stage(self._style, self._beats)

    @cached_property
    def _beats(self) -> tuple[Beat, ...]:
        return reworded(self._story.beats, self._style.captions or {}, self._style.rings)

    def _rehearse(self) -> None:
        """Lay out the beats now, so that a style that cannot work fails where it is set."""
        captions = self._style.captions
        words = (
            {key for key in captions if isinstance(key, str)}
            if isinstance(captions, dict)
            else set()
        )
        for beat in self._beats:
            if beat.hurried is None:
                tiles = self.stage.tiles(beat.shot())
                if words:
                    self.stage.rehearse(tiles)
        kinds = {each.kind for beat in self._beats for each in (beat, beat.hurried) if each}
        if unused := sorted(words - kinds - self.stage.look.said):
            note(
                f"captions has no use here for {', '.join(map(repr, unused))}. "
                f"This scene's kinds of beat are {', '.join(sorted(kinds))}."
            )

    def _canvas(self) -> "Canvas":
        from kmviz.draw.canvas import Canvas

        return Canvas(self._style.size, self.stage.look.theme.paper)

    def _palette(self) -> Palette:
        return self.stage.look.palette(self._story.colors)

    def _slide(self, position: int, hurried_frames: int, still: Callable[[Beat], Pixels]) -> Slide:
        beat = self[position]
        motion, seconds = beat.motion, pacing.reading_time(beat)
        frames = ceil(motion * _PLAYER_FPS)
        if beat.hurried:
            motion = beat.hurried.motion
            frames = min(ceil(motion * _PLAYER_FPS), hurried_frames)
            seconds = motion + max(beat.hurried.pause, 0.3)
        stops = pacing.progresses(beat, frames)
        return Slide(
            beat.title,
            beat.caption,
            motion,
            seconds - motion,
            len(stops),
            lambda: self.paint(map(beat.shot, stops)),
            partial(still, beat),
            partial(self.figure, position),
        )

    def _positions(self, beats: Beats, room: int) -> list[int]:
        if beats is None:
            return pacing.telling(self._beats, room)
        if isinstance(beats, str) and beats == "all":
            return list(range(len(self)))
        given = list(beats) if isinstance(beats, Iterable) and not isinstance(beats, str) else []
        if not given:
            raise KmvizError(f'beats must be "all" or a list of positions, not {beats!r}.')
        first, last = -len(self), len(self) - 1
        return [
            whole_number("A beat’s position", p, least=first, most=last) % len(self) for p in given
        ]

    @overload
    def __getitem__(self, position: int) -> Beat: ...
    @overload
    def __getitem__(self, position: slice) -> tuple[Beat, ...]: ...
    def __getitem__(self, position: int | slice) -> Beat | tuple[Beat, ...]:
        return self._beats[position]

    def __len__(self) -> int:
        return len(self._story.beats)

    def __repr__(self) -> str:
        return f"<Scene of {len(self)} beats: {self._story.title}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """The playing animation, and a still for viewers that show no HTML."""
        from kmviz.export.gif import gif_bytes
        from kmviz.export.stills import png_bytes

        gif = b64encode(gif_bytes(self.film())).decode()
        width, height = self._style.size
        alt = escape(f"{self._story.title}. {self[-1].title}. {self[-1].caption}")
        return {
            "text/html": f'<img src="data:image/gif;base64,{gif}" alt="{alt}" width="{width}" '
            f'height="{height}" style="max-width:100%;height:auto">',
            "image/png": b64encode(png_bytes(self.deck([-1]).slides[0].still())).decode(),
        }


def _write(path: Path, film: Film, deck: Deck, loop: bool) -> None:
    """Each writer is imported only when its format is asked for."""
    match path.suffix.lower():
        case ".gif":
            from kmviz.export.gif import write_gif

            write_gif(film, path, loop=loop)
        case ".mp4":
            from kmviz.export.mp4 import write_mp4

            write_mp4(film, path)
        case ".pdf":
            from kmviz.export.pdf import write_pdf

            write_pdf(deck, path)
        case ".pptx":
            from kmviz.export.pptx import write_pptx

            write_pptx(deck, film, path, loop=loop)
        case ".html":
            from kmviz.player.page import write_page

            write_page(deck, path, loop=loop)
        case _:
            from kmviz.export.stills import write_numbered

            write_numbered(deck, path)
