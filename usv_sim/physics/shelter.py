"""How much of the open sea's waves reaches each place."""

import math

from usv_sim.physics.compiler import entry
from usv_sim.physics.layout import Array


@entry
def sweep_waves(is_open: Array, north: float, east: float, energy: Array) -> None:
    """Carry unit energy across the map in one direction, from its edges. Land receives it and passes none on.

    Each cell takes from its two upwave neighbours. That blurs a shadow's edge, much as diffraction does.
    """
    rows, columns = is_open.shape
    row_step, column_step = (1 if north > 0.0 else -1), (1 if east > 0.0 else -1)
    share = abs(north) / (abs(north) + abs(east))
    for a in range(rows):
        i = a if row_step > 0 else rows - 1 - a
        beside = math.nan
        for b in range(columns):
            j = b if column_step > 0 else columns - 1 - b
            beside = is_open[i, j] * 1.0 if b == 0 else beside
            behind = is_open[i, j] * 1.0 if a == 0 else energy[i - row_step, j] * is_open[i - row_step, j]
            arriving = share * behind + (1.0 - share) * beside
            arriving = arriving if arriving > 1e-12 else 0.0  # denormal numbers are slow
            energy[i, j], beside = arriving, arriving * is_open[i, j]
