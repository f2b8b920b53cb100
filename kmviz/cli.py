"""The `kmviz` command."""

import json
import os
import signal
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import kmviz
from kmviz.arguments import READING, build_parser
from kmviz.data.datasets import CATALOG
from kmviz.draw.style import Style
from kmviz.errors import KmvizError, note, whole_number
from kmviz.export import formats
from kmviz.limits import MAX_DRAWN_K, MAX_K
from kmviz.story.words import spans

Options = dict[str, Any]


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    # Being told to stop cleans up as Ctrl-C does.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options = vars(parser.parse_args(argv))
        options.pop("version")
        match command := options.pop("command"):
            case None:
                parser.print_help()
            case "datasets":
                _list_datasets()
            case "gallery":
                return _gallery(options)
            case "fit":
                _fit(options)
            case _:
                _lesson(command.replace("-", "_"), options)
        sys.stdout.flush()
    except KmvizError as error:
        print(f"kmviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("kmviz: Interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 0


def _list_datasets() -> None:
    width = max(map(len, CATALOG))
    for name, dataset in CATALOG.items():
        print(f"{name:{width}}  k = {dataset.k}  {dataset.teaches}")
    print()
    for name, dataset in CATALOG.items():
        if "kmviz" not in dataset.credit:
            print(f"{name}: {dataset.credit}")


def _gallery(options: Options) -> int:
    from kmviz.gallery.build import build_gallery

    failures = build_gallery(**options)
    for failure in failures:
        print(f"kmviz: {failure}", file=sys.stderr)
    return 1 if failures else 0


def _fit(options: Options) -> None:
    from kmviz.data.selection import select_features
    from kmviz.story import report

    as_json, distances = options.pop("json", False), options.pop("distances", False)
    _settle_k(options)
    _check_fitting(options, MAX_K)
    table = select_features(_data(options), **_take(options, ("columns", "truth")))
    if distances:
        report.check_by_hand(len(table.values))
    history = kmviz.record(table, **options)
    if as_json:
        print(json.dumps(report.as_json(history)))
    else:
        print("\n".join(report.as_text(history, distances)))


def _lesson(name: str, options: Options) -> None:
    style = _take(options, [option.name for option in fields(Style)])
    if len(style.get("view", ())) == 1:
        (style["view"],) = style["view"]
    Style().updated(**style)
    playing = _take(options, ("fps", "duration", "loop"))
    formats.check_timing(playing.get("fps", 1), playing.get("duration"))
    beats, ncols = options.pop("beats", None), options.pop("ncols", None)
    if ncols is not None:
        whole_number("--ncols", ncols, least=1)
    if name not in ("choose_k", "features"):
        _settle_k(options)
    outputs = _outputs(options.pop("output"), options.pop("grid", False), options["data"])
    _check_fitting(options, MAX_DRAWN_K)

    data = _data(options)
    if name == "explain":
        opening = _take(options, ("distances",))
        scene = kmviz.explain(kmviz.record(data, **options), **opening)
    else:
        scene = getattr(kmviz, name)(data, **options)
    scene = scene.style(**style)
    grid = scene.grid(beats, ncols=ncols) if any(outputs.values()) else None
    for path, is_grid in outputs.items():
        written = grid.save(path) if grid and is_grid else scene.save(path, beats=beats, **playing)
        which = f", with beats {spans(grid.beats)}" if grid and is_grid else ""
        note(f"Wrote {written}{which}")


def _outputs(paths: list[str], grid: bool, source: str) -> dict[str, bool]:
    """Each output, checked, and whether it takes the grid."""
    sheets = {
        path: Path(path).suffix.lower() in formats.SHEETS and "{}" not in path for path in paths
    }
    outputs = {path: grid and (sheet or not any(sheets.values())) for path, sheet in sheets.items()}
    for path, is_grid in outputs.items():
        (formats.check_grid_path if is_grid else formats.check_scene_path)(path, [source])
    return outputs


def _settle_k(options: Options) -> None:
    if "k" in options:
        return
    from kmviz.data.selection import is_built_in

    start = options.get("init")
    if isinstance(start, list) and isinstance(start[0], list):
        options["k"] = len(start)
    elif is_built_in(options["data"]):
        options["k"] = CATALOG[options["data"]].k
    else:
        raise KmvizError("Give the number of clusters with -k, or find one with `kmviz choose-k`.")


def _check_fitting(options: Options, most_k: int) -> None:
    """Refuse a bad number now, not after a large table has been read."""
    for name, least, most in ("k", 1, most_k), ("seed", 0, None), ("max_iter", 1, None):
        if name in options:
            whole_number(name, options[name], least=least, most=most)


def _data(options: Options) -> Any:
    data, reading = options.pop("data"), _take(options, [*READING, "missing"])
    return kmviz.read_table(data, **reading) if reading else data


def _take(options: Options, names: Sequence[str]) -> Options:
    return {name: options.pop(name) for name in names if name in options}
