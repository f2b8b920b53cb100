"""What “nearest” means

Measure from each center to every point, and give each point to the center that is closest. The
boundaries lie where two distances are equal.

Data: Horst, Hill and Gorman (2020), Palmer Station LTER.
"""

import kmviz

history = kmviz.record("penguins", k=3, scale="standard", init="random", seed=1)
scene = kmviz.explain(history, distances=True)
preview_beat = 3
