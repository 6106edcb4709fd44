"""The IMU, the magnetometer and the compass. Vectors are in the sensor's axes: forward, starboard and down."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from usv_sim.physics.attitude import angles_from, product, rotation_matrix
from usv_sim.physics.layout import Array, Quaternion, Vector3
from usv_sim.sensors.noise import Wander, White
from usv_sim.sensors.sensor import Sensor

_FIELD_YEAR = 2025


class ImuReading(NamedTuple):
    time: float
    quaternion: Quaternion  # from true north
    angular_velocity: Vector3
    specific_force: Vector3  # -9.81 on z, at rest
    variances: Vector3  # of each axis of those three


class Imu(Sensor):
    noise_width = 9

    @cached_property
    def _errors(self) -> tuple[list[tuple[float, float, float]], Wander, Vector3]:
        """Bias, noise and walk on each axis of the gyro and the accelerometer; that walk; and the variances."""
        spec = self.spec
        sizes = (spec.gyro_bias, spec.gyro_noise, spec.gyro_walk), (spec.accel_bias, spec.accel_noise, spec.accel_walk)
        draws = White(6, *self._names, "bias")[0]
        axes = [(draw * sizes[i // 3][0], *sizes[i // 3][1:]) for i, draw in enumerate(draws)]
        gyro, accel = (math.hypot(*size) ** 2 for size in sizes)
        return axes, Wander(6, *self._names, "walk"), (math.radians(spec.attitude_noise_deg) ** 2, gyro, accel)

    def _measure(self, index: int, time: float) -> ImuReading:
        motion, white, (axes, wander, variances) = self._motion(index), self._white[index], self._errors
        truths, walks = motion.spin + motion.specific_force, wander.at(time / self.spec.walk_time)
        p, q, r, x, y, z = [
            truth + bias + noise * kick + walk * drift
            for truth, (bias, noise, walk), kick, drift in zip(truths, axes, white, walks, strict=False)
        ]
        half = math.radians(self.spec.attitude_noise_deg) / 2
        tilt = half * white[6], half * white[7], half * white[8]
        size = math.hypot(1.0, *tilt)
        attitude = product(self._true_attitude(motion), (1 / size, tilt[0] / size, tilt[1] / size, tilt[2] / size))
        return ImuReading(time, attitude, (p, q, r), (x, y, z), variances)


class VectorReading(NamedTuple):
    time: float
    vector: Vector3
    variance: float  # of each axis


def vector_reading(
    time: float, in_world: Array, attitude: Quaternion, noise: float, white: list[float]
) -> VectorReading:
    x, y, z = (in_world @ rotation_matrix(attitude)).tolist()
    return VectorReading(time, (x + noise * white[0], y + noise * white[1], z + noise * white[2]), noise**2)


class Magnetometer(Sensor):
    @cached_property
    def field(self) -> Array:
        """True north, east and down at the world's origin, in tesla, by the World Magnetic Model."""
        from pygeomag import GeoMag

        origin = self._world.spec.origin
        found = GeoMag(base_year=_FIELD_YEAR).calculate(origin.lat, origin.lon, origin.alt / 1000, _FIELD_YEAR)
        return np.array([found.x, found.y, found.z]) * 1e-9

    def _measure(self, index: int, time: float) -> VectorReading:
        attitude = self._true_attitude(self._motion(index))
        return vector_reading(time, self.field, attitude, self.spec.noise, self._white[index])


class CompassReading(NamedTuple):
    time: float
    heading: float  # true, from 0 to 2 pi
    variance: float


class Compass(Sensor):
    def _measure(self, index: int, time: float) -> CompassReading:
        noise = math.radians(self.spec.noise_deg)
        heading = angles_from(self._true_attitude(self._motion(index)))[2] + noise * self._white[index][0]
        return CompassReading(time, heading % math.tau, noise**2)
