"""The options of `Scene.style`, declared once. The command makes its flags from these fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from typing import Any

from kmviz.draw.theme import THEMES, palette_colors
from kmviz.errors import KmvizError, one_of, real_number, whole_number
from kmviz.limits import MAX_SIDE_PIXELS

SIZES = {"16:9": (1280, 720), "4:3": (1024, 768), "square": (900, 900), "portrait": (720, 1280)}
_SMALLEST_SIDE = 160


def _option(default: Any, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass(frozen=True, eq=False)
class Style:
    size: tuple[int, int] = _option((1280, 720), f"WIDTHxHEIGHT in pixels, or {', '.join(SIZES)}")
    theme: str = _option("light", " or ".join(THEMES))
    palette: tuple[str, ...] | None = _option(None, "cluster colours, or a matplotlib colormap")
    title: str | None = _option(None, "one title in place of each beat's own")
    xlabel: str | None = _option(None, "name of the horizontal axis")
    ylabel: str | None = _option(None, "name of the vertical axis")
    text_scale: float = _option(1.0, "size of all text, from 0.5 to 2")
    captions: Any = _option(None, "your own words, by beat number, kind of beat or label")
    view: Any = _option("pca", "for over two features: pca, pairs or two columns")
    cells: bool = _option(True, "shade the area nearest to each center")
    trails: bool = _option(True, "show where each center has been")
    rings: bool = _option(True, "ring the points that switch cluster")
    spokes: bool = _option(False, "join each point to its center")
    sidebar: bool = _option(True, "show the side panel")

    def updated(self, **options: Any) -> "Style":
        """A copy with these options checked and set."""
        names = [option.name for option in fields(self)]
        for name in options.keys() - names:
            guess = get_close_matches(name, names, n=1)
            remedy = f"Did you mean {guess[0]!r}?" if guess else f"Use {', '.join(names)}."
            raise KmvizError(f"There is no style option {name!r}. {remedy}")
        return replace(self, **{name: _checked(name, value) for name, value in options.items()})


def _checked(name: str, value: Any) -> Any:
    match name:
        case "size":
            return _size(value)
        case "theme":
            return one_of(name, value, THEMES)
        case "palette":
            return None if value is None else palette_colors(value)
        case "title" | "xlabel" | "ylabel":
            return None if value is None else str(value)
        case "text_scale":
            return real_number(name, value, least=0.5, most=2)
        case "captions":
            return _captions(value)
        case "view":
            if isinstance(value, str) and value in ("pca", "pairs"):
                return value
            if isinstance(value, list | tuple) and len(value) == 2:
                return tuple(value)
            raise KmvizError(f"view must be 'pca', 'pairs' or two columns, not {value!r}.")
    if value not in (True, False):
        raise KmvizError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def _size(value: Any) -> tuple[int, int]:
    if isinstance(value, str):
        written = re.fullmatch(r"\s*(\d+)\s*[x×,]\s*(\d+)\s*", value.lower())
        value = (int(written[1]), int(written[2])) if written else SIZES.get(value, value)
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise KmvizError(
            f"size must be a width and a height in pixels, such as 1920x1080, "
            f"or one of {', '.join(SIZES)}, not {value!r}."
        )
    width, height = (
        whole_number("Each side of size", side, least=_SMALLEST_SIDE, most=MAX_SIDE_PIXELS)
        for side in value
    )
    return width, height


def _captions(value: Any) -> Any:
    """None, False, a dict of wordings, or a tuple with a wording for each beat."""
    if value is None or isinstance(value, bool):
        return False if value is False else None
    if isinstance(value, Mapping) and all(isinstance(key, int | str) for key in value):
        return {key: _wording(words) for key, words in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return tuple(map(_wording, value))
    raise KmvizError(
        "captions must be a list with one for each beat, a dict by beat number, kind or label, "
        f"or False, not {value!r}."
    )


def _wording(words: Any) -> str | tuple[str, ...]:
    if isinstance(words, str):
        return words
    if isinstance(words, list | tuple) and [type(text) for text in words] == [str, str]:
        return tuple(words)
    raise KmvizError(f"Each of captions must be text, or a title and a caption, not {words!r}.")
