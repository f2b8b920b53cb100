"""One scatter plot on a user's own matplotlib Axes."""

from typing import TYPE_CHECKING

from kmviz.draw.axes import Axes
from kmviz.draw.figure import DPI, add_marks, text_settings
from kmviz.draw.flat import Flat
from kmviz.draw.fonts import wrapped
from kmviz.draw.look import Look
from kmviz.draw.marks import Box, Label
from kmviz.draw.points import Viewport
from kmviz.draw.rc import clean_rc
from kmviz.draw.style import Style
from kmviz.draw.tiles import Tile
from kmviz.story.panels import Scatter

if TYPE_CHECKING:
    from matplotlib.axes import Axes as MplAxes


def draw_on(target: "MplAxes", scatter: Scatter, style: Style) -> None:
    """The marks and limits are kmviz's; ticks, spines and fonts stay the user's."""
    bounds = target.get_window_extent()
    width, height = (max(1, round(side * DPI / target.figure.dpi)) for side in bounds.size)
    box = Box(0, 0, width, height)
    look = Look(style, min(1.0, (width * height) ** 0.5 / 560))
    flat = Flat(scatter, look)
    plane = flat.planes[0]
    x, y = flat.limits(plane, box, look)
    axes = Axes(box, x, y, look, box)
    marks = Tile(box, Viewport(plane, axes).layers(scatter)).marks()
    size = look.size(16)
    lines = wrapped(" ".join(flat.notes()), width - size, size)
    marks += [
        Label(
            line,
            width - size / 2,
            height - size * (0.6 + 1.3 * row),
            size,
            look.theme.muted,
            align="right",
        )
        for row, line in enumerate(reversed(lines))
    ]
    with clean_rc():
        add_marks(target, marks, axes)
    target.set(xlim=x[:2], ylim=y[:2])
    for axis, name, room in ((target.xaxis, x.name, width), (target.yaxis, y.name, height)):
        literal = text_settings(Look(style, 1).label(name, 0, 0, 18, room))
        axis.set_label_text(literal["text"], parse_math=False, usetex=False)
        if not name.isascii():
            axis.label.set_fontfamily(literal["fontproperties"].get_family())
    if plane.strip:
        target.set_yticks([])
    if plane.true_aspect:
        target.set_aspect(plane.metric[1] / plane.metric[0])
