"""Four features at once

k-means works the same way in any number of dimensions. This run uses all four measurements, and
is drawn on the two directions along which the penguins differ most.

Data: Horst, Hill and Gorman (2020), Palmer Station LTER.
"""

import kmviz

measurements = ["flipper_length_mm", "bill_length_mm", "bill_depth_mm", "body_mass_g"]
history = kmviz.record(
    "penguins", k=3, columns=measurements, scale="standard", init="random", seed=1
)
scene = kmviz.explain(history)
