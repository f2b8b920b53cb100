"""What the live explorer adds to a story: centers placed by hand, and an elbow curve."""

from dataclasses import replace

from kmviz.data.features import Floats
from kmviz.story.beats import Beat, Story
from kmviz.story.panels import Cells, Cloud, Curve, Panels, Scatter


def with_centers(scatter: Scatter, centers: Floats) -> Scatter:
    """The panel with these centers, their cells, and each point in its nearest one's colour."""
    labels = scatter.space.squared_distances(centers).argmin(axis=1)
    return replace(scatter, cloud=Cloud(labels, Cells(centers)), centers=centers, trails=None)


def with_curve(story: Story, curve: Curve) -> Story:
    """The story with one more chart at the foot of every beat's side panel."""

    def extended(beat: Beat) -> Beat:
        def show(progress: float) -> Panels:
            main, side = beat.show(progress)
            return Panels(main, (*side, curve))

        return replace(beat, show=show, hurried=beat.hurried and extended(beat.hurried))

    return replace(story, beats=tuple(map(extended, story.beats)))
