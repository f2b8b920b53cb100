"""Panels with axes that are not scatter plots: curves, silhouettes and densities."""

from collections.abc import Iterator

import numpy as np

from kmviz.draw import axes as ax
from kmviz.draw import fonts
from kmviz.draw.axes import Axes, Axis
from kmviz.draw.look import Look
from kmviz.draw.marks import Area, Box, Dots, Label, Line, Mark, middle
from kmviz.draw.notices import LEGEND_ROW, legend_marks, legend_rows
from kmviz.draw.tiles import Tile, layer, text_tile
from kmviz.story.panels import Curve, Density, Silhouettes
from kmviz.story.words import score

_TITLE_ROW, _READOUT_ROW = 34, 46
_MOST_DOTS = 40


def curve_tiles(curve: Curve, box: Box, look: Look) -> list[Tile]:
    unit = look.unit
    head, rest = box.cut_top(_TITLE_ROW * unit)
    tiles = [
        text_tile(head, [look.label(curve.title, box.left, head.top + 23 * unit, 22, box.width)])
    ]
    if curve.readout:
        row, rest = rest.cut_top(_READOUT_ROW * unit)
        y = row.top + 32 * unit
        value = look.label(curve.readout[0], box.left, y, 36, 0.6 * box.width, bold=True)
        x = box.left + fonts.width(value.text, value.size, True) + 16 * unit
        tiles.append(text_tile(row, [value, look.label(curve.readout[1], x, y, 22, box.right - x)]))
    axes = _curve_axes(curve, rest, look)
    return [*tiles, Tile(rest, (layer(_curve_marks, curve, axes),), axes)]


def _curve_axes(curve: Curve, box: Box, look: Look) -> Axes:
    unit, named = look.unit, bool(curve.xlabel)
    height = max(box.height - ax.bottom_margin(look, named) - 8 * unit, 30 * unit)
    low, high = min([0.0, *curve.ys]), max([0.0, *curve.ys])
    high = high if high > low else 1.0
    pad = (high - low) * 12 * unit / height  # room for the dot in focus
    low, high = low - pad * (low < 0 or min(curve.ys, default=0) < pad), high + pad
    up = Axis(low, high, ax.round_ticks(low, high, min(height / (40 * unit), 5)))
    left = max(ax.left_margin(ax.widest(up.ticks, look), look), 50 * unit)
    plot = box.inset(left, 8 * unit, 2 * unit, ax.bottom_margin(look, named))
    first, last = curve.span or (curve.xs[0], curve.xs[-1])
    pad = max(last - first, 1) * 16 * unit / max(plot.width, 1)
    ticks = ax.x_ticks(first - pad, last + pad, plot.width, look, whole=True)
    across = Axis(first - pad, last + pad, tuple(t for t in ticks if t[0] >= first), curve.xlabel)
    return Axes(plot, across, up, look, box, chart=True)


