"""The command's flags. This loads no numerical library, so that `--help` is instant."""

import argparse
import json
import re
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from kmviz.draw.style import Style
from kmviz.errors import KmvizError

READING = {
    "sep": "the separator: , ; tab | or space",
    "decimal": "the decimal mark: . or ,",
    "encoding": "the text encoding, such as utf-8 or cp1252",
    "sheet": "the sheet of a workbook, by name or number",
    "header": "the row that holds the names, counted from 1, or none",
}
_EXAMPLES = """examples:
  kmviz explain penguins -k 3 --scale standard --init random -o kmeans.gif
  kmviz explain table.csv -k 3 -c height -c weight --grid -o steps.png
  kmviz compare-scaling penguins -k 3 -o scaling.mp4
  kmviz choose-k iris -o k.pptx

Run `kmviz COMMAND --help` for a command's options."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise KmvizError(f"{message[0].upper()}{message[1:]}; see `{self.prog} --help`.")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"kmviz {version('kmviz-explainer')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    """Flags that are not given stay out of the result, so Python's defaults are the only ones."""
    parser = _Parser(
        prog="kmviz",
        description="Show how k-means works, as animations, frame grids and slides.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, meaning: str) -> argparse.ArgumentParser:
        description = f"{meaning[0].upper()}{meaning[1:]}."
        return commands.add_parser(
            name, help=meaning, description=description, argument_default=argparse.SUPPRESS
        )

    def lesson(name: str, meaning: str, *fitting: str) -> argparse.ArgumentParser:
        own = command(name, meaning)
        _add_data(own)
        _add_fitting(own, fitting)
        _add_output(own)
        _add_style(own)
        return own

    single = ("k", "scale", "init", "seed", "n_init", "max_iter")
    explain = lesson("explain", "one run, step by step", *single)
    explain.add_argument("--distances", action="store_true", help="open with what distance means")
    lesson("compare-scaling", "raw features beside scaled ones", *single)
    starts = lesson("compare-starts", "several starts side by side", "k", "scale", "max_iter")
    starts.add_argument("--seeds", type=numbers, help="such as 0,1,2 or 0-3")
    starts.add_argument(
        "--init", action="append", help="random, k-means++ or farthest; repeat to compare rules"
    )
    sweep = lesson("choose-k", "the elbow and the silhouette over a range of k", *single[1:])
    sweep.add_argument("-k", "--ks", dest="ks", type=numbers, help="such as 2-8 (default: 1-10)")
    sweep.add_argument("--silhouettes", action="store_true", help="plot each point's silhouette")
    lesson("features", "each feature's distribution, and the pairs")

    fit = command("fit", "print the steps of a run")
    _add_data(fit)
    _add_fitting(fit, single)
    form = fit.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON")
    form.add_argument("--distances", action="store_true", help="print each point's distances")
    command("datasets", "list the built-in data sets")
    gallery = command("gallery", "build a folder of scripts into a site")
    gallery.add_argument("folder", metavar="FOLDER", help="scripts that each define a `scene`")
    gallery.add_argument("-o", "--output", dest="out", required=True, help="the site's folder")
    gallery.add_argument("--force", action="store_true", help="rebuild unchanged entries too")
    gallery.add_argument("--jobs", type=int, help="entries built at once (default: one a core)")
    return parser


def _add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a table's file, - or a built-in data set")
    add = parser.add_argument_group("data").add_argument
    add(
        "-c",
        "--column",
        dest="columns",
        action="append",
        metavar="NAME",
        help="a feature; repeatable",
    )
    add("--truth", metavar="NAME", help="the column of known classes")
    for name, meaning in READING.items():
        add(f"--{name}", help=meaning)
    add("--missing", action="append", metavar="MARK", help="a missing value, or none; repeatable")


def _add_fitting(parser: argparse.ArgumentParser, names: tuple[str, ...]) -> None:
    flags: dict[str, tuple[Any, str]] = {
        "k": (int, "the number of clusters (a built-in data set has its own)"),
        "scale": (str, "none, standard or minmax"),
        "init": (start, 'k-means++, random, farthest, or centers such as "2,10; 5,8"'),
        "seed": (int, "for the random start (default: 0)"),
        "n_init": (_count_or_word, "starts to try, or auto"),
        "max_iter": (int, "the limit on iterations (default: 300)"),
    }
    group = parser.add_argument_group("k-means")
    for name in names:
        kind, meaning = flags[name]
        group.add_argument("-k" if name == "k" else _flag(name), type=kind, help=meaning)


def _add_output(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    formats = ".gif, .mp4, .pdf, .pptx, .html or frames/{}.png; repeatable"
    add("-o", "--output", action="append", required=True, metavar="FILE", help=formats)
    add("--grid", action="store_true", help="make each .png, .svg or .pdf one sheet of beats")
    add("--ncols", type=int, help="columns of the grid")
    add("--beats", type=beats, help="all, or positions such as 0,1,5-8,-1")
    add("--fps", type=float, help="frames a second (default: 25)")
    add("--duration", type=float, metavar="SECONDS", help="the animation's length")
    add("--loop", action=argparse.BooleanOptionalAction, help="play again at the end (default)")


def _add_style(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("style").add_argument
    written: dict[str, dict[str, Any]] = {
        "text_scale": {"type": float},
        "palette": {"type": _colors, "metavar": "COLOUR,COLOUR"},
        "captions": {"type": _captions, "metavar": "FILE.json"},
        "view": {"action": "append"},
    }
    for option in fields(Style):
        switch = {"action": argparse.BooleanOptionalAction} if option.type is bool else {}
        add(_flag(option.name), help=option.metadata["help"], **written.get(option.name, switch))


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def numbers(text: str) -> list[int]:
    """Whole numbers and ranges, such as "0,2-4,-1"."""
    found: list[int] = []
    for part in text.replace(",", " ").split():
        written = re.fullmatch(r"(-?\d{1,18})|(\d{1,4})(?:-|\.\.|:)(\d{1,4})", part)
        if not written:
            raise argparse.ArgumentTypeError(f"{text!r} is not a list such as 1,2,5 or 1-8")
        found += [int(part)] if written[1] else range(int(written[2]), int(written[3]) + 1)
    return found


def beats(text: str) -> str | list[int]:
    return text if text == "all" else numbers(text)


def start(text: str) -> str | list[list[float]]:
    """A rule's name, or centers with semicolons between them."""
    try:
        return [
            [float(value) for value in center.split(",")] for center in text.strip("; ").split(";")
        ]
    except ValueError:
        return text


def _count_or_word(text: str) -> int | str:
    return int(text) if text.lstrip("-").isdecimal() else text


def _colors(text: str) -> str | list[str]:
    return [color.strip() for color in text.split(",") if color.strip()] if "," in text else text


def _captions(path: str) -> Any:
    if path == "none":
        return False
    try:
        captions = json.loads(Path(path).read_bytes())
    except (OSError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"cannot read {path!r} as JSON ({error})") from error
    if isinstance(captions, dict):
        return {_count_or_word(key): words for key, words in captions.items()}
    return captions
