"""Build gallery/ into site/, and refresh the pictures that the README and the docs link to."""

import argparse
import re
import shutil
import sys
from pathlib import Path

from kmviz import KmvizError
from kmviz.gallery.build import build_gallery
from kmviz.gallery.entry import PREVIEW

ROOT = Path(__file__).resolve().parents[1]
SITE = ROOT / "site"
PICTURES = ROOT / "docs" / "pictures"
MOST_BYTES = 4_000_000  # the pictures are committed, so they must stay small


def source_of(name: str) -> Path:
    """`<entry>.gif` is the animation, `<entry>.png` the preview and `<entry>-grid.png` the grid."""
    entry = Path(name).stem.removesuffix("-grid")
    return SITE / entry / (PREVIEW if name == f"{entry}.png" else entry + Path(name).suffix)


def refresh_pictures() -> list[str]:
    """Copy each linked picture from the site, and return the problems."""
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    links = {
        match: page
        for page in pages
        for match in re.findall(r"pictures/([\w-]+\.(?:gif|png))", page.read_text(encoding="utf-8"))
    }
    problems, total = [], 0
    PICTURES.mkdir(exist_ok=True)
    for name, page in links.items():
        built = source_of(name)
        if built.exists():
            shutil.copyfile(built, PICTURES / name)
            total += built.stat().st_size
        else:
            problems.append(f"{page.name} links to pictures/{name}, which no entry makes.")
    if total >= MOST_BYTES:
        problems.append(
            f"The linked pictures take {total:,} bytes; keep them under {MOST_BYTES:,}."
        )
    return problems


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--force", action="store_true", help="run unchanged scripts too")
    try:
        failures = build_gallery(ROOT / "gallery", SITE, force=parser.parse_args().force)
    except KmvizError as error:
        return str(error)
    print(SITE / "index.html")
    return "\n".join(failures or refresh_pictures()) or None


if __name__ == "__main__":
    sys.exit(main())
