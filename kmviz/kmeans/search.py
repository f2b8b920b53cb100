"""The search for a good optimum at each k of a sweep."""

from collections.abc import Iterator, Sequence

import numpy as np

from kmviz.data.features import Floats
from kmviz.kmeans.history import History
from kmviz.kmeans.nearest import squared_distances
from kmviz.kmeans.problem import Problem
from kmviz.kmeans.sampling import Sample
from kmviz.kmeans.starts import draw_rows
from kmviz.kmeans.trials import try_starts


def best_runs(problem: Problem, ks: Sequence[int]) -> Iterator[History]:
    """Yield a run for each of the rising ks, each with no more inertia than the one before."""
    options = problem.options
    rng = np.random.default_rng(options.seed)
    sample = problem.sample(2_000)
    count = options.n_init or 30
    fresh = problem.points[problem.pick(sample, ks[-1], count)]
    centers = fresh[0, :0]
    for k in ks:
        starts = fresh[:, :k]
        if len(centers):
            starts = np.concatenate([starts, _grow(sample, centers, k, rng.random(count))])
        trials = try_starts(sample, starts, options.max_iter)
        run = problem.run(trials.centers[trials.inertias.argmin()])
        centers = run.centers
        yield problem.history(run, len(starts))


def _grow(sample: Sample, centers: Floats, k: int, draws: Floats) -> Floats:
    chances = sample.weights * squared_distances(sample.points, centers).min(axis=1)
    starts = np.tile(centers, (len(draws), 1, 1))
    while starts.shape[1] < k:
        draws = np.roll(draws, 1)
        starts = np.concatenate([starts, sample.points[draw_rows(chances, draws), None]], axis=1)
    return starts
