"""A raw and a scaled run from the same start, so that their difference is the scaling's doing."""

import numpy as np
from numpy.typing import ArrayLike

from kmviz.data.features import Features, Floats, Ints
from kmviz.kmeans.history import History
from kmviz.kmeans.matching import aligned
from kmviz.kmeans.nearest import nearest
from kmviz.kmeans.problem import Problem, check_options
from kmviz.kmeans.sampling import Sample, whole
from kmviz.kmeans.trials import affordable_starts, try_starts

_JUDGED_ROWS = 3_000
_FINALISTS = 4
_HANDFUL = (4, 7)  # iterations: enough to see the centers move, too few to bore
_NEAR = 1e-4  # an inertia within this share of the best is as good as the best


def scaling_pair(
    features: Features,
    k: int,
    *,
    scale: str,
    init: str | ArrayLike = "k-means++",
    seed: int = 0,
    n_init: int | str = "auto",
    max_iter: int = 300,
) -> tuple[History, History]:
    """Return (raw, scaled) runs from one start, the second renumbered to match the first.

    Of the starts tried, the one kept brings both runs closest to their best inertia. Among
    equals, it is one whose clusters keep their numbers and that takes a handful of iterations.
    """
    options = check_options(k, init, seed, n_init, max_iter)
    sides = [Problem(features, kind, options) for kind in ("none", scale)]
    for side in sides:
        side.require(options.k)
    if options.given is None:
        histories = _from_best_start(*sides)
    else:
        starts = [side.scaler.apply(side.given_start()) for side in sides]
        histories = [s.history(s.run(start), 1) for s, start in zip(sides, starts, strict=True)]
    raw, scaled = aligned(histories)
    return raw, scaled


def _from_best_start(raw: Problem, scaled: Problem) -> list[History]:
    sides, options = (raw, scaled), raw.options
    sample = whole(scaled.points) if options.n_init == 1 else scaled.sample(_JUDGED_ROWS)
    count = options.n_init or affordable_starts(sample, options.k, most=200)
    starts = scaled.pick(sample, options.k, count)
    if count > 1:
        samples = [sample._replace(points=side.points[sample.rows]) for side in sides]
        trials = [
            try_starts(its_sample, side.points[starts], options.max_iter)
            for side, its_sample in zip(sides, samples, strict=True)
        ]
        inertias = np.array([trial.inertias for trial in trials])
        n_iters = np.array([trial.n_iters for trial in trials])
        renamed = _renamed(samples, [trial.centers for trial in trials])
        # Trials can part from a real run at a tie, so small data's best starts are run for real.
        finalists = _FINALISTS if len(sample.rows) == len(raw.points) else 1
        starts = starts[_ranking(inertias, n_iters, renamed)[:finalists]]

    pairs = [[s.history(s.run(s.points[picks]), count, picks) for s in sides] for picks in starts]
    inertias = np.array([[history.inertia for history in pair] for pair in pairs]).T
    return pairs[int(np.argmax(_good(inertias)))]


def _good(inertias: Floats) -> np.ndarray:
    """Mark the starts whose worse side is as near its best as any start's, from (2, count)."""
    best = inertias.min(axis=1, keepdims=True)
    excess = ((inertias - best) / np.where(best > 0, best, 1)).max(axis=0)
    return excess <= excess.min() + _NEAR


def _ranking(inertias: Floats, n_iters: Ints, renamed: Ints) -> Ints:
    longest = n_iters.max(axis=0)
    return np.lexsort((abs(longest - longest.clip(*_HANDFUL)), renamed, ~_good(inertias)))


def _renamed(samples: list[Sample], centers: list[Floats]) -> Ints:
    """Count, for each start, the rows that end under another number on the scaled side."""
    raw, scaled = (
        np.array([nearest(sample.points[:500], each) for each in ends])
        for sample, ends in zip(samples, centers, strict=True)
    )
    return (raw != scaled).sum(axis=1)
