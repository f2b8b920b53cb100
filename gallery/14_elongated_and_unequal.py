"""Elongated and unequal groups

k-means favours round groups of like size. Even with the best of ten starts, it cuts long groups
across, and splits a large group while merging two small ones.
"""

import kmviz

elongated = kmviz.record("elongated", k=3, truth="group")
unequal = kmviz.record("unequal-sizes", k=3, truth="group")
scene = kmviz.compare(elongated, unequal, titles=["Elongated", "Unequal sizes"])
