"""Panels that are mostly words: the algorithm's steps, bars, a cross-table, a formula, a legend."""

from collections.abc import Iterator

import numpy as np

from kmviz.draw import fonts
from kmviz.draw.look import Look
from kmviz.draw.marks import Area, Box, Dots, Label, Mark, middle, rounded
from kmviz.story.panels import Bars, CrossTable, Formula, Key, Steps
from kmviz.story.words import percent, short

STEP_ROW = 46
BAR_ROW = 74
LEGEND_ROW = 32
_MOST_LEGEND_ROWS = 2
_MOST_TABLE_SIDE = 12


def steps_marks(steps: Steps, box: Box, look: Look) -> Iterator[Mark]:
    theme, unit = look.theme, look.unit
    pitch = min(box.height / len(steps.lines), 1.2 * STEP_ROW * unit)
    for row, line in enumerate(steps.lines):
        lit, top = row == steps.lit, round(box.top + row * pitch)
        if lit:
            yield Area(rounded(box.left, top, box.right, top + round(pitch), 9 * unit), theme.ink)
        y = middle(top + pitch / 2, look.size(25))
        color, x = theme.paper if lit else theme.muted, box.left + 50 * unit
        yield Label(str(row + 1), box.left + 18 * unit, y, look.size(25), color, lit)
        yield look.label(line, x, y, 25, box.right - x - 8 * unit, bold=lit, color=color)


def bars_marks(bars: Bars, box: Box, look: Look) -> Iterator[Mark]:
    theme = look.theme
    yield look.label(bars.title, box.left, box.top + 23 * look.unit, 22, box.width)
    box = box.inset(top=44 * look.unit)
    look = look.scaled(min(1, box.height / (BAR_ROW * look.unit * len(bars.names))))
    unit = look.unit
    for row, (name, share) in enumerate(zip(bars.names, bars.shares, strict=True)):
        top = round(box.top + BAR_ROW * unit * row)
        value = Label(
            percent(share), box.right, top + 24 * unit, look.size(25), theme.ink, True, "right"
        )
        room = box.width - fonts.width(value.text, value.size, True) - 12 * unit
        yield value
        yield look.label(name, box.left, value.y, 23, room, color=theme.ink)
        top, bottom = top + round(35 * unit), top + round(59 * unit)
        yield Area(rounded(box.left, top, box.right, bottom, 4 * unit), theme.rule)
        yield Area(
            rounded(box.left, top, box.left + share * box.width, bottom, 4 * unit), theme.ink
        )


def formula_marks(formula: Formula, box: Box, look: Look) -> Iterator[Mark]:
    look = look.scaled(min(1, box.height / ((110 + 31 * len(formula.terms)) * look.unit)))
    unit = look.unit
    yield look.label(formula.title, box.left, box.top + 23 * unit, 22, box.width)
    yield look.label(formula.formula, box.left, box.top + 80 * unit, 46, box.width, bold=True)
    for row, term in enumerate(formula.terms):
        yield look.label(term, box.left, box.top + (128 + 31 * row) * unit, 22, box.width)


def table_marks(table: CrossTable, box: Box, look: Look) -> Iterator[Mark]:
    unit = look.unit
    clusters = len(table.counts[0])
    top = float(box.top)
    if max(clusters, len(table.rows)) <= _MOST_TABLE_SIDE:  # a larger one could not be read
        yield look.label(table.title, box.left, top + 23 * unit, 22, box.width)
        pitch = min(42 * unit, (box.height - 130 * unit) / (len(table.rows) + 1))
        yield from _counts(table, box.inset(top=36 * unit), pitch, look)
        top += 50 * unit + pitch * (len(table.rows) + 1)
    yield look.label(table.score[0], box.left, top + 23 * unit, 22, box.width)
    yield look.label(table.score[1], box.left, top + 66 * unit, 36, box.width, bold=True)


def _counts(table: CrossTable, box: Box, pitch: float, look: Look) -> Iterator[Mark]:
    theme, clusters = look.theme, len(table.counts[0])
    size = look.size(21)
    names = max(fonts.width(key.name, size) for key in table.rows) + 32 * look.unit
    names = min(names, 0.45 * box.width)
    across = min((box.width - names) / clusters, 90 * look.unit)
    widest = fonts.width(f"{max(map(max, table.counts)):,}", size, True)
    size = max(4, int(min(size, 0.62 * pitch, 0.84 * size * across / widest)))
    xs = [box.left + names + (cluster + 0.5) * across for cluster in range(clusters)]
    for cluster, x in enumerate(xs):
        y, color = box.top + pitch / 2, look.color(cluster)
        radius = min(0.4 * pitch, 0.45 * across)
        digits = max(4, round(radius * (1.2 if cluster < 10 else 1)))
        yield Dots(np.array([[x, y]]), radius, color)
        yield Label(str(cluster), x, middle(y, digits), digits, look.ink_on(color), True, "center")
    for row, (key, counts) in enumerate(zip(table.rows, table.counts, strict=True), start=1):
        y = box.top + (row + 0.5) * pitch
        yield from _key(key, box.left, y, names, look.scaled(min(1, pitch / (30 * look.unit))))
        for cluster, (x, amount) in enumerate(zip(xs, counts, strict=True)):
            matched = cluster == key.slot
            if matched:
                corners = x - across / 2, y - pitch / 2, x + across / 2, y + pitch / 2
                yield Area(rounded(*corners, 6 * look.unit), look.tint(cluster))
            color = theme.ink if amount else theme.muted
            yield Label(f"{amount:,}", x, middle(y, size), size, color, matched, "center")


def legend_rows(keys: tuple[Key, ...], room: float, look: Look) -> list[list[tuple[Key, float]]]:
    """The keys in rows, each with its width. What does not fit is counted at the end."""
    rows: list[list[tuple[Key, float]]] = []
    for position, key in enumerate(keys):
        key = key._replace(name=short(key.name, 20))
        width = fonts.width(look.say(key.name), look.size(21)) + 42 * look.unit
        if rows and sum(taken for _, taken in rows[-1]) + width <= room + 14 * look.unit:
            rows[-1].append((key, width))
        elif len(rows) < _MOST_LEGEND_ROWS:
            rows.append([(key, min(width, room))])
        else:
            rows[-1][-1] = Key(-1, f"+{len(keys) - position + 1}"), 70 * look.unit
            break
    return rows


def legend_marks(keys: tuple[Key, ...], box: Box, look: Look) -> Iterator[Mark]:
    rows = legend_rows(keys, box.width, look)
    look_that_fits = look.scaled(min(1, box.height / (LEGEND_ROW * look.unit * len(rows))))
    for row, entries in enumerate(rows):
        x, y = float(box.left), box.top + (row + 0.55) * LEGEND_ROW * look_that_fits.unit
        for key, width in entries:
            yield from _key(key, x, y, width, look_that_fits)
            x += width


def _key(key: Key, x: float, y: float, room: float, look: Look) -> Iterator[Mark]:
    unit = look.unit
    if key.slot >= 0:
        yield Dots(
            np.array([[x + 9 * unit, y]]), 7 * unit, look.color(key.slot), look.shape(key.slot)
        )
    baseline = middle(y, look.size(21))
    yield look.label(key.name, x + 24 * unit, baseline, 21, room - 26 * unit, color=look.theme.ink)
