"""The satellites: 24 on circular orbits in six planes, and the geometry of a fix from them."""

import math
from functools import lru_cache

import numpy as np

from usv_sim.config.scenario import Scenario
from usv_sim.config.tide_table import seconds_since_1970
from usv_sim.physics.layout import Array
from usv_sim.physics.spectra import random_stream
from usv_sim.world.geodesy import Geodesy

EARTH_GM, EARTH_SPIN = 3.986004418e14, 7.292115e-5  # WGS 84
ORBIT_RADIUS, INCLINATION = 26_560e3, math.radians(55)
DAY = math.tau / EARTH_SPIN
# Degrees along each plane. They are uneven, as in GPS: even ones leave moments with no good fix under an open sky.
_SLOTS = np.radians(
    [
        [268, 162, 12, 42],
        [81, 173, 310, 204],
        [112, 12, 340, 242],
        [135, 265, 35, 167],
        [197, 303, 66, 334],
        [239, 345, 105, 135],
    ]
)
_NODES = np.radians(np.arange(6) * 60.0)[:, None]


def satellites(time: float, spin: float = EARTH_SPIN) -> Array:
    """Rows of x, y and z about the Earth's centre, in axes that turn with it; with no `spin`, among the stars."""
    along, node = _SLOTS + math.sqrt(EARTH_GM / ORBIT_RADIUS**3) * time, _NODES - spin * time
    x, y, z = np.cos(along), np.sin(along) * math.cos(INCLINATION), np.sin(along) * math.sin(INCLINATION)
    turned = [x * np.cos(node) - y * np.sin(node), x * np.sin(node) + y * np.cos(node), z]
    return ORBIT_RADIUS * np.stack(turned, axis=-1).reshape(-1, 3)


def dilution(directions: Array) -> Array | None:
    """The covariance of north, east and down for ranges of unit error and an unknown clock. None with too few."""
    centred = directions - directions.sum(axis=0) / max(len(directions), 1)
    normal = centred.T @ centred
    return np.linalg.inv(normal) if len(directions) >= 4 and np.linalg.det(normal) > 1e-9 else None


class Sky:
    """As seen from the world's origin. It is that of `start_time` if there is one, and otherwise the seed's."""

    def __init__(self, scenario: Scenario, geodesy: Geodesy) -> None:
        self._geodesy = geodesy
        start = scenario.start_time
        self._start = seconds_since_1970(start) if start else random_stream(scenario.seed, "sky").uniform(0, DAY)

    def directions(self, time: float, mask_deg: float) -> Array:
        """North, east and down to those above the mask. They move 0.01° a second, so are found for whole seconds."""
        return _directions(self._geodesy, math.floor(self._start + time), mask_deg)

    def usual_dilution(self, mask_deg: float) -> Array:
        return _usual_dilution(self._geodesy, mask_deg)


@lru_cache(64)
def _directions(geodesy: Geodesy, time: float, mask_deg: float) -> Array:
    offsets = (satellites(time) - geodesy.centre_offset) @ geodesy.axes.T
    units = offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
    return units[-units[:, 2] >= math.sin(math.radians(mask_deg))]


@lru_cache(8)
def _usual_dilution(geodesy: Geodesy, mask_deg: float) -> Array:
    """The root mean square north, east and down, over a day. A mask above 10° counts as an obstruction."""
    day = (
        dilution(_directions(geodesy, time, min(mask_deg, 10.0))) for time in np.linspace(0, DAY, 96, endpoint=False)
    )
    return np.sqrt(np.mean([np.diag(matrix) for matrix in day if matrix is not None], axis=0))
