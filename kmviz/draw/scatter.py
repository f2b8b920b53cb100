"""A scatter panel laid out in its box: heading, one plot or a matrix of them, and footer."""

from collections.abc import Iterator, Sequence
from math import isqrt
from typing import NamedTuple

import numpy as np

from kmviz.data.features import Floats
from kmviz.draw import axes as ax
from kmviz.draw import fonts
from kmviz.draw.axes import Axes, Axis
from kmviz.draw.charts import density_marks
from kmviz.draw.look import Look
from kmviz.draw.marks import Box, Label, middle
from kmviz.draw.notices import LEGEND_ROW, legend_marks, legend_rows
from kmviz.draw.plane import Plane, planes_of
from kmviz.draw.points import Viewport, badge_radius
from kmviz.draw.tiles import Tile, layer, text_tile
from kmviz.errors import KmvizError
from kmviz.story.panels import Scatter
from kmviz.story.words import SCALED, capital

_HEADING_ROW, _FOOTER_ROW = 40, 30
_FAR_TOP, _FAR_RIGHT = 26, 40
_SMALLEST_PLOT = 24  # pixels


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
        self.aspect = 1.3 if self.matrix else self.planes[0].aspect

    def notes(self) -> list[str]:
        """What the viewer must know so as not to be misled."""
        scatter, plane = self.scatter, self.planes[0]
        space, kind = scatter.space, scatter.space.scaler.kind
        notes = []
        if (
            kind != "none"
            and scatter.stretch is None
            and SCALED[kind] not in scatter.heading.lower()
        ):
            units = "; ticks in original units" if plane.features else ""
            notes.append(f"{capital(SCALED[kind])} features{units}.")
        if self.far_ticks:
            scaled = "z-scores" if kind == "standard" else "min-max scaled values"
            notes.append(f"Top and right ticks are {scaled}.")
        notes += () if scatter.densities and len(self.planes) == 1 else plane.notes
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

    def margins(self, box: Box, look: Look, named: tuple[bool, bool] = (True, True)) -> Margins:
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
        legend = LEGEND_ROW * len(legend_rows(scatter.legend, box.width - 80 * unit, look))
        return Margins(
            _HEADING_ROW * unit * bool(scatter.heading),
            0 if strip else ax.left_margin(ticks, look, named[1]),
            _FAR_TOP * unit * self.far_ticks,
            _FAR_RIGHT * unit * self.far_ticks,
            ax.bottom_margin(look, named[0]),
            (_FOOTER_ROW * len(scatter.footer) + legend + 6 * bool(scatter.footer)) * unit,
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
        width, height = max(box.width, _SMALLEST_PLOT), max(box.height, _SMALLEST_PLOT)
        pad = 1.25 * badge_radius(width, height, look)
        if stretch is None or plane.strip:
            true = plane.true_aspect and not self.matrix
            spans = plane.spans(width, height, pad, plane.metric if true else None)
        else:
            raw, scaled = (plane.spans(width, height, pad, m) for m in (np.ones(2), plane.metric))
            # The data's size on screen grows evenly, so it is the spans' inverses that blend.
            spans = 1 / ((1 - stretch) / raw + stretch / scaled)
        low, high = (plane.extent[0] - spans / 2).tolist(), (plane.extent[0] + spans / 2).tolist()
        up = () if plane.strip else ax.y_ticks(low[1], high[1], height, look)
        style = look.style
        given = (None, None) if self.matrix else (style.xlabel, style.ylabel)
        x, y = (own if name is None else name for own, name in zip(plane.names, given, strict=True))
        return (
            Axis(low[0], high[0], ax.x_ticks(low[0], high[0], width, look), x),
            Axis(low[1], high[1], up, "" if plane.strip else y),
        )


class ScatterLayout:
    def __init__(
        self,
        flat: Flat,
        box: Box,
        look: Look,
        margins: Margins,
        named: tuple[bool, bool] = (True, True),
    ) -> None:
        self.flat, self.look, self.named = flat, look, named
        self.plot = margins.around(box)
        if min(self.plot.width, self.plot.height) < _SMALLEST_PLOT * (
            flat.side if flat.matrix else 1
        ):
            raise KmvizError(
                "There is no room left for the plot. Use a larger size, a smaller text_scale, "
                "or fewer panels."
            )
        self.heading, rest = box.cut_top(margins.heading)
        self.outer, self.footer = rest.cut_top(rest.height - margins.footer)
        self.diagonal: list[Tile] = []
        self.viewports = list(self._matrix(box)) if flat.matrix else [self._single(None)]

    def tiles(self, scatter: Scatter) -> list[Tile]:
        look, unit, plot = self.look, self.look.unit, self.plot
        viewports = self.viewports if scatter.stretch is None else [self._single(scatter.stretch)]
        tiles = [
            Tile(view.axes.outer, view.layers(scatter), view.axes, self._far_ticks(view, scatter))
            for view in viewports
        ]
        room = self.heading.right - plot.left
        if self.heading.height:
            y = self.heading.top + 27 * unit
            heading = look.label(scatter.heading, plot.left, y, 26, room, bold=True)
            tiles.append(text_tile(self.heading, [heading]))
        if scatter.legend:
            box = self.footer._replace(left=plot.left)
            tiles.append(Tile(self.footer, (layer(legend_marks, scatter.legend, box, look),)))
        elif self.footer.height:
            tiles.append(text_tile(self.footer, self._footer(scatter.footer, room)))
        return tiles + self.diagonal

    def _footer(self, lines: tuple[str, ...], room: float) -> Iterator[Label]:
        for row, line in enumerate(lines):
            y = self.footer.top + (_FOOTER_ROW * (row + 1) - 2) * self.look.unit
            yield self.look.label(line, self.plot.left, y, 20 if row else 23, room, bold=not row)

    def _single(self, stretch: float | None) -> Viewport:
        plane = self.flat.planes[0]
        x, y = self.flat.limits(plane, self.plot, self.look, stretch)
        x, y = (
            a if named else a._replace(name="") for a, named in zip((x, y), self.named, strict=True)
        )
        return Viewport(plane, Axes(self.plot, x, y, self.look, self.outer))

    def _matrix(self, box: Box) -> Iterator[Viewport]:
        flat, side = self.flat, self.flat.side
        look = flat.matrix_look(box, self.look)
        cells = self.plot.cells(side, side, 8 * look.unit)
        densities = flat.scatter.densities

        def axes_at(column: int, row: int, x: Axis, y: Axis) -> Axes:
            cell = outer = cells[row * side + column]
            if column == 0:
                outer = outer._replace(left=self.outer.left)
            else:
                y = Axis(y.low, y.high)
            if row == side - 1:
                outer = outer._replace(bottom=self.outer.bottom)
            else:
                x = Axis(x.low, x.high)
            return Axes(cell, x, y, look, outer)

        by_feature: dict[int, Axis] = {}
        for plane in flat.planes:
            column, row = plane.features
            x, y = flat.limits(plane, cells[0], look)
            ticks = ax.x_ticks(y.low, y.high, cells[0].width, look)
            by_feature[column] = x
            by_feature.setdefault(row, y._replace(ticks=ticks))
            yield Viewport(plane, axes_at(column, row - (not densities), x, y))
        for place, density in enumerate(densities):
            top = 1.1 * max(float(heights.max()) for _, heights in density.curves)
            name = density.label if place == 0 else ""
            axes = axes_at(place, place, by_feature[place], Axis(0, top, (), name))
            self.diagonal.append(Tile(axes.outer, (layer(density_marks, density, axes),), axes))

    def _far_ticks(self, view: Viewport, scatter: Scatter) -> tuple[Label, ...]:
        """The scaled values, along the top and the right."""
        if not self.flat.far_ticks:
            return ()
        axes, look, box = view.axes, self.look, view.axes.box
        scaler, features = scatter.space.scaler, list(view.plane.features)
        offset, spread = scaler.offset[features], scaler.spread[features]
        low, high = (np.array([(axes.x[end], axes.y[end]) for end in (0, 1)]) - offset) / spread
        size, color, pad = look.size(ax.TICK_POINTS), look.theme.muted, ax.TICK_PAD * look.unit

        def placed(axis: int, most: float) -> Iterator[tuple[Floats, str]]:
            for value, text in ax.round_ticks(low[axis], high[axis], min(most, 8)):
                yield axes.to_pixels(offset + value * spread)[axis], text

        labels = [
            Label(text, float(x), box.top - pad, size, color, align="center")
            for x, text in placed(0, box.width / (62 * look.unit))
        ]
        labels += [
            Label(text, box.right + pad, middle(float(y), size), size, color)
            for y, text in placed(1, box.height / (56 * look.unit))
            if fonts.width(text, size) + pad <= axes.outer.right - box.right
        ]
        return tuple(labels)
