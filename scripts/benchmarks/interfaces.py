"""How long a user waits: each lesson in each format, through Python, the command and a notebook."""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import kmviz
from scripts.benchmarks.cases import CASES, seconds

_FILES = ("a.gif", "a.mp4", "a.pdf", "a.pptx", "a.html", "{}.png")
_PEAK = """
import re, sys, kmviz
scene = kmviz.explain(kmviz.record("penguins", 3, scale="standard", init="random"))
scene.style(size=(1920, 1080)).save(sys.argv[1], duration=int(sys.argv[2]) / 25)
# getrusage would report the peak of the process that started this one.
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def waits() -> Iterator[list[str]]:
    """A table of seconds. The command's time includes start-up, reading a CSV and the fit."""
    yield [
        "Scene",
        "fit",
        "GIF",
        "MP4",
        "PDF",
        "PPTX",
        "HTML",
        "PNGs",
        "grid",
        "widget",
        "command to GIF",
    ]
    _compile()
    with TemporaryDirectory() as scratch:
        for case in CASES:
            source = data = case.data()
            times = [seconds(partial(case.scene, data))]
            scene = case.scene(data)
            times += [seconds(partial(scene.save, Path(scratch, name))) for name in _FILES]
            times.append(seconds(lambda scene=scene: scene.grid().save(Path(scratch, "grid.png"))))
            times.append(seconds(lambda scene=scene: scene.widget().close()))
            if not isinstance(data, str):
                source = str(Path(scratch, "data.csv"))
                data.to_csv(source, index=False, float_format="%.4f")
            command = "-m", "kmviz", case.command, source, *case.flags(), "-o", f"{scratch}/a.gif"
            times.append(seconds(partial(_python, *command)))
            yield [str(case), *(f"{time:.2f}" for time in times)]


def measure() -> Iterator[tuple[str, str, float, float, str]]:
    _compile()
    heavy = "import pandas, matplotlib.figure, matplotlib.backends.backend_agg"
    peer = seconds(partial(_python, "-c", heavy), 5)
    for work, line in (
        ("`import kmviz`", ("-c", "import kmviz")),
        ("`kmviz --help`", ("-m", "kmviz", "--help")),
    ):
        yield (
            work,
            "importing pandas and an Agg figure",
            seconds(partial(_python, *line), 5),
            peer,
            "",
        )

    with TemporaryDirectory() as scratch:
        path = Path(scratch, "million.csv")
        CASES[4].data().to_csv(path, index=False, float_format="%.4f")
        ours, peer = (seconds(partial(read, path), 5) for read in (kmviz.read_table, pd.read_csv))
        yield (
            "`read_table`, a million rows",
            "`pandas.read_csv`",
            ours,
            peer,
            f"{ours / peer:.2f} times the time",
        )


def memory() -> Iterator[list[str]]:
    yield ["1080p animation", "Peak at 300 frames, MB", "At 3,000 frames", "Growth"]
    if sys.platform != "linux":
        return
    with TemporaryDirectory() as scratch:
        for name in _FILES[:2]:
            few, many = (
                int(_python("-c", _PEAK, f"{scratch}/{name}", n)) / 1000 for n in ("300", "3000")
            )
            yield [name[2:].upper(), f"{few:.0f}", f"{many:.0f}", f"{many / few - 1:.1%}"]


def _compile() -> None:
    """Start-up is timed with bytecode, as users have it."""
    compileall.compile_dir(Path(kmviz.__file__).parent, quiet=1)


def _python(*arguments: str) -> bytes:
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True).stdout
