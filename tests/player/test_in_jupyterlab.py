from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.player import screen
from tests.player.decks import picture

SET_UP = """
import ipywidgets
from kmviz.player.widget import deck_widget
from tests.player.decks import deck
player = deck_widget(deck(40))
"""


@pytest.fixture
def canvas(notebook):
    canvas = notebook.run(SET_UP + "player").locator("canvas")
    assert np.array_equal(screen.still(canvas, 0), picture(0))
    return canvas


def test_the_slider_python_and_the_picture_agree(notebook, canvas):
    notebook.page.locator(".noUi-handle").press("ArrowRight")
    assert np.array_equal(screen.still(canvas, 1), picture(1))
    notebook.wait_for("player.step == 1")
    notebook.value("setattr(player, 'step', 30)")
    assert np.array_equal(screen.still(canvas, 30), picture(30))
    assert canvas.get_attribute("aria-label") == "Caption 30"


def test_every_control_works_while_the_kernel_is_busy(notebook, canvas):
    page, gate = notebook.page, notebook.path.with_name("gate")
    canvas = page.locator("canvas")
    source = "import os, time\nprint('busy')\nwhile not os.path.exists('gate'): time.sleep(0.05)"
    expect(notebook.run(source, wait=False).locator("pre")).to_have_text("busy")
    try:
        for step in (1, 2, 3):
            page.get_by_title("Step forward").click()
            screen.still(canvas, step)
        page.get_by_title("Step back").click()
        screen.still(canvas, 2)
        page.locator(".noUi-handle").press("ArrowLeft")
        screen.still(canvas, 1)
        page.locator(".kmviz-controls select").select_option("4×")
        page.locator(".widget-play .fa-play").click()
        assert np.array_equal(screen.still(canvas, 39), picture(39))
        expect(page.locator(".widget-play .fa-play")).to_be_visible()
    finally:
        gate.touch()
    notebook.wait_for("player.step == 39")


def test_keys(notebook, canvas):
    keyboard = notebook.page.keyboard
    canvas.click()
    for key, step in [("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1)]:
        keyboard.press(key)
        screen.still(canvas, step)
    keyboard.press("Space")
    expect(notebook.page.locator(".widget-play .fa-pause")).to_be_visible()
    keyboard.press("Space")
    expect(notebook.page.locator(".widget-play .fa-play")).to_be_visible()


def test_no_blink_no_jump_and_nothing_queued_after_a_pause(notebook, canvas):
    page = notebook.page
    log = screen.watch(canvas)
    page.locator(".widget-play .fa-play").click()
    page.wait_for_function("() => document.querySelector('.kmviz-picture canvas').dataset.step > 2")
    page.locator(".widget-play .fa-pause").click()
    step = int(page.locator(".widget-readout").inner_text())
    assert np.array_equal(screen.still(canvas, step), picture(step))
    page.wait_for_timeout(400)
    assert max(entry[0] for entry in log()) == step
    notebook.wait_for(f"player.step == {step}")

    track = page.locator(".noUi-base").bounding_box()
    page.locator(".noUi-handle").hover()
    page.mouse.down()
    page.mouse.move(track["x"] - 20, track["y"], steps=5)
    screen.still(canvas, 0)
    before = len(log())
    page.mouse.move(track["x"] + track["width"] + 20, track["y"], steps=40)
    page.mouse.up()
    assert np.array_equal(screen.still(canvas, 39), picture(39))
    notebook.wait_for("player.step == 39")
    assert all(a[0] <= b[0] for a, b in pairwise(log()[before:]))
    assert len({height for _, _, height, _ in log()}) == 1
    assert not any(is_blank for *_, is_blank in log())


def test_it_fits_a_narrow_box_and_two_views_move_together(notebook):
    narrow = "ipywidgets.VBox([player], layout={'width': '400px'})"
    views = notebook.run(f"{SET_UP}ipywidgets.VBox([{narrow}, player])").locator("canvas")
    screen.still(views.last, 0)
    box = views.first.bounding_box()
    assert 390 < box["width"] <= 400
    assert box["height"] == pytest.approx(box["width"] * 9 / 16, abs=1)
    views.first.press("End")
    for view in views.all():
        assert np.array_equal(screen.still(view, 39), picture(39))


@pytest.mark.parametrize(
    ("value", "pictures", "tables"),
    [("history", 0, 1), ("scene", 1, 0), ("scene.grid()", 1, 0), ("scene.save('a.gif')", 0, 0)],
)
def test_a_plain_result_shows_once(notebook, value, pictures, tables):
    made = "history = kmviz.record('tiny', 2, init='random')\nscene = kmviz.explain(history)"
    output = notebook.run(f"import kmviz\nfrom matplotlib import pyplot\n{made}\n{value}")
    expect(output.locator(".jp-OutputArea-output")).to_have_count(1)
    expect(output.locator("table")).to_have_count(tables)
    expect(output.locator("img")).to_have_count(pictures)
    for image in output.locator("img").all():
        expect(image).not_to_have_js_property("naturalWidth", 0)
        assert image.bounding_box()["width"] <= output.bounding_box()["width"]
        assert image.get_attribute("src").startswith("data:image/gif") == (value == "scene")
    assert notebook.value("pyplot.get_fignums()") == []
