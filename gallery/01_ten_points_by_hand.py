"""Ten points by hand

Few enough to follow with a pencil. Assign each point to its nearest center, move each center to
the mean of its points, and repeat until no point switches.
"""

import kmviz

history = kmviz.record("tiny", k=3, init=[(1, 2), (4, 9), (6, 10)])
scene = kmviz.explain(history).style(spokes=True)
