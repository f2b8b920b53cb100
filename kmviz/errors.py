"""How kmviz speaks up: one error for bad input, and notes on standard error."""

import logging
from collections.abc import Iterable
from numbers import Integral, Real


class KmvizError(ValueError):
    """Bad input. The message is one line that gives the cause and the remedy."""


def note(message: str) -> None:
    """Tell the user what was decided for them. Silence it through the "kmviz" logger."""
    logging.getLogger("kmviz").warning("%s", message)


def whole_number(name: str, value: object, *, least: int, most: int | None = None) -> int:
    """Return `value` as an int, or raise if it is not a whole number in the range."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    span = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
    raise KmvizError(f"{name} must be a whole number {span}, not {value!r}.")


def real_number(name: str, value: object, *, least: float, most: float) -> float:
    """Return `value` as a float, or raise if it is not a number in the range."""
    if isinstance(value, Real) and not isinstance(value, bool) and least <= float(value) <= most:
        return float(value)
    raise KmvizError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}.")


def one_of(name: str, value: object, choices: Iterable[str]) -> str:
    """Return `value`, or raise if it is not among the choices."""
    choices = tuple(choices)
    if isinstance(value, str) and value in choices:
        return value
    raise KmvizError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
