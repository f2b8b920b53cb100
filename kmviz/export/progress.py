"""A progress bar that appears only on a terminal, and only once the work has proved long."""

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 1.0


def progress(items: Iterable[Item], total: int, label: str, unit: str = "frame") -> Iterator[Item]:
    """Yield `items`, counting them on standard error."""
    remaining = iter(items)
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    started = monotonic()
    for done, item in enumerate(remaining, start=1):
        yield item
        if on_terminal and done < total and monotonic() - started >= _QUIET_SECONDS:
            from tqdm import tqdm

            yield from tqdm(remaining, label, total, leave=False, unit=unit, initial=done)
