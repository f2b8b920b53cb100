"""A built entry: what the site says about it, and what it was made from."""

from dataclasses import dataclass

from kmviz.gallery.inputs import Fingerprints

PAGE = "index.html"
REPORT = "report.json"  # from the process that ran the script; not kept
PLAYER = "player.html"
PREVIEW = "index_preview.png"  # no entry's name has an underscore


@dataclass(frozen=True)
class Entry:
    """Its files are in a folder of its name."""

    name: str
    script: str
    title: str
    caption: str
    size: tuple[int, int]
    inputs: Fingerprints
    kmviz: str  # the fingerprint of the kmviz that built it


def media_files(name: str) -> list[str]:
    """What running an entry's script leaves in its folder: all but the page."""
    return [PLAYER, PREVIEW, *(name + suffix for suffix in (".gif", ".mp4", ".png", ".py"))]
