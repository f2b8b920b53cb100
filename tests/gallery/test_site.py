"""The project's own gallery, built whole and opened in a browser."""

from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from kmviz.gallery.build import build_gallery

GALLERY = Path(__file__).parents[2] / "gallery"
LINKS = "[...document.querySelectorAll('[href], [src]')].map(each => each.href || each.src)"
PICTURES = """Promise.all([...document.images].map(image => {
    image.loading = "eager";
    return image.decode();
}))"""


def test_every_page_opens_whole_and_offline_on_a_phone_and_a_desktop(browser_page, tmp_path):
    assert build_gallery(GALLERY, tmp_path) == []
    page, index = browser_page, (tmp_path / "index.html").as_uri()
    page.goto(index)
    entries = page.locator(".card").evaluate_all("cards => cards.map(card => card.href)")
    assert len(entries) == len(list(GALLERY.glob("[0-9]*.py"))) >= 14
    page.locator(".card").first.hover()
    page.wait_for_selector("video.playing")

    for url in [index, *entries]:
        page.goto(url)
        page.evaluate(PICTURES)
        for link in map(urlsplit, page.evaluate(LINKS)):
            assert link.scheme == "data" or Path(url2pathname(link.path)).is_file(), link
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, url
        if url != index:
            page.frame_locator("iframe").locator("#count", has_text="/").wait_for()
    assert page.errors == page.outside_requests == []
