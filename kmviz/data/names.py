"""Column names: making them distinct, finding the one a user means, and listing them."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from numbers import Integral

from kmviz.errors import KmvizError


def unique_names(labels: Iterable[object]) -> list[str]:
    """Return labels as distinct strings. A blank one is named by its position, as `x3`."""
    names: dict[str, None] = {}
    copies: dict[str, int] = {}
    for position, label in enumerate(labels):
        parts = label if isinstance(label, tuple) else (label,)
        name = base = " ".join(map(str, parts)).strip() or f"x{position}"
        while name in names:
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        names[name] = None
    return list(names)


def listed(items: Sequence[str], most: int = 8) -> str:
    """Join the first few items, and count the rest."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, _folded(name))) or name


def match_column(name_or_position: object, columns: Iterable[object]) -> int:
    """Return the position of a column, given by position or by name in any case or punctuation."""
    names = [str(column) for column in columns]
    if isinstance(name_or_position, Integral) and not isinstance(name_or_position, bool):
        return _match_position(int(name_or_position), names)
    wanted = unique_names([name_or_position])[0] if name_or_position != "" else ""
    for key in (str, _folded, _letters):
        target = key(wanted)
        found = [position for position, name in enumerate(names) if key(name) == target]
        if len(found) == 1:
            return found[0]
        if found:
            rivals = listed([repr(names[position]) for position in found])
            raise KmvizError(f"{wanted!r} matches the columns {rivals}; give the exact name.")

    keys = {_letters(name): name for name in names}
    near = [key for key in keys if target and target in key] or get_close_matches(target, keys)
    if near:
        remedy = f"did you mean {' or '.join(repr(keys[key]) for key in near[:3])}?"
    else:
        remedy = f"choose from {listed([repr(name) for name in names], 20)}."
    if "," in wanted and all(_letters(part) in keys for part in wanted.split(",")):
        remedy = "give each name on its own (-c A -c B, or a list in Python)."
    raise KmvizError(f"There is no column {wanted!r}; {remedy}")


def _match_position(number: int, names: list[str]) -> int:
    in_range = -len(names) <= number < len(names)
    if str(number) in names:
        position = names.index(str(number))
        if in_range and position != number:
            raise KmvizError(
                f"{number} is both a column's name and the position of {names[number]!r}; "
                f"give the name as a string, such as '{number}'."
            )
        return position
    if not in_range:
        raise KmvizError(
            f"There is no column {number}; give a name, or a position from 0 to {len(names) - 1}."
        )
    return number % len(names)
