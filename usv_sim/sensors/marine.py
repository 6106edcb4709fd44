"""The speed log, the echo sounder, the anemometer and AIS."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from usv_sim.physics.attitude import angles_from, rotation_matrix
from usv_sim.physics.layout import SEA_ROUGHNESS
from usv_sim.sensors.inertial import VectorReading, vector_reading
from usv_sim.sensors.noise import White
from usv_sim.sensors.sensor import Sensor

MOST_TARGETS = 100  # the nearest are listed


class SpeedLog(Sensor):
    """Its velocity through the water. It does not feel the waves' own motion."""

    def _measure(self, index: int, time: float) -> VectorReading:
        motion = self._motion(index)
        current = self._sea(index).current(time, *motion.position[:2])
        through = np.subtract(motion.velocity, (*current, 0.0))
        return vector_reading(time, through, motion.attitude, self.spec.noise, self._white[index])


class Anemometer(Sensor):
    """The velocity of the air past it: in a head wind, x is negative."""

    def _measure(self, index: int, time: float) -> VectorReading:
        motion = self._motion(index)
        wind, current, _, level = self._sea(index).air_and_water(time, *motion.position[:2])
        height = max(-motion.position[2] - level, 0.0) / self._world.scale
        share = math.log1p(height / SEA_ROUGHNESS) / math.log1p(10 / SEA_ROUGHNESS)
        air = [water + share * (aloft - water) for aloft, water in zip(wind, current, strict=True)]
        apparent = np.subtract((*air, 0.0), motion.velocity)
        return vector_reading(time, apparent, motion.attitude, self.spec.noise, self._white[index])


class Sounding(NamedTuple):
    time: float
    range: float  # infinite with no bottom in reach
    variance: float


class EchoSounder(Sensor):
    """It looks along its z axis, and so tilts with the boat."""

    def _measure(self, index: int, time: float) -> Sounding:
        motion, spec = self._motion(index), self.spec
        distance = self._world.ranges(motion.position, rotation_matrix(motion.attitude).T[2:], spec.max_range).item()
        return Sounding(time, max(distance + spec.noise * self._white[index][0], 0.0), spec.noise**2)


class Target(NamedTuple):
    """Angles are true, from 0 to 2 pi."""

    name: str
    latitude: float
    longitude: float
    range: float
    bearing: float
    speed: float
    course: float
    heading: float
    length: float
    beam: float


class AisReading(NamedTuple):
    time: float
    vessels: list[Target]  # nearest first
    variance: float  # of each place, north and east


class Ais(Sensor):
    @cached_property
    def _others(self) -> list[str]:
        return list(self._rig.designs)

    @cached_property
    def _noises(self) -> dict[str, White]:
        """A stream for each target, so that a new vessel changes no other's."""
        return {}

    def _measure(self, index: int, time: float) -> AisReading:
        motions, noise, targets = self._rig.history.at(self.step_of(index)), self.spec.noise, []
        here = motions[self._row, :2]
        distances = np.hypot(*(motions[:, :2] - here).T)
        distances[self._row] = math.inf
        rows = np.argsort(distances, kind="stable")[:MOST_TARGETS]
        noises, known = self._noises, dict(self._noises)
        noises.clear()
        for row in rows[distances[rows] <= self.spec.max_range]:
            name, motion = self._others[row], motions[row]
            noises[name] = known.get(name) or White(2, *self._names, name)
            place, spec = motion[:2] + noise * np.array(noises[name][index]), self._rig.designs[name].spec
            attitude = motion[3:7].tolist()
            north, east, _ = (rotation_matrix(attitude) @ motion[7:10]).tolist()
            offset, true_north = (place - here).tolist(), self._true_north(place)
            bearing = (math.atan2(offset[1], offset[0]) + self._true_north(here)) % math.tau
            course, heading = (
                (angle + true_north) % math.tau for angle in (math.atan2(east, north), angles_from(attitude)[2])
            )
            sighting = math.hypot(*offset), bearing, math.hypot(north, east), course, heading
            latitude, longitude = self._world.geodesy.to_geodetic(*place.tolist())
            targets.append(Target(name, latitude, longitude, *sighting, spec.length, spec.beam))
        return AisReading(time, targets, noise**2)
