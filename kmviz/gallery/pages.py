"""The site: an index of previews and a page for each entry. Every link is relative."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.util import decode_source
from pathlib import Path
from urllib.parse import quote

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from kmviz.gallery.entry import PAGE, PLAYER, PREVIEW, Entry

STYLE = "style.css"

_PLAY_ON_HOVER = """<script>
if (!matchMedia("(prefers-reduced-motion: reduce)").matches)
  for (const card of document.querySelectorAll(".card")) {
    const video = card.querySelector("video");
    card.onpointerenter = (event) => event.pointerType === "mouse" && video.play().catch(() => {});
    card.onpointerleave = () => { video.pause(); video.className = ""; };
    video.onplaying = () => { video.className = "playing"; };
  }
</script>"""


def site_pages(
    entries: Sequence[Entry], title: str, introduction: str, root: Path
) -> Iterator[tuple[str, str]]:
    """The name and text of each page, for entries whose files are under `root`."""
    title = title or "k-means gallery"
    yield STYLE, Path(__file__).with_name(STYLE).read_text(encoding="utf-8")
    yield PAGE, _index(entries, title, introduction)
    for position, entry in enumerate(entries):
        yield f"{entry.name}/{PAGE}", _entry_page(entries, position, title, root / entry.name)


def _index(entries: Sequence[Entry], title: str, introduction: str) -> str:
    cards = "\n".join(_card(entry, number) for number, entry in enumerate(entries, start=1))
    body = f"""<header class="masthead"><h1>{escape(title)}</h1>{_paragraphs(introduction)}</header>
<main class="cards">
{cards}
</main>
{_PLAY_ON_HOVER}"""
    return _document(title, STYLE, body)


def _card(entry: Entry, number: int) -> str:
    name = quote(entry.name)
    return f"""<a class="card" href="{name}/{PAGE}">
<div class="preview"><img src="{name}/{PREVIEW}" alt="" loading="lazy">
<video src="{name}/{name}.mp4" preload="none" muted loop playsinline aria-hidden="true"></video>
</div>
<h2><span class="number">{number}</span> {escape(entry.title)}</h2>
{_paragraphs(entry.caption, most=1)}
</a>"""


def _entry_page(entries: Sequence[Entry], position: int, site_title: str, folder: Path) -> str:
    entry = entries[position]
    name, title = quote(entry.name), escape(entry.title)
    downloads = {
        "GIF": f"{entry.name}.gif",
        "MP4": f"{entry.name}.mp4",
        "Grid": f"{entry.name}.png",
        "Player": PLAYER,
        "Script": f"{entry.name}.py",
    }
    buttons = "\n".join(
        f'<a href="{quote(file)}" download>{label} <small>{_size(folder / file)}</small></a>'
        for label, file in downloads.items()
    )
    neighbours = "\n".join(
        f'<a rel="{rel}" href="../{quote(entries[other].name)}/{PAGE}">'
        f"<small>{label}</small>{escape(entries[other].title)}</a>"
        for rel, label, other in (
            ("prev", "Previous", position - 1),
            ("next", "Next", position + 1),
        )
        if 0 <= other < len(entries)
    )
    source = decode_source((folder / downloads["Script"]).read_bytes())
    body = f"""<nav class="top"><a href="../{PAGE}">← {escape(site_title)}</a>
<span>{position + 1} of {len(entries)}</span></nav>
<main class="entry">
<header><h1>{title}</h1>{_paragraphs(entry.caption)}</header>
<div class="player" style="--shape: {entry.size[0] / entry.size[1]:.4f}">
<iframe src="{PLAYER}" title="{title}" allow="fullscreen"></iframe></div>
<nav class="downloads" aria-label="Downloads">
{buttons}
</nav>
<h2>The script</h2>
{highlight(source, PythonLexer(), HtmlFormatter(cssclass="source"))}
<h2>On one sheet</h2>
<a href="{name}.png"><img class="sheet" src="{name}.png" alt="{title}, as a grid of steps"></a>
</main>
<nav class="neighbours" aria-label="Other entries">
{neighbours}
</nav>"""
    return _document(f"{entry.title} · {site_title}", f"../{STYLE}", body)


def _document(title: str, stylesheet: str, body: str) -> str:
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{stylesheet}">
</head>
<body>
{body}
</body>
</html>
"""


def _paragraphs(text: str, most: int | None = None) -> str:
    return "".join(f"<p>{escape(part)}</p>" for part in re.split(r"\n\s*\n", text)[:most] if part)


def _size(path: Path) -> str:
    size = path.stat().st_size
    return f"{size / 1e6:.1f} MB" if size >= 999_500 else f"{max(1, round(size / 1e3))} kB"
