"""A deck as one HTML file that needs no network."""

import html
import json
from base64 import b64encode
from pathlib import Path
from string import Template

from kmviz.export.files import atomic
from kmviz.export.media import Deck
from kmviz.player.assets import SPEEDS, USUAL_SPEED, asset, es_module
from kmviz.player.reel import whole_reel


def write_page(deck: Deck, path: Path, *, loop: bool = True) -> None:
    """Write the player and its pictures. With `loop`, Play starts over after the last beat."""
    with atomic(path) as partial:
        partial.write_text(_page(deck, loop), encoding="utf-8", newline="\n")


def _page(deck: Deck, loop: bool) -> str:
    reel = whole_reel(deck)
    data = reel.pop("data")
    return Template(asset("page.html")).substitute(
        title=html.escape(deck.title),
        colors=_colors(deck),
        css=asset("page.css"),
        speeds="".join(
            f'<option value="{speed}"{" selected" * (label == USUAL_SPEED)}>{label}</option>'
            for label, speed in SPEEDS.items()
        ),
        # No caption can end its script element if it holds no "<".
        reel=json.dumps({**reel, "loop": loop}, separators=(",", ":")).replace("<", "\\u003c"),
        data=b64encode(data).decode("ascii"),
        module=es_module(),
    )


def _colors(deck: Deck) -> str:
    """CSS that continues the picture's background, with controls that stand out from it."""
    paper = deck.slides[0].still()[0, 0, :3]
    scheme, contrast, accent = (
        ("light", "#000", "#0072b2") if paper.mean() > 127 else ("dark", "#fff", "#56b4e9")
    )
    return (
        f"color-scheme: {scheme}; --paper: #{paper.tobytes().hex()}; "
        f"--contrast: {contrast}; --accent: {accent}"
    )
