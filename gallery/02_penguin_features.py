"""Look at the data first

Four measurements of Palmer penguins, alone and in pairs. No one measurement tells all three
species apart, but flipper length and bill length together nearly do.

Data: Horst, Hill and Gorman (2020), Palmer Station LTER.
"""

import kmviz

measurements = ["flipper_length_mm", "bill_length_mm", "bill_depth_mm", "body_mass_g"]
scene = kmviz.features("penguins", columns=measurements, truth="species")
