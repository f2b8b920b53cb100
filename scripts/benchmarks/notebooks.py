"""The player and the explorer in real JupyterLab, beside `interact` with pyplot.

Each wait is timed in the page, from the key press to the animation frame that has the new picture.
"""

from collections.abc import Iterator
from itertools import cycle
from math import cos, sin
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from tests.explorer.driver import Driver
from tests.player import screen
from tests.player.chromium import launched, watched_page
from tests.player.lab import jupyter_lab

Row = tuple[str, str, float, float, str]

_FRAME_AT_25_FPS = 0.04
_DRAG_SECONDS = 3

_SET_UP = """
import json, kmviz, ipywidgets, numpy as np, psutil
from matplotlib import pyplot as plt
from sklearn.datasets import make_blobs

history = kmviz.record("penguins", 3, scale="standard")
points, scaled = history.features.values, history.scaler.apply(history.features.values)
many = make_blobs(100_000, centers=3, cluster_std=2.0, random_state=0)[0]

def draw(centers, labels, inertias):
    # What kmviz shows, at its size: cells, points, centers, words and the falling sum.
    figure, (plot, side) = plt.subplots(1, 2, figsize=(12.8, 7.2), dpi=100, width_ratios=[3, 2])
    xs, ys = np.meshgrid(*np.linspace(points.min(0), points.max(0), 200).T)
    grid = history.scaler.apply(np.stack([xs, ys], axis=-1))
    cells = ((grid[:, :, None] - history.scaler.apply(centers)) ** 2).sum(-1).argmin(-1)
    colors = dict(cmap="tab10", vmin=0, vmax=9)
    extent = xs.min(), xs.max(), ys.min(), ys.max()
    plot.imshow(cells, extent=extent, origin="lower", aspect="auto", alpha=0.15, **colors)
    plot.scatter(*points.T, c=labels, **colors)
    plot.scatter(*centers.T, c=range(len(centers)), s=400, edgecolors="black", **colors)
    plot.set(xlabel="Flipper length (mm)", ylabel="Bill length (mm)")
    side.plot(inertias, "o-")
    side.set(title="Sum of squared distances", xlabel="Iteration")
    figure.suptitle(f"The sum is {inertias[-1]:.1f}")
    plt.show()

def draw_step(step):
    draw(history[step].centers, history[step].labels, [s.inertia for s in history[: step + 1]])
"""

_TIME_NEXT_PICTURE = """([selector, mark]) => {
  const read = () => document.querySelector(selector)?.getAttribute(mark);
  const old = read();
  window.wait = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const check = () => {
      const isNew = read() && read() !== old && document.querySelector(selector).complete !== false;
      if (isNew) resolve((performance.now() - timeStamp) / 1000);
      else requestAnimationFrame(check);
    };
    requestAnimationFrame(check);
  }, { capture: true, once: true }));
}"""
_CANVAS_CAPTION = [".kmviz-picture canvas", "aria-label"]


def measure() -> Iterator[Row]:
    with (
        TemporaryDirectory() as folder,
        jupyter_lab(Path(folder)) as lab,
        launched() as browser,
        watched_page(browser, viewport={"width": 1280, "height": 1400}) as page,
    ):
        notebook = lab.open(page)
        notebook.run(_SET_UP)
        redraw = _interact(notebook)
        yield _scrub(notebook, redraw)
        yield from _change_k(notebook, redraw)
        yield _drag(notebook, "'penguins'", "342")
        yield _drag(notebook, "many", "100,000")


def _waits(slider: Any, picture: list[str], settle: Any, count: int = 12) -> float:
    """The median wait for a picture, as the slider goes three steps up and three down."""
    page, seconds = slider.page, []
    for _, key in zip(range(count), cycle(["ArrowRight"] * 3 + ["ArrowLeft"] * 3)):
        slider.focus()
        page.evaluate(_TIME_NEXT_PICTURE, picture)
        page.keyboard.press(key)
        seconds.append(page.evaluate("wait"))
        settle()
    return median(seconds)


def _interact(notebook: Any) -> float:
    output = notebook.run("ipywidgets.interact(draw_step, step=(1, len(history) - 1));")
    output.locator("img").wait_for()
    picture = [".widget-output img", "src"]
    return _waits(output.locator(".noUi-handle"), picture, notebook.wait_until_idle)


def _scrub(notebook: Any, redraw: float) -> Row:
    notebook.clear()
    notebook.value("ipywidgets.Widget.close_all()")
    output = notebook.run("player = kmviz.explain(kmviz.record('penguins', 3)).widget()\nplayer")
    screen.wait_for(output.locator("canvas"), showing="still")
    ours = _waits(output.locator(".noUi-handle"), _CANVAS_CAPTION, notebook.wait_until_idle)
    saved = "[ipywidgets.Widget.get_manager_state(True), player._repr_mimebundle_()]"
    size = notebook.value(f"len(json.dumps({saved}))")
    remark = f"the widget adds {size / 1e6:.2f} MB to a notebook"
    return "Slider to picture, penguins", "interact with pyplot", ours, redraw, remark


def _change_k(notebook: Any, redraw: float) -> Iterator[Row]:
    notebook.clear()
    driver = Driver(notebook, "kmviz.explore('penguins', scale='standard')")
    ours = _waits(driver.k_slider, _CANVAS_CAPTION, driver.wait_until_loaded, 6)
    yield "Change of k to first picture", "one redraw by interact", ours, redraw, ""

    memory = "psutil.Process().memory_info().rss / 1e6"
    _waits(driver.k_slider, _CANVAS_CAPTION, lambda: None, 24)
    before = notebook.value(memory)
    ours = _waits(driver.k_slider, _CANVAS_CAPTION, lambda: None, 102)
    remark = f"kernel memory {before:.0f} MB before 102 changes, {notebook.value(memory):.0f} after"
    yield "The same, while the last run streams in", "one redraw by interact", ours, redraw, remark


def _drag(notebook: Any, data: str, points: str) -> Row:
    notebook.clear()
    driver = Driver(notebook, f"kmviz.explore({data}, scale='standard')")
    mouse, (x, y) = driver.page.mouse, driver.on_page("explorer.history.centers[0]")
    driver.take_center(0)
    driver.canvas.evaluate(
        """canvas => {
          canvas.frames = 0;
          const options = { attributeFilter: ["data-showing"] };
          new MutationObserver(() => canvas.frames++).observe(canvas, options);
        }"""
    )
    started = perf_counter()
    while (elapsed := perf_counter() - started) < _DRAG_SECONDS:
        mouse.move(x + 60 * cos(4 * elapsed), y + 60 * sin(4 * elapsed))
    frame = elapsed / driver.canvas.evaluate("canvas => canvas.frames")
    mouse.up()
    return (
        f"A frame of a drag, {points} points",
        "25 fps",
        frame,
        _FRAME_AT_25_FPS,
        f"{1 / frame:.0f} fps",
    )
