"""Penguins, step by step

Three penguins picked at random are the first centers. The centers glide, the boundaries follow,
and the points near them switch cluster, until none does.

Data: Horst, Hill and Gorman (2020), Palmer Station LTER.
"""

import kmviz

history = kmviz.record("penguins", k=3, scale="standard", init="random")
scene = kmviz.explain(history)
preview_beat = 3
