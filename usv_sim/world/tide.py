"""A scenario's tide, ready for the kernels."""

import math

import numpy as np

from usv_sim.config.scenario import Scenario
from usv_sim.config.tide_table import tide_rows
from usv_sim.physics.layout import TIDE, Array, blank, fill

_MOST_ROWS = 1_200_000


class TideCurve:
    """`low` and `high` are the levels that it can reach, before scaling."""

    def __init__(self, scenario: Scenario) -> None:
        tide, scale = scenario.tide, scenario.scale
        self.record, self.levels = blank(TIDE)[0], np.zeros(0)
        reach = sum(part.amplitude for part in tide.constituents)
        self.low, self.high = tide.mean - reach, tide.mean + reach
        fill(self.record, mean=tide.mean * scale, is_harmonic=bool(tide.constituents))
        for i, part in enumerate(tide.constituents):
            self.record["amplitude"][i], self.record["phase"][i] = part.amplitude * scale, -part.phase_deg / 360
            self.record["frequency"][i] = part.frequency / math.sqrt(scale)
        if tide.table:
            times, heights = tide_rows(tide, scenario.folder, scenario.start_time)
            self.low, self.high = tide.mean + heights.min(), tide.mean + heights.max()
            count = min(math.ceil(times[-1] / min(np.diff(times).min() / 20, 60.0)), _MOST_ROWS) + 1
            self.levels = (tide.mean + _smooth(times, heights, np.linspace(0, times[-1], count))) * scale
            fill(self.record, rows=count, interval=times[-1] / (count - 1) * math.sqrt(scale))


def _smooth(times: Array, heights: Array, at: Array) -> Array:
    """It never overshoots, and is level at each high and low, so a table of those alone gives nearly a cosine."""
    from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

    slopes = PchipInterpolator(times, heights).derivative()(times)
    if len(times) > 2 and not slopes[1:-1].any():
        slopes[:] = 0
    return CubicHermiteSpline(times, heights, slopes)(at)
