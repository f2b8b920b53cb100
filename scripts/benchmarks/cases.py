"""The scenes that are measured: every lesson, from small to large, with few to many clusters."""

from collections.abc import Callable
from timeit import repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import kmviz


def mixture(rows: int, groups: int, features: int = 2) -> pd.DataFrame:
    """Overlapping round groups, on axes of unlike widths."""
    rng = np.random.default_rng(rows + groups)
    group = rng.integers(groups, size=rows)
    places = rng.uniform(0, 3.5 * groups**0.5, (groups, features))
    values = (places[group] + rng.normal(size=(rows, features))) * np.linspace(2, 1, features)
    return pd.DataFrame(values, columns=[f"x{j}" for j in range(features)])


class Case(NamedTuple):
    command: str
    rows: int
    k: int
    features: int = 2

    def __str__(self) -> str:
        data = "penguins" if self.rows == 342 else f"{self.rows:,} × {self.features}"
        k = {"features": "", "choose-k": f", k = 1…{self.k}"}.get(self.command, f", k = {self.k}")
        return f"{self.command}, {data}{k}"

    def data(self) -> Any:
        return "penguins" if self.rows == 342 else mixture(self.rows, self.k, self.features)

    def scene(self, data: Any) -> kmviz.Scene:
        lessons: dict[str, Callable[[], kmviz.Scene]] = {
            "explain": lambda: kmviz.explain(
                kmviz.record(data, self.k, scale="standard", init="random")
            ),
            "compare-scaling": lambda: kmviz.compare_scaling(data, self.k),
            "compare-starts": lambda: kmviz.compare_starts(data, self.k),
            "choose-k": lambda: kmviz.choose_k(data, range(1, self.k + 1)),
            "features": lambda: kmviz.features(data),
        }
        return lessons[self.command]()

    def flags(self) -> list[str]:
        k = {"features": [], "choose-k": ["-k", f"1-{self.k}"]}.get(
            self.command, ["-k", str(self.k)]
        )
        return k + ["--scale", "standard", "--init", "random"] * (self.command == "explain")


CASES = [
    Case("explain", 342, 3),
    Case("explain", 342, 20),
    Case("explain", 20_000, 8),
    Case("explain", 20_000, 5, features=6),
    Case("explain", 1_000_000, 3),
    Case("explain", 1_000_000, 20),
    Case("compare-scaling", 342, 3),
    Case("compare-scaling", 20_000, 8),
    Case("compare-scaling", 1_000_000, 3),
    Case("compare-starts", 342, 3),
    Case("compare-starts", 20_000, 8),
    Case("compare-starts", 1_000_000, 3),
    Case("choose-k", 342, 10),
    Case("choose-k", 20_000, 10),
    Case("choose-k", 1_000_000, 10),
    Case("features", 342, 3),
    Case("features", 20_000, 3, features=4),
    Case("features", 1_000_000, 3),
]


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The shortest of a few runs."""
    return min(repeat(work, number=1, repeat=repeats))