def _curve_marks(curve: Curve, axes: Axes) -> Iterator[Mark]:
    look, theme, unit, box = axes.look, axes.look.theme, axes.look.unit, axes.box
    xy = axes.to_pixels(np.column_stack([curve.xs, curve.ys]))
    if curve.flag:
        x, y = xy[curve.flag[0]]
        yield Line(np.array([[x, box.bottom], [x, box.top]]), theme.muted, 1.5 * unit, dashed=True)
        right = x < box.left + 0.6 * box.width
        high = y > box.top + 0.5 * box.height  # the name goes where the curve is not
        yield look.label(
            curve.flag[1],
            x + (10 if right else -10) * unit,
            box.top + 20 * unit if high else box.bottom - 10 * unit,
            21,
            (box.right - x if right else x - box.left) - 12 * unit,
            bold=True,
            align="left" if right else "right",
        )
    if len(curve.noise) > 1:
        noise = axes.to_pixels(np.array(list(zip(curve.xs, curve.noise, strict=False))))
        yield Line(noise, theme.grey, 2.2 * unit, dashed=True)
        y = max(noise[len(noise) * 3 // 4 :, 1].min() - 12 * unit, box.top + 16 * unit)
        yield look.label("noise", noise[-1, 0], y, 19, box.width / 2, align="right")
    yield Line(xy[: curve.shown], theme.ink, 2.4 * unit)
    if len(xy) <= _MOST_DOTS:
        yield Dots(xy[: curve.shown], 3.8 * unit, theme.ink)
    if curve.current is not None:
        yield Dots(xy[curve.current, None], 8 * unit, theme.ink, "o", theme.paper, 1.5 * unit)


def silhouette_tiles(panel: Silhouettes, box: Box, look: Look) -> list[Tile]:
    unit = look.unit
    plot = box.inset(14 * unit, 0, 14 * unit, ax.bottom_margin(look, True))
    low = min(panel.least, 0) - 0.14
    across = Axis(low, 1, ax.x_ticks(low, 1, plot.width, look), panel.title)
    axes = Axes(plot, across, Axis(0, 1), look, box)
    return [Tile(box, (layer(_silhouette_marks, panel, axes),), axes)]


def _silhouette_marks(panel: Silhouettes, axes: Axes) -> Iterator[Mark]:
    look, unit, box = axes.look, axes.look.unit, axes.box
    if not panel.clusters:
        x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        yield look.label("Needs two clusters", x, y, 21, 0.9 * box.width, align="center")
        return
    everyone = np.concatenate(panel.clusters)
    gap = min(0.02, 0.2 / len(panel.clusters))
    top = 1 - 34 * unit / box.height
    each = (top - gap * len(panel.clusters)) / len(everyone)
    for slot, values in enumerate(panel.clusters):
        bottom = top - each * len(values)
        if len(values):
            edge = np.column_stack(
                [values.repeat(2), np.linspace(top, bottom, len(values) + 1).repeat(2)[1:-1]]
            )
            yield Area(axes.to_pixels(np.vstack([(0, top), edge, (0, bottom)])), look.color(slot))
            size = min(look.size(20), int((top - bottom + gap) * box.height))
            if size >= 8:
                y = middle(axes.pixel_y((top + bottom) / 2), size)
                yield Label(str(slot), box.left + 8 * unit, y, size, look.theme.ink, True)
        top = bottom - gap
    x = axes.pixel_x(float(everyone.mean()))
    line = np.array([[x, box.bottom], [x, box.top + 28 * unit]])
    yield Line(line, look.theme.ink, 2 * unit, dashed=True)
    text, x = f"mean {score(everyone.mean())}", min(x, box.right - 55 * unit)
    yield look.label(text, x, box.top + 22 * unit, 19, box.width, bold=True, align="center")


def density_tiles(panel: Density, box: Box, look: Look) -> list[Tile]:
    rows = legend_rows(panel.legend, box.width, look)
    outer, legend = box.cut_top(box.height - LEGEND_ROW * look.unit * len(rows))
    plot = outer.inset(
        top=_TITLE_ROW * look.unit * bool(panel.remark), bottom=ax.bottom_margin(look, True)
    )
    remark = look.label(panel.remark, plot.left, plot.top - 9 * look.unit, 21, plot.width)
    low, high = float(panel.xs[0]), float(panel.xs[-1])
    top = 1.12 * max(float(heights.max()) for _, heights in panel.curves)
    across = Axis(low, high, ax.x_ticks(low, high, plot.width, look), panel.label)
    axes = Axes(plot, across, Axis(0, top), look, outer)
    tiles = [
        Tile(
            outer, (layer(density_marks, panel, axes), layer(_peaks, panel, axes)), axes, (remark,)
        )
    ]
    if rows:
        tiles.append(Tile(legend, (layer(legend_marks, panel.legend, legend, look),)))
    return tiles


def density_marks(panel: Density, axes: Axes) -> Iterator[Mark]:
    look = axes.look
    curves = [(slot, axes.to_pixels(np.column_stack([panel.xs, ys]))) for slot, ys in panel.curves]
    for slot, xy in curves:
        base = [(xy[-1, 0], axes.box.bottom), (xy[0, 0], axes.box.bottom)]
        yield Area(np.vstack([xy, base]), look.tint(slot) if slot >= 0 else look.theme.rule)
    for slot, xy in curves:
        yield Line(xy, look.color(slot), 3.5 * look.unit)


def _peaks(panel: Density, axes: Axes) -> Iterator[Mark]:
    """Each class's marker on its peak, so that colour is not the only cue."""
    look = axes.look
    for slot, heights in panel.curves:
        if slot >= 0:
            peak = axes.to_pixels(np.array([[panel.xs[heights.argmax()], heights.max()]]))
            radius, paper = min(10 * look.unit, axes.box.height / 26), look.theme.paper
            yield Dots(peak, radius, look.color(slot), look.shape(slot), paper, radius / 6)
