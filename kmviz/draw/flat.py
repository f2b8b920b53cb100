"""A scatter panel before it has a box: its planes, its notes, and the room that it asks for."""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

import numpy as np

from kmviz.draw import axes as ax
from kmviz.draw.axes import Axis
from kmviz.draw.look import Look
from kmviz.draw.marks import Box
from kmviz.draw.notices import LEGEND_ROW, legend_rows
from kmviz.draw.plane import Plane, planes_of
from kmviz.draw.points import badge_radius
from kmviz.story.panels import Scatter
from kmviz.story.words import SCALED, capital

_HEADING_ROW, FOOTER_ROW = 40, 30
_FAR_TOP, _FAR_RIGHT = 26, 40
SMALLEST_PLOT = 24  # pixels


class Margins(NamedTuple):
    """Room around a plot. Panels shown together take the largest of each, so that they align."""

    heading: float
    left: float
    top: float
    right: float
    bottom: float
    footer: float

    @classmethod
    def shared(cls, margins: Sequence["Margins"]) -> "Margins":
        return cls(*map(max, zip(*margins, strict=True)))

    def around(self, box: Box) -> Box:
        above, below = self.heading + self.top, self.bottom + self.footer
        return box.inset(self.left, above, self.right, below)


class Flat:
    """A scatter panel's planes, before it has a box."""

    def __init__(self, scatter: Scatter, look: Look) -> None:
        self.scatter = scatter
        self.planes = planes_of(scatter.space, scatter.view or look.style.view)
        self.matrix = len(self.planes) > 1 or bool(scatter.densities)
        self.aspect = 1.45 if self.matrix else self.planes[0].aspect

    def notes(self) -> list[str]:
        """What the viewer must know so as not to be misled."""
        scatter, plane = self.scatter, self.planes[0]
        space, kind = scatter.space, scatter.space.scaler.kind
        notes = []
        named = " ".join([scatter.heading.lower(), *plane.notes])
        if kind != "none" and scatter.stretch is None and SCALED[kind] not in named:
            units = "; ticks in original units" if plane.features else ""
            notes.append(f"{capital(SCALED[kind])} features{units}.")
        notes += () if scatter.densities else plane.notes
        filled = self.matrix or not (plane.true_aspect or plane.strip)
        if filled and scatter.stretch is None and not scatter.densities:
            notes.append("Axes are stretched to fill the panel, so distances are not to scale.")
        if len(space.rows) < len(space.features.values):
            notes.append(
                f"Drawn: a sample of {len(space.rows):,} of {len(space.features.values):,} points."
            )
        return notes

    @property
    def far_ticks(self) -> bool:
        return self.scatter.scaled_ticks and not self.matrix and len(self.planes[0].features) == 2

    def margins(self, box: Box, look: Look) -> Margins:
        """The room that it needs, the axes' names aside."""
        scatter, unit = self.scatter, look.unit
        if self.matrix:
            look = self.matrix_look(box, look)
        ticks = 0.0
        for plane in self.planes:
            # The limits wait on the margins, so measure ticks for a panel of about the right size.
            for stretch in (None,) if scatter.stretch is None else (0.0, 1.0):
                _, up = self.limits(plane, box.inset(60 * unit, 0, 0, 60 * unit), look, stretch)
                ticks = max(ticks, ax.widest(up.ticks, look) + 3 * unit)
        strip = self.planes[0].strip
        keys = () if self.matrix else scatter.legend  # a matrix has an empty corner for them
        legend = LEGEND_ROW * len(legend_rows(keys, box.width - 50 * unit, look))
        return Margins(
            _HEADING_ROW * unit * bool(scatter.heading),
            0 if strip else ax.left_margin(ticks, look),
            _FAR_TOP * unit * self.far_ticks,
            _FAR_RIGHT * unit * self.far_ticks,
            ax.bottom_margin(look, False),
            (FOOTER_ROW * len(scatter.footer) + legend + 6 * bool(scatter.footer)) * unit,
        )

    @property
    def side(self) -> int:
        """Plots along one side of the matrix."""
        return len(self.scatter.densities) or isqrt(2 * len(self.planes))

    def matrix_look(self, box: Box, look: Look) -> Look:
        cell = min(box.width, box.height) / self.side
        return look.scaled(float(np.clip(cell / (220 * look.unit), 0.66, 1)))

    def limits(
        self, plane: Plane, box: Box, look: Look, stretch: float | None = None
    ) -> tuple[Axis, Axis]:
        width, height = max(box.width, SMALLEST_PLOT), max(box.height, SMALLEST_PLOT)
        pad = 1.25 * badge_radius(width, height, look)
        metric = plane.metric if plane.true_aspect and not self.matrix else None
        if stretch is not None and not plane.strip:
            metric = plane.metric**stretch
        spans = plane.spans(width, height, pad, metric)
        low, high = (plane.extent[0] - spans / 2).tolist(), (plane.extent[0] + spans / 2).tolist()
        up = () if plane.strip else ax.y_ticks(low[1], high[1], height, look)
        style = look.style
        given = (None, None) if self.matrix else (style.xlabel, style.ylabel)
        x, y = (own if name is None else name for own, name in zip(plane.names, given, strict=True))
        return (
            Axis(low[0], high[0], ax.x_ticks(low[0], high[0], width, look), x),
            Axis(low[1], high[1], up, "" if plane.strip else y),
        )


def share_names(flats: Sequence[Flat]) -> bool:
    """Whether the axes of all have the same names, which then need saying only at the edges."""
    return len({tuple(plane.names for plane in flat.planes) for flat in flats}) == 1
