"""Moons and rings

The boundary between two centers is always straight. It cannot follow a curved group, nor part two
groups that share a middle.
"""

import kmviz

moons = kmviz.record("moons", k=2, truth="group")
rings = kmviz.record("rings", k=2, truth="group")
scene = kmviz.compare(moons, rings, titles=["Moons", "Rings"])
