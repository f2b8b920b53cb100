"""The project's gallery: two cores against one, and an unchanged rebuild against a full one."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

GALLERY = Path(__file__).resolve().parents[2] / "gallery"

# A build in a new Python, so that start-up counts. Its workers and ffmpeg inherit the pinning.
_BUILD = """
import os, sys
folder, out, cores = sys.argv[1], sys.argv[2], int(sys.argv[3])
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
from kmviz.gallery.build import build_gallery
sys.exit("\\n".join(build_gallery(folder, out, jobs=cores)) or None)
"""


def measure() -> Iterator[tuple[str, str, float, float, str]]:
    """Yield (work, peer, our seconds, the peer's seconds, remark)."""
    with TemporaryDirectory() as scratch:
        one = _build(Path(scratch, "one"), cores=1)
        two = _build(Path(scratch, "two"), cores=2)
        again = _build(Path(scratch, "two"), cores=2)
        entries = len(list(Path(scratch, "two").glob("*/index.html")))
    how = (
        "pinned to the cores" if hasattr(os, "sched_setaffinity") else "a job for each, not pinned"
    )
    yield f"Gallery of {entries} entries, two cores", "one core", two, one, how
    yield "The same, nothing changed", "a full build", again, two, f"{again / two:.1%} of it"


def _build(out: Path, cores: int) -> float:
    started = time.perf_counter()
    build = subprocess.run(
        [sys.executable, "-c", _BUILD, GALLERY, out, str(cores)], capture_output=True, text=True
    )
    if build.returncode:
        raise RuntimeError(build.stderr)
    return time.perf_counter() - started
