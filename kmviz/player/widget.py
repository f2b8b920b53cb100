"""A deck as a notebook widget: stock controls around one picture, linked in the browser."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets
import traitlets

from kmviz.errors import whole_number
from kmviz.export.media import Deck, Pixels
from kmviz.export.stills import png_bytes
from kmviz.player.assets import SPEEDS, USUAL_SPEED, asset, es_module
from kmviz.player.reel import whole_reel

_NEVER = 2**31 - 1  # the longest delay that a browser's timer takes, in milliseconds


class Picture(anywidget.AnyWidget):
    """The canvas. Python gives it a reel; its other traits follow the controls."""

    _esm = es_module()
    _css = asset("notebook.css")

    reel = traitlets.Dict().tag(sync=True)
    step = traitlets.Int(0).tag(sync=True)
    playing = traitlets.Bool(False).tag(sync=True)
    back = traitlets.Bool(False).tag(sync=True)  # each flip is one step
    forward = traitlets.Bool(False).tag(sync=True)
    speeds = traitlets.Tuple(tuple(SPEEDS.values())).tag(sync=True)
    speed_index = traitlets.Int(list(SPEEDS).index(USUAL_SPEED)).tag(sync=True)


class Illustrated(ipywidgets.VBox):
    """A box that leaves a PNG in the saved notebook, for viewers that run no widgets."""

    # Otherwise ipywidgets 7 displays the box by itself, without the PNG.
    _ipython_display_ = None

    def __init__(self, children: list[ipywidgets.Widget], still: Callable[[], Pixels]) -> None:
        self.still = still
        super().__init__(children)

    def __repr__(self) -> str:
        return f"<kmviz {type(self).__name__}: run this cell to use it>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {
            "text/plain": repr(self),
            "image/png": b64encode(png_bytes(self.still())).decode("ascii"),
            "application/vnd.jupyter.widget-view+json": self.get_view_spec(),
        }

    def close(self) -> None:
        """Close the widgets inside too, or the kernel would keep their pictures."""
        for child in self.children:
            _close_all(child)
        super().close()


class Player(Illustrated):
    """A picture with Play, steps, a slider and a speed. `step` is the beat on screen."""

    step = traitlets.Int(0)

    def __init__(self, picture: Picture, still: Callable[[], Pixels]) -> None:
        self.picture = picture
        self.slider = ipywidgets.IntSlider(max=len(picture.reel["slides"]) - 1)
        # Beats differ in length, so the picture keeps the time and Play is only its switch.
        self.play = ipywidgets.Play(max=_NEVER, interval=_NEVER, show_repeat=False)
        self.speed = ipywidgets.Dropdown(options=list(SPEEDS.items()), index=picture.speed_index)
        back = ipywidgets.ToggleButton(icon="chevron-left", tooltip="Step back (←)")
        forward = ipywidgets.ToggleButton(icon="chevron-right", tooltip="Step forward (→)")
        playing = "playing" if self.play.has_trait("playing") else "_playing"  # ipywidgets 7
        self._links = [
            ipywidgets.jslink((self.slider, "value"), (picture, "step")),
            ipywidgets.jslink((self.play, playing), (picture, "playing")),
            ipywidgets.jsdlink((back, "value"), (picture, "back")),
            ipywidgets.jsdlink((forward, "value"), (picture, "forward")),
            ipywidgets.jsdlink((self.speed, "index"), (picture, "speed_index")),
        ]
        controls = ipywidgets.HBox([back, self.play, forward, self.slider, self.speed])
        controls.add_class("kmviz-controls")
        super().__init__([picture, controls], still)
        self.add_class("kmviz-player")
        self.layout.max_width = f"{picture.reel['size'][0] + 2}px"  # never enlarged; 2 for borders
        # Python writes to the slider alone: the browser's link would echo a write to the picture.
        traitlets.link((self.slider, "value"), (self, "step"))

    @traitlets.validate("step")
    def _check_step(self, proposal: Any) -> int:
        return checked_step(proposal["value"], self.slider.max + 1)

    def close(self) -> None:
        for link in self._links:
            link.close()
        super().close()


def checked_step(step: int, count: int) -> int:
    """A position among `count` beats; a negative one counts from the end."""
    return whole_number("step", step, least=-count, most=count - 1) % count


def _close_all(widget: ipywidgets.Widget) -> None:
    for child in getattr(widget, "children", ()):
        _close_all(child)
    widget.close()


def deck_widget(deck: Deck) -> Player:
    """A player that holds all its pictures, so that it needs nothing more from the kernel."""
    return Player(Picture(reel=whole_reel(deck)), deck.slides[-1].still)
