"""Shows how k-means works: record a run, tell it as a scene, save the scene in any format."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kmviz.errors import KmvizError

if TYPE_CHECKING:
    from kmviz.data import datasets
    from kmviz.data.tables import read_table
    from kmviz.explorer.widget import explore
    from kmviz.kmeans.history import History, Step
    from kmviz.kmeans.recording import record
    from kmviz.lessons import (
        choose_k,
        compare,
        compare_scaling,
        compare_starts,
        explain,
        features,
        plot,
    )
    from kmviz.scene import Scene

__all__ = [
    "History",
    "KmvizError",
    "Scene",
    "Step",
    "choose_k",
    "compare",
    "compare_scaling",
    "compare_starts",
    "datasets",
    "explain",
    "explore",
    "features",
    "plot",
    "read_table",
    "record",
]

# Names load on first use, so that `import kmviz` waits for neither pandas nor matplotlib.
_HOMES = {
    "History": "kmeans.history",
    "Scene": "scene",
    "Step": "kmeans.history",
    "explore": "explorer.widget",
    "read_table": "data.tables",
    "record": "kmeans.recording",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'kmviz' has no attribute {name!r}")
    if name == "datasets":
        return import_module("kmviz.data.datasets")
    return getattr(import_module(f"kmviz.{_HOMES.get(name, 'lessons')}"), name)


def __dir__() -> list[str]:
    return __all__
