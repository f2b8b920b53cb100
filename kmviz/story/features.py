"""A look at the features before any clustering: each one's distribution, then the pairs."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from kmviz.data.features import Features, Floats, Ints
from kmviz.data.scaling import fit_scaler
from kmviz.kmeans.nearest import nearest
from kmviz.story.beats import Beat, Rank, Story, still
from kmviz.story.classes import class_cloud
from kmviz.story.panels import GREY, MOST_IN_PAIRS, Density, Key, Panels, Scatter
from kmviz.story.space import Space
from kmviz.story.words import number, percent, short

_NARRATED_FEATURES = 6
_CURVE_POINTS = 200


def features_story(features: Features) -> Story:
    space, classes = Space.of(features, fit_scaler(features.values, "none")), features.truth
    keys = tuple(Key(slot, name) for slot, name in enumerate(classes.names)) if classes else ()
    codes = classes.codes[space.rows] if classes else np.full(len(space.rows), -1)
    densities = [
        _density(label, values, codes, keys)
        for label, values in zip(features.axis_labels, space.points.T, strict=True)
    ]
    beats = [_feature_beat(features, place, density) for place, density in enumerate(densities)]
    if len(densities) > 1:
        cloud = class_cloud(classes, keys, space.rows) if classes else GREY
        diagonal = tuple(densities[:MOST_IN_PAIRS])
        matrix = Scatter(space, cloud, legend=keys, view="pairs", densities=diagonal)
        title, caption = "The features, pair by pair", _pairs_caption(features, len(diagonal))
        beats.append(Beat("pairs", title, caption, still(Panels((matrix,))), summary=("", "")))
    story = Story("The features", tuple(beats), max(1, len(keys)), table=features)
    if 1 < len(densities) <= MOST_IN_PAIRS:  # the matrix holds every density, so it is the grid
        return replace(story, grid_room=1, grid_caption=beats[-1].caption)
    return story


def _density(label: str, values: Floats, codes: Ints, keys: tuple[Key, ...]) -> Density:
    """Gaussian kernel estimates, with Scott's bandwidth. Each class's area is its share of rows."""
    span = float(np.ptp(values)) or 1.0
    xs = np.linspace(values.min() - 0.15 * span, values.max() + 0.15 * span, _CURVE_POINTS)
    curves = []
    for slot in np.unique(codes).tolist():
        own = values[codes == slot]
        bandwidth = max(own.std() * len(own) ** -0.2, span / 80)
        kernels = np.exp(-0.5 * ((xs[:, None] - own) / bandwidth) ** 2)
        curves.append((slot, kernels.sum(axis=1) / (len(values) * bandwidth * (2 * np.pi) ** 0.5)))
    return Density(label, xs, tuple(curves), keys)


def _feature_beat(features: Features, place: int, density: Density) -> Beat:
    values, classes = features.values[:, place], features.truth
    caption = (
        f"From {number(values.min())} to {number(values.max())}, SD {number(values.std(), 3)}."
    )
    brief = caption
    if classes and np.ptp(known := values[classes.codes >= 0]) > 0:
        codes, known = classes.codes[classes.codes >= 0], known - known.mean()
        between = np.bincount(codes, known) ** 2 / np.bincount(codes).clip(1)
        share = percent(min(1.0, between.sum() / (known**2).sum()))
        brief = f"{share} explained by {short(classes.name, 16)}"
        caption += f" {share} of its variance is explained by {short(classes.name, 16)}."
    title, show = short(density.label, 50), still(Panels((density,)))
    hurried = None
    if place >= _NARRATED_FEATURES:
        counter = f"Fast-forward through feature {place + 1} of {len(features.columns)}."
        hurried = Beat("more", "More features", counter, show, pause=1.5)
    return Beat(
        "feature", title, caption, show, summary=(title, brief), rank=Rank.TELLING, hurried=hurried
    )


def _pairs_caption(features: Features, shown: int) -> str:
    classes = features.truth
    points = fit_scaler(features.values[:, :shown], "standard").apply(features.values[:, :shown])
    pairs = [list(pair) for pair in combinations(range(shown), 2)]
    if classes:
        points, codes = points[classes.codes >= 0], classes.codes[classes.codes >= 0]
        present, codes = np.unique(codes, return_inverse=True)
        means = np.array([points[codes == code].mean(axis=0) for code in range(len(present))])
        merits = [np.mean(nearest(points[:, pair], means[:, pair]) == codes) for pair in pairs]
    else:
        merits = [np.mean(points[:, x] * points[:, y]) for x, y in pairs]
    best = int(np.abs(merits).argmax())
    x, y = (short(features.axis_labels[place], 22) for place in pairs[best])
    if classes:
        lead = "Best pair: " if len(pairs) > 1 else ""
        share = percent(merits[best])
        return f"{lead}{x} and {y}. Standardized, {share} lie nearest their class’s mean."
    lead = "Most correlated: " if len(pairs) > 1 else ""
    return f"{lead}{x} and {y}, r = {merits[best]:.2f}.".replace("= -", "= −")
