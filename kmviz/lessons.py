"""The public functions that return scenes."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from kmviz.data.selection import is_built_in, load_table, select_features, usable_columns
from kmviz.draw.style import Style
from kmviz.errors import KmvizError, one_of, whole_number
from kmviz.kmeans.history import History
from kmviz.kmeans.matching import aligned
from kmviz.kmeans.recording import record
from kmviz.kmeans.shared_start import scaling_pair
from kmviz.kmeans.sweep import Sweep, sweep
from kmviz.limits import MAX_COMPARED, MAX_DRAWN_K
from kmviz.scene import Scene
from kmviz.story.choose_k import choose_k_story
from kmviz.story.compare import SAME_INERTIA, compare_story, default_titles
from kmviz.story.explain import explain_story
from kmviz.story.features import features_story
from kmviz.story.run import Run
from kmviz.story.scaling import scaling_story

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_SEEDS_TRIED = 3, 20  # fewest and most
_SEARCHED_VALUES = 2_000_000  # summed over the seeds, so that large data tries fewer


def explain(history: History, *, distances: bool = False) -> Scene:
    """The run, step by step. `distances` opens with what "nearest" means.

    >>> import kmviz
    >>> kmviz.explain(kmviz.record("penguins", k=3, init="random"))[0].title
    'Start with 3 centers'
    """
    return Scene(explain_story(_drawable(history), bool(distances)))


def compare(*histories: History, titles: Sequence[str] | None = None) -> Scene:
    """Runs side by side. `scene.histories` holds them as shown, renumbered to match the first."""
    _check_compared(len(histories))
    runs = aligned(map(_drawable, histories))
    if titles is None:
        titles = default_titles(runs)
    if isinstance(titles, str) or len(titles) != len(runs):
        raise KmvizError(f"titles must be a list of {len(runs)}, one for each run, not {titles!r}.")
    return Scene(compare_story(runs, [str(title) or " " for title in titles]))


def compare_scaling(
    data: Any,
    k: int,
    *,
    scale: str = "standard",
    columns: Any = None,
    truth: Any = None,
    init: Any = "k-means++",
    seed: int = 0,
    n_init: int | str = "auto",
    max_iter: int = 300,
) -> Scene:
    """Raw beside scaled, from one start that suits both. `scene.histories` is (raw, scaled).

    A built-in data set is judged against its true classes unless `truth` is False.
    """
    check_drawn_k(k)
    one_of("scale", scale, ("standard", "minmax"))
    table = select_features(data, columns=columns, truth=_or_built_in(truth, data))
    pair = scaling_pair(
        table, k, scale=scale, init=init, seed=seed, n_init=n_init, max_iter=max_iter
    )
    return Scene(scaling_story(*pair))


def compare_starts(
    data: Any,
    k: int,
    *,
    seeds: Iterable[int] | None = None,
    init: str | Sequence[str] = "random",
    columns: Any = None,
    truth: Any = None,
    scale: str = "none",
    max_iter: int = 300,
) -> Scene:
    """Single starts side by side: each seed with each rule of `init`.

    With one rule and no seeds, it shows the best and the worst of up to 20 seeds.
    """
    check_drawn_k(k)
    rules = list(init) if isinstance(init, list | tuple) else [init]
    for rule in rules:
        one_of("init", rule, ("k-means++", "random", "farthest"))
    if seeds is not None and (isinstance(seeds, str) or not isinstance(seeds, Iterable)):
        raise KmvizError(f"seeds must be a list, such as [0, 1, 2], not {seeds!r}.")
    searching = seeds is None and len(rules) == 1
    seeds = [0] if seeds is None else [whole_number("Each seed", seed, least=0) for seed in seeds]
    if not searching:
        _check_compared(len(rules) * len(seeds))
    table = select_features(data, columns=columns, truth=truth)
    if searching:
        tries = sorted([*_SEEDS_TRIED, _SEARCHED_VALUES // table.values.size])[1]
        seeds = range(tries)
    runs = [
        record(table, k, scale=scale, init=rule, seed=seed, n_init=1, max_iter=max_iter)
        for rule in rules
        for seed in seeds
    ]
    caption = "Only the starting centers differ."
    if searching:
        runs, caption = _contrasting(runs)
    shown, start = aligned(runs), ("The same data, from different starts", caption)
    return Scene(compare_story(shown, default_titles(shown), start))


def _contrasting(runs: list[History]) -> tuple[list[History], str]:
    """The best run and the worst, and a caption that owns up to the choice."""
    least = min(run.inertia for run in runs) * (1 + SAME_INERTIA)
    reached = [run for run in runs if run.inertia <= least]
    if len(reached) == len(runs):
        return runs[:2], f"The first 2 of {len(runs)} seeds, which all end equally well."
    best, worst = reached[0], max(runs, key=lambda run: run.inertia)
    ties = f", with {len(reached)} tied for best" if len(reached) > 1 else ""
    return [best, worst], f"The best and the worst of {len(runs)} seeds{ties}."


class SweepScene(Scene):
    """The scene of `choose_k`, with what it found."""

    def __init__(self, found: Sweep, silhouettes: bool) -> None:
        super().__init__(choose_k_story(found, silhouettes))
        self._sweep = found

    @property
    def scores(self) -> "pd.DataFrame":
        """By k: inertia, silhouette, gap and gap_spread."""
        return self._sweep.scores.copy()

    @property
    def elbow(self) -> int | None:
        """The k that the elbow suggests, or None where the curve is like that of noise."""
        return self._sweep.elbow


def choose_k(
    data: Any,
    ks: Iterable[int] | None = None,
    *,
    silhouettes: bool = False,
    columns: Any = None,
    truth: Any = None,
    scale: str = "none",
    init: str = "k-means++",
    seed: int = 0,
    n_init: int | str = "auto",
    max_iter: int = 300,
) -> SweepScene:
    """The best clustering for each of `ks`, 1 to 10 by default, with elbow and silhouette curves.

    `silhouettes` adds a plot of every point's silhouette, by cluster.
    """
    if isinstance(ks, Iterable) and not isinstance(ks, str):
        ks = [check_drawn_k(k) for k in ks]
    table = select_features(data, columns=columns, truth=truth)
    found = sweep(table, ks, scale=scale, init=init, seed=seed, n_init=n_init, max_iter=max_iter)
    return SweepScene(found, bool(silhouettes))


def features(data: Any, *, columns: Any = None, truth: Any = None) -> Scene:
    """Each feature's distribution by class, then the pairs.

    A built-in data set shows all its measurements, by its true classes unless `truth` is False.
    """
    if columns is None and is_built_in(data):
        columns = usable_columns(load_table(data))
    table = select_features(data, columns=columns, truth=_or_built_in(truth, data))
    return Scene(features_story(table))


def plot(history: History, step: int = -1, *, ax: "Axes | None" = None, **style: Any) -> "Axes":
    """Draw one step on a matplotlib Axes (pyplot's current one by default), and return the Axes.

    It takes the options of `Scene.style` that concern the plot itself.
    """
    from kmviz.draw.overlay import draw_on

    _drawable(history)
    position = whole_number("step", step, least=-len(history), most=len(history) - 1)
    chosen = Style().updated(**style)
    if chosen.view == "pairs":
        raise KmvizError("plot draws on one Axes, so view must be 'pca' or two columns.")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    draw_on(ax, Run(history).scatter(position % len(history)), chosen)
    return ax


def check_drawn_k(k: Any) -> int:
    return whole_number("For a picture, k", k, least=1, most=MAX_DRAWN_K)


def _drawable(history: Any) -> History:
    if not isinstance(history, History):
        raise KmvizError(
            f"Expected a History, not a {type(history).__name__}; get one from kmviz.record."
        )
    check_drawn_k(history.k)
    return history


def _check_compared(runs: int) -> None:
    if not 2 <= runs <= MAX_COMPARED:
        raise KmvizError(f"A comparison takes from 2 to {MAX_COMPARED} runs, not {runs}.")


def _or_built_in(truth: Any, data: Any) -> Any:
    if truth is None and is_built_in(data):
        return True
    return None if truth is False else truth
