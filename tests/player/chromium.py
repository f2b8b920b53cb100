"""A Chromium that stays on this machine, for the tests and the benchmark."""

import re
import shutil
from contextlib import contextmanager

OUTSIDE = re.compile(r"^(?!file:|data:|blob:|(http|ws)s?://(127\.0\.0\.1|localhost|\[::1\])[:/])")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


def find_chromium():
    """The browser's path, or None."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launched():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def watched_page(browser, **options):
    """A page that lists its `errors`, and the `outside_requests` that it was refused."""
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options})
    page = context.new_page()
    page.errors, page.outside_requests = [], []

    def refuse(route):
        page.outside_requests.append(route.request.url)
        route.abort()

    context.route(OUTSIDE, refuse)
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
    try:
        yield page
    finally:
        context.close()
