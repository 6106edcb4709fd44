"""A GNSS receiver, whose errors follow from the satellites that the terrain lets it see."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from usv_sim.physics.layout import Array, Vector3
from usv_sim.sensors.noise import Wander
from usv_sim.sensors.sensor import Sensor
from usv_sim.sensors.sky import dilution

WORST_HDOP = 20.0  # beyond it, there is no fix
_WHITE_SHARE = 0.02  # of the variance of a place; the rest wanders


class Fix(NamedTuple):
    """With no fix, all but the time and the satellites are NaN. Vectors are true north, east and down."""

    time: float
    has_fix: bool
    satellites: int
    hdop: float = math.nan
    latitude: float = math.nan
    longitude: float = math.nan
    altitude: float = math.nan  # above the ellipsoid
    velocity: Vector3 = (math.nan, math.nan, math.nan)
    covariance: Array = np.full((3, 3), math.nan)
    velocity_covariance: Array = np.full((3, 3), math.nan)


class Geometry(NamedTuple):
    hdop: float
    position: Array  # each times unit noise gives an error
    velocity: Array


class Gnss(Sensor):
    noise_width = 6
    _seen, _geometry = b"", None

    @cached_property
    def _wander(self) -> Wander:
        return Wander(3, *self._names, "wander")

    def _geometry_of(self, directions: Array) -> Geometry | None:
        matrix, spec = dilution(directions), self.spec
        if matrix is None or (hdop := math.sqrt(matrix[0, 0] + matrix[1, 1])) > WORST_HDOP:
            return None
        # Against the usual geometry here, so that the noise that the user gave holds at any latitude.
        root = np.linalg.cholesky(matrix) / self._rig.sky.usual_dilution(spec.mask_deg)[:, None]
        return Geometry(hdop, root * [[spec.noise], [spec.noise], [spec.vertical_noise]], root * spec.velocity_noise)

    def _measure(self, index: int, time: float) -> Fix:
        motion, faults, world = self._motion(index), self._faults(index), self._world
        directions = self._rig.sky.directions(time, self.spec.mask_deg)
        if any(fault.kind == "gnss_outage" for fault in faults):
            directions = directions[:0]
        elif (rise := world.highest + motion.position[2]) > 0:
            reach = rise / math.sin(math.radians(self.spec.mask_deg))
            directions = directions[np.isinf(world.ranges(motion.position, directions, reach))]
        if (seen := directions.tobytes()) != self._seen:
            self._seen, self._geometry = seen, self._geometry_of(directions)
        if (geometry := self._geometry) is None:
            return Fix(time, False, len(directions))

        white, wander = self._white[index], self._wander.at(time / self.spec.correlation_time)
        unit = [
            math.sqrt(1 - _WHITE_SHARE) * slow + math.sqrt(_WHITE_SHARE) * fast
            for slow, fast in zip(wander, white, strict=False)
        ]
        north, east, down = (motion.position + geometry.position @ unit).tolist()
        for fault in faults:
            north, east = north + fault.north, east + fault.east
        true_north, (u, v, w) = self._true_north(motion.position), motion.velocity
        cos, sin = math.cos(true_north), math.sin(true_north)
        u, v, w = ((u * cos - v * sin, u * sin + v * cos, w) + geometry.velocity @ white[3:]).tolist()
        latitude, longitude = world.geodesy.to_geodetic(north, east)
        return Fix(
            time,
            True,
            len(directions),
            geometry.hdop,
            latitude,
            longitude,
            world.spec.origin.alt - down,
            (u, v, w),
            geometry.position @ geometry.position.T,
            geometry.velocity @ geometry.velocity.T,
        )
