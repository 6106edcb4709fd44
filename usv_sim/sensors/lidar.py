"""Lidars, 3-D and planar. A scan is taken in an instant, and water returns nothing."""

import math
from typing import Any, NamedTuple

import numpy as np

from usv_sim.config.shots import Glimpse
from usv_sim.physics.layout import Array
from usv_sim.physics.spectra import random_stream
from usv_sim.scene.bundle import Bundle
from usv_sim.sensors.stage import Stage


class Scan(NamedTuple):
    """Rings run from the lowest up, and rays from starboard round by the bow to port."""

    time: float
    ranges: Array  # by ring and ray; infinite with no return, and minus infinity within min_range
    directions: Array  # of each, in the sensor's axes
    bearings: Array  # of each ray of a ring

    @property
    def points(self) -> Array:
        """Rows of forward, starboard and down."""
        returned = np.isfinite(self.ranges)
        return self.ranges[returned][:, None] * self.directions[returned]


class Lidar:
    def __init__(self, spec: Any, names: tuple[int, str, str], stage: Stage) -> None:
        self._spec, self._names, self._stage = spec, names, stage
        half = math.radians(spec.field_deg) / 2
        self._bearings = np.linspace(half, -half, spec.rays, endpoint=spec.field_deg < 360)
        rings = np.linspace(spec.low_deg, spec.high_deg, spec.rings) if spec.type == "lidar" else np.zeros(1)
        up, bearing = np.meshgrid(np.radians(rings), self._bearings, indexing="ij")
        self._directions = np.stack([np.cos(up) * np.cos(bearing), np.cos(up) * np.sin(bearing), -np.sin(up)], axis=-1)
        self._bundle = Bundle(self._directions.reshape(-1, 3))

    def look(self, glimpse: Glimpse) -> Scan:
        spec = self._spec
        ranges = self._stage.look(glimpse, self._bundle, spec.max_range)[0].ranges
        ranges += spec.noise * random_stream(*self._names, str(glimpse.index)).standard_normal(ranges.size, np.float32)
        ranges[ranges < spec.min_range] = -math.inf
        return Scan(glimpse.time, ranges.reshape(-1, spec.rays), self._directions, self._bearings)
