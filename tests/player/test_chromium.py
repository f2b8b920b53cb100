import pytest

from tests.player.chromium import OUTSIDE


def test_the_page_lists_its_errors(browser_page):
    browser_page.set_content('<script>console.error("said"); throw new Error("thrown")</script>')
    assert browser_page.errors == ["said", "thrown"]


@pytest.mark.parametrize(
    ("url", "outside"),
    [
        ("https://example.invalid/a.js", True),
        ("http://localhost.invalid/", True),
        ("http://127.0.0.1:8888/lab", False),
        ("file:///a.html", False),
    ],
)
def test_what_counts_as_outside(url, outside):
    assert bool(OUTSIDE.search(url)) == outside
