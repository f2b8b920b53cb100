from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import kmviz
from kmviz.player.page import write_page
from tests.player import screen
from tests.player.chromium import watched_page
from tests.player.decks import deck, picture


@pytest.fixture
def show(browser_page, tmp_path):
    def show(deck, page=browser_page, suffix="", **options):
        write_page(deck, tmp_path / "deck.html", **options)
        page.goto((tmp_path / "deck.html").as_uri() + suffix)
        return page.locator("canvas")

    yield show
    assert browser_page.errors == []
    assert browser_page.outside_requests == []


def test_every_still_is_exact_in_any_order(show, browser_page):
    canvas = show(deck(20))
    for step in np.random.default_rng(0).permutation(20):
        browser_page.get_by_role("slider").fill(str(step))
        assert np.array_equal(screen.still(canvas, step), picture(step))
        assert canvas.get_attribute("aria-label") == f"Caption {step}"


def test_keys_buttons_and_clicks_step(show, browser_page):
    canvas = show(deck())
    for key, step in [("ArrowRight", 1), ("End", 7), ("ArrowRight", 7), ("PageUp", 6), ("Home", 0)]:
        browser_page.keyboard.press(key)
        assert np.array_equal(screen.still(canvas, step), picture(step))
    canvas.click()
    browser_page.get_by_label("Step forward").click()
    screen.still(canvas, 2)
    browser_page.get_by_label("Step back").click()
    assert np.array_equal(screen.still(canvas, 1), picture(1))
    expect(browser_page.locator("#count")).to_have_text("2 / 8")


def test_a_step_forward_shows_the_exact_motion(show, browser_page):
    canvas = show(deck(motion=500))
    screen.still(canvas, 0)
    for step in (1, 2):
        browser_page.keyboard.press("ArrowRight")
        screen.wait_for(canvas, step=step, showing="motion")
        assert np.array_equal(screen.pixels(canvas), picture(step, 1 / 5))


@pytest.mark.parametrize("frames", [1, 3])
def test_play_shows_each_frame_once_and_stops_at_the_end(show, browser_page, frames):
    canvas = show(deck(4, frames=frames), loop=False)
    screen.still(canvas, 0)
    log = screen.watch(canvas)
    browser_page.keyboard.press("Space")
    assert np.array_equal(screen.still(canvas, 3), picture(3))
    expect(browser_page.get_by_label("Play", exact=True)).to_be_visible()
    kinds = ["motion"] * (frames - 1) + ["still"]
    expected = [[step, kind] for step in (1, 2, 3) for kind in kinds]
    assert [entry[:2] for entry in log()][: len(expected)] == expected


def test_a_looping_page_starts_over(show, browser_page):
    canvas = show(deck(3), suffix="#play")
    screen.wait_for(canvas, step=2)
    screen.wait_for(canvas, step=0)
    expect(browser_page.get_by_label("Pause")).to_be_visible()


def test_reduced_motion_neither_starts_nor_glides(show, browser_page):
    browser_page.emulate_media(reduced_motion="reduce")
    canvas = show(deck(3), suffix="#play", loop=False)
    screen.still(canvas, 0)
    log = screen.watch(canvas)
    browser_page.get_by_label("Play", exact=True).click()
    screen.still(canvas, 2)
    assert {showing for _, showing, *_ in log()} == {"still"}


def test_full_screen(show, browser_page):
    show(deck(2))
    browser_page.get_by_label("Full screen").click()
    browser_page.wait_for_function("() => document.fullscreenElement")
    browser_page.keyboard.press("f")
    browser_page.wait_for_function("() => !document.fullscreenElement")


def test_words_stay_text(show, browser_page):
    words = "</title></script><!--<script><b>&amp; $module \\ 身長"
    canvas = show(deck(2, title=words, caption=words))
    screen.still(canvas, 0)
    assert browser_page.title() == canvas.get_attribute("aria-label") == words
    assert browser_page.locator("b").count() == 0


def test_on_a_phone_everything_fits_and_the_caption_is_readable(show, browser):
    with watched_page(browser, viewport={"width": 320, "height": 640}, has_touch=True) as phone:
        canvas = show(deck(), phone)
        canvas.tap()
        screen.still(canvas, 1)
        for part in phone.locator("canvas, nav > *, #caption").all():
            expect(part).to_be_in_viewport(ratio=1)


def test_in_a_sandboxed_iframe_it_fits_without_scrolling(browser_page, tmp_path):
    write_page(deck(), tmp_path / "deck.html")
    (tmp_path / "talk.html").write_text(
        '<iframe src="deck.html" width="700" height="300" sandbox="allow-scripts"></iframe>'
    )
    browser_page.goto((tmp_path / "talk.html").as_uri())
    frame = browser_page.frame_locator("iframe")
    frame.get_by_label("Step forward").click()
    browser_page.keyboard.press("ArrowRight")
    expect(frame.locator("canvas")).to_have_attribute("aria-label", "Caption 2")
    expect(frame.locator("nav")).to_be_in_viewport(ratio=1)
    expect(frame.get_by_label("Full screen")).to_be_hidden()


def test_scrubbing_a_long_deck_keeps_few_pictures_decoded(show, browser_page):
    browser_page.add_init_script(
        """window.bitmaps = [];
        const make = createImageBitmap;
        window.createImageBitmap = async (...options) => {
          const bitmap = await make(...options);
          bitmaps.push(bitmap);
          return bitmap;
        };"""
    )
    canvas = show(deck(600, frames=1))
    browser_page.get_by_role("slider").evaluate(
        """async slider => {
          for (let step = 5; step < 600; step += 6) {
            slider.value = step;
            slider.dispatchEvent(new Event("input"));
            await new Promise(requestAnimationFrame);
          }
        }"""
    )
    assert np.array_equal(screen.still(canvas, 599), picture(599))
    assert browser_page.evaluate("() => bitmaps.length") > 50
    assert browser_page.evaluate("() => bitmaps.filter(bitmap => bitmap.width).length") <= 8


@pytest.mark.parametrize("options", [{}, {"scale": "standard", "init": "random"}])
def test_penguins_is_under_one_and_a_half_megabytes(tmp_path, options):
    page = kmviz.explain(kmviz.record("penguins", 3, **options)).save(tmp_path / "penguins.html")
    assert page.stat().st_size < 1_500_000


def test_a_failure_leaves_the_old_file(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    broken = deck()
    broken.slides[3] = replace(broken.slides[3], still=interrupt)
    (tmp_path / "deck.html").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_page(broken, tmp_path / "deck.html")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
