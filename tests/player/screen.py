"""Reads the player's canvas."""

from base64 import b64decode
from io import BytesIO

import numpy as np
from PIL import Image


def pixels(canvas):
    """The canvas's own pixels, whatever its size on the page."""
    url = canvas.evaluate("canvas => canvas.toDataURL()")
    return np.asarray(Image.open(BytesIO(b64decode(url.partition(",")[2]))).convert("RGBA"))


def wait_for(canvas, **data):
    """Wait until the canvas's data attributes, such as step=3, are these."""
    wanted = "".join(f'[data-{name}="{value}"]' for name, value in data.items())
    canvas.and_(canvas.page.locator(wanted)).wait_for()


def still(canvas, step):
    wait_for(canvas, step=step, showing="still")
    return pixels(canvas)


def watch(canvas):
    """Start a log of each drawing, as [step, showing, height, is blank]. Returns its reader."""
    canvas.evaluate(
        """canvas => {
          canvas.log = [];
          const isBlank = () => !canvas.getContext("2d").getImageData(0, 0, 1, 1).data[3];
          new MutationObserver(() => canvas.log.push([
            Number(canvas.dataset.step), canvas.dataset.showing, canvas.offsetHeight, isBlank(),
          ])).observe(canvas, { attributeFilter: ["data-showing"] });
        }"""
    )
    return lambda: canvas.evaluate("canvas => canvas.log")
