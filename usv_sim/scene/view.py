"""A camera whose horizon is level."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from usv_sim.physics.layout import Array, Vector3


@dataclass(frozen=True)
class View:
    eye: Vector3
    bearing: float
    dip: float  # below the horizon
    field: float = math.radians(50)  # from top to bottom

    @cached_property
    def axes(self) -> Array:
        """Rows: right, down and forward."""
        cos, sin = math.cos(self.bearing), math.sin(self.bearing)
        level, steep = math.cos(self.dip), math.sin(self.dip)
        return np.array([(-sin, cos, 0), (-steep * cos, -steep * sin, level), (level * cos, level * sin, steep)])
