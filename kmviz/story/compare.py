"""Several runs side by side, in step."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from kmviz.data.features import Features
from kmviz.data.scaling import fit_scaler
from kmviz.kmeans.history import History
from kmviz.story.beats import Beat, Rank, Story
from kmviz.story.classes import class_match, matches
from kmviz.story.explain import (
    ASSIGN,
    HURRIED_MOTION,
    MOTION,
    NARRATED_STEPS,
    REPEAT,
    UPDATE,
)
from kmviz.story.panels import Panels, Scatter
from kmviz.story.run import Run
from kmviz.story.space import Space
from kmviz.story.words import RINGED, SCALED, capital, count, listed, number, percent, short

SAME_INERTIA = 1e-9  # closer than this share, two sums differ only by rounding


def same_data(first: Features, second: Features) -> bool:
    return first is second or (
        first.columns == second.columns and np.array_equal(first.values, second.values)
    )


def shared_runs(histories: Sequence[History]) -> list[Run]:
    """Runs on the same data share one projection and, if scaled alike, the same axes."""
    spaces: list[Space] = []
    for history in histories:
        kind, features = history.scaler.kind, history.features
        kin = [other for other in histories if same_data(other.features, features)]
        alike = [other for other in kin if other.scaler.kind == kind]
        if alike[0] is not history:
            spaces.append(spaces[[other is alike[0] for other in histories].index(True)])
            continue
        basis = None if len(alike) == len(kin) else fit_scaler(features.values, "standard")
        centers = [step.centers for other in kin for step in other]
        spaces.append(Space.of(features, history.scaler, centers, basis))
    return [Run(history, space) for history, space in zip(histories, spaces, strict=True)]


def default_titles(histories: Sequence[History]) -> list[str]:
    """Name each run by what sets it apart from the others."""
    traits = [
        [
            f"k = {history.k}",
            SCALED[history.scaler.kind],
            {"farthest": "farthest-first", "given": "given centers"}.get(
                history.init, history.init
            ),
            f"seed {history.seed}",
        ]
        for history in histories
    ]
    varying = [len(set(values)) > 1 for values in zip(*traits, strict=True)]
    titles = [
        ", ".join(t for t, varies in zip(own, varying, strict=True) if varies) for own in traits
    ]
    if len(set(titles)) < len(titles):
        return [f"Run {position + 1}" for position in range(len(titles))]
    return [title if title.startswith("k") else capital(title) for title in titles]


def progress_line(run: Run, position: int) -> str:
    step = run.steps[position]
    if position == len(run.steps) - 1:
        ending = "Converged" if run.history.converged else "Stopped, not converged,"
        return f"{ending} after {count(run.history.n_iter, 'iteration')}"
    if step.kind == "update" and len(step.relocated):
        return f"Empty cluster {listed(step.relocated)} is refilled"
    if position <= 2:
        return "Iteration 1" if position else "Not assigned yet"
    switched = run.steps[position - (step.kind == "update")].n_switched
    return f"Iteration {step.iteration}: {switched:,} switch{'es' if switched == 1 else ''}"


def lockstep_beats(
    runs: Sequence[Run],
    dress: Callable[[int, Scatter, int], Scatter],
    start: tuple[str, str],
    narrated: int = NARRATED_STEPS,
) -> list[Beat]:
    """A beat for each step of the longest run. A run that has ended waits.

    `dress(which run, its scatter, steps finished)` adds the heading and the footer.
    """
    last = max(len(run.steps) for run in runs) - 1
    longest = max(runs, key=lambda run: len(run.steps))
    ends = [dress(which, _at_rest(run), len(run.steps) - 1) for which, run in enumerate(runs)]

    def show(position: int, progress: float, hurried: bool = False) -> Panels:
        done = position if progress >= 1 else max(position - 1, 0)
        return Panels(
            tuple(
                dress(which, run.scatter(position, progress, hurried), done)
                if position < len(run.steps)
                else ends[which]
                for which, run in enumerate(runs)
            )
        )

    def beat(position: int) -> Beat:
        step = longest.steps[position]
        going = [run for run in runs if position < len(run.steps)]
        switched = sum(run.steps[position].n_switched for run in going)
        prefix = f"Iteration {step.iteration}: "
        if step.kind == "start":
            kind, (title, caption), summary = "start", start, "Start"
        elif step.kind == "update":
            kind, title, summary = "update", UPDATE, prefix + "move"
            caption = f"{prefix}the centers move, and every point keeps its colour."
        else:
            kind, title, summary = (
                "assign" if position > 1 else "first-assign",
                ASSIGN,
                prefix + "assign",
            )
            caption = f"{prefix}each point takes the colour of its nearest center."
            if position > 1:
                amounts = listed(f"{run.steps[position].n_switched:,}" for run in going)
                who = (
                    ""
                    if len(going) == len(runs)
                    else f" in the {count(len(going), 'run')} still going"
                )
                noun = "point switches" if amounts == "1" else "points switch"
                caption = f"{prefix}{amounts} {noun} cluster{who}{RINGED if switched else ''}."
        facts = {"iteration": str(step.iteration), "iterations": str(longest.steps[-1].iteration)}
        hurried = None
        if position >= narrated:
            counter = f"Fast-forward through iteration {step.iteration} of {facts['iterations']}."
            quick = partial(show, position, hurried=True)
            hurried = Beat("repeat", REPEAT, counter, quick, HURRIED_MOTION, facts=facts)
        return Beat(
            kind,
            title,
            caption,
            partial(show, position),
            MOTION[step.kind],
            poses=None if position else max(run.history.k for run in runs),
            facts=facts,
            summary=(summary, capital(caption.removeprefix(prefix))),
            rank=Rank.ESSENTIAL
            if position < 2
            else Rank.ASIDE
            if step.kind == "update"
            else Rank.ROUTINE,
            change=switched**0.5,
            hurried=hurried,
        )

    return [beat(position) for position in range(last + 1)]


def _at_rest(run: Run) -> Scatter:
    scatter = run.scatter(len(run.steps) - 1)
    return replace(scatter, cloud=replace(scatter.cloud, rings=None))


def final_scatter(run: Run) -> Scatter:
    return replace(_at_rest(run), trails=None)


def compare_story(histories: Sequence[History], titles: Sequence[str], opening: str = "") -> Story:
    runs = shared_runs(histories)
    # Sums of squares from different data or different spaces say nothing of each other.
    comparable = len({run.space for run in runs}) == 1

    def dress(which: int, scatter: Scatter, done: int) -> Scatter:
        run = runs[which]
        footer: tuple[str, ...] = (progress_line(run, done),)
        if comparable:
            total = number(run.steps[done].inertia) if done else "–"
            footer = (f"Sum of squares: {total}", *footer)
        return replace(scatter, heading=titles[which], footer=footer)

    start = f"{len(runs)} runs, side by side", opening or "No point has a cluster yet."
    beats = lockstep_beats(runs, dress, start)
    ends = [dress(which, final_scatter(run), len(run.steps) - 1) for which, run in enumerate(runs)]
    for which, history in enumerate(histories):
        if classes := history.features.truth:
            line = matches(class_match(history, classes), classes)
            if history.converged:
                ends[which] = replace(
                    ends[which], footer=(*ends[which].footer[: int(comparable)], line)
                )
    title, caption = _verdict(histories, titles, comparable)
    ending = Panels(tuple(ends))
    beats.append(Beat("result", title, caption, lambda _: ending, summary=(title, caption)))
    colors = max(history.k for history in histories)
    room = 6 if len(runs) == 2 else 3
    return Story(f"{len(runs)} runs of k-means", tuple(beats), colors, tuple(histories), room)


def _verdict(
    histories: Sequence[History], titles: Sequence[str], comparable: bool
) -> tuple[str, str]:
    first, names = histories[0], [short(title, 22) for title in titles]
    if stopped := [name for name, h in zip(names, histories, strict=True) if not h.converged]:
        return "Stopped before converging", f"{listed(stopped)} reached the limit on iterations."
    inertias = np.array([history.inertia for history in histories])
    if len({history.k for history in histories}) > 1:
        if not comparable:
            return (
                "Every run has converged",
                f"They made {listed(h.k for h in histories)} clusters.",
            )
        sums = listed(map(number, inertias))
        return (
            "Every run has converged",
            f"Sums of squares: {sums}. A lower one does not make a k right.",
        )
    if not all(history.features.index.equals(first.features.index) for history in histories):
        return (
            "Every run has converged",
            f"They took {listed(h.n_iter for h in histories)} iterations.",
        )
    moved = [int((history[-1].labels != first[-1].labels).sum()) for history in histories[1:]]
    if not any(moved):
        both = "Both" if len(histories) == 2 else f"All {len(histories)}"
        total = f", with a sum of squares of {number(first.inertia)}" if comparable else ""
        return "The runs agree", f"{both} end with the same clusters{total}."
    if not comparable:
        amounts, points = listed(f"{amount:,}" for amount in moved), len(first.features.values)
        return (
            "The runs end differently",
            f"Against {names[0]}, {amounts} of {points:,} points end in another cluster.",
        )
    best, worst = int(inertias.argmin()), int(inertias.argmax())
    if inertias[worst] <= inertias[best] * (1 + SAME_INERTIA):
        return (
            "Different clusters, equally good",
            f"Each has a sum of squares of {number(first.inertia)}.",
        )
    ratio = inertias[worst] / inertias[best] if inertias[best] else np.inf
    excess = (
        f"{percent(ratio - 1)} above"
        if ratio < 2
        else f"{number(ratio, 2)} times"
        if ratio < 1e6
        else "far above"
    )
    return (
        "The start decides where k-means ends" if ratio > 1.01 else "The runs end nearly alike",
        f"{names[worst]} stops in a local optimum: its sum is {excess} that of {names[best]}.",
    )
