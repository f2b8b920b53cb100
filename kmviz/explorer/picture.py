"""The kernel's half of the live picture; web/live.js is the other.

A new scene arrives as its outline and one picture. The browser then asks for the rest a little at
a time, so there is no background work to cancel and the next change never waits for long.
"""

from collections.abc import Callable, Iterator
from importlib.resources import files
from io import BytesIO
from time import monotonic
from typing import Any

import numpy as np
import traitlets
from PIL import Image

from kmviz.data.features import Floats
from kmviz.explorer.hand import Hand
from kmviz.export.media import Pixels
from kmviz.player.assets import asset
from kmviz.player.reel import Patch, outline, packed, patches
from kmviz.player.widget import Picture
from kmviz.scene import Scene

_SLICE_SECONDS = 0.025


class LivePicture(Picture):
    _css = asset("notebook.css") + (files("kmviz.explorer") / "explorer.css").read_text("utf-8")

    live = traitlets.Bool(True).tag(sync=True)

    def load(self, scene: Scene, step: int) -> None:
        """Show one beat of a new scene. If that fails, the old scene stays."""
        deck, hand = scene.deck("all"), Hand(scene)
        reel = outline(deck)
        for number, slide in enumerate(reel["slides"]):
            slide.update(hand.targets(number))
        reel.update(preview=_jpeg(hand.picture(step)), previewStep=step)
        self.hand, self._previewed = hand, step
        self._made: list[Patch] = []
        self._to_make: Iterator[Patch] | None = patches(deck)
        self.reel = reel | {"id": self.reel.get("id", 0) + 1}

    def is_current(self, message: dict[str, Any]) -> bool:
        return bool(message["reel"] == self.reel["id"])

    def send_more(self, have: int, step: int, chore: Callable[[], bool]) -> None:
        """Work for a moment, on `chore` until it returns False and then on the reel."""
        if step >= len(self._made) and step != self._previewed:  # stills come first, in order
            self.send_cover(step)
        deadline = monotonic() + _SLICE_SECONDS
        while self._to_make and monotonic() < deadline:
            if chore():
                continue
            # Should drawing fail, the reel ends here rather than being asked for again and again.
            making, self._to_make = self._to_make, None
            if patch := next(making, None):
                self._made.append(patch)
                self._to_make = making
        batch = packed(self._made[have:])
        data = batch.pop("data")
        self._send_about_reel("patches", data, have=have, complete=not self._to_make, **batch)

    def send_cover(self, step: int, centers: Floats | None = None) -> None:
        """Show a beat at once, as it is or with these centers."""
        self._previewed = step
        picture = _jpeg(self.hand.picture(step, centers))
        self._send_about_reel("cover", picture, step=step, standIn=centers is None)

    def follow_pointer(self, message: dict[str, Any]) -> Floats | None:
        """Show what a drag or a click does. Returns the centers once they are all in place."""
        step, pixel = message["step"], np.array([message["x"], message["y"]], dtype=float)
        if message["type"] == "click":
            centers = self.hand.clicked(step, message["visit"], pixel)
        else:
            centers = self.hand.dragged(step, message["handle"], pixel)
        if centers is not None and (message["type"] == "drag" or np.isnan(centers).any()):
            self.send_cover(step, centers)
            return None
        return centers

    def _send_about_reel(self, kind: str, data: bytes, **content: Any) -> None:
        self.send({"type": kind, "reel": self.reel["id"], **content}, [data] if data else [])


def _jpeg(pixels: Pixels) -> bytes:
    """Several times quicker to write than a PNG, and soon replaced by the exact picture."""
    file, (height, width) = BytesIO(), pixels.shape[:2]
    image = Image.frombuffer("RGBX", (width, height), pixels.data, "raw", "RGBX", 0, 1)  # type: ignore[arg-type]
    image.save(file, "JPEG", quality=90, subsampling=0)
    return file.getvalue()
