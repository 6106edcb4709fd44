"""What all sensors share: a mount, a rate, a latency and faults."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from usv_sim.config.faults import Fault
from usv_sim.config.scenario import Scenario
from usv_sim.physics.attitude import product, quaternion_from
from usv_sim.physics.compiler import entry
from usv_sim.physics.frames import minus, plus, rotation, times, to_body, to_world, unpack, vector, velocity_at
from usv_sim.physics.history import History
from usv_sim.physics.layout import GRAVITY, Array, Quaternion, Vector3
from usv_sim.sensors.noise import White
from usv_sim.sensors.sky import Sky
from usv_sim.vessel.design import Design
from usv_sim.world.geodesy import Geodesy
from usv_sim.world.obstacles import Catalogue
from usv_sim.world.sea import Sea

_CONVERGENCE_CELL = 16.0  # m, over which true north turns by 0.001° at latitude 80°


@dataclass
class Rig:
    """What the sensors of a run can know."""

    scenario: Scenario
    sea: Sea
    sea_at: Callable[[int], Sea]  # as it was at a recent step
    designs: dict[str, Design]  # in the order of the history's rows
    catalogue: Catalogue
    history: History
    steps: Array  # a view of the count
    time_step: float
    displaced: Callable[[float], dict[str, list[float]]]  # the obstacles that have moved, at a time
    faults_on: Callable[[str, str, int], list[Fault]]  # by vessel, sensor and step

    @cached_property
    def sky(self) -> Sky:
        return Sky(self.scenario, self.sea.world.geodesy)

    @cached_property
    def stage(self) -> Any:
        from usv_sim.sensors.stage import Stage  # brings in Open3D

        return Stage(self.sea, self.designs, self.catalogue)


class Mounted(NamedTuple):
    """The motion of a sensor."""

    position: Vector3
    attitude: Quaternion
    velocity: Vector3  # in world axes
    # In its own axes, and averaged since an earlier step, so that adding them up gives the motion back.
    spin: Vector3
    specific_force: Vector3


@entry
def _mounted(motions: Array, now: int, before: int, row: int, elapsed: float, offset: Array, turn: Array) -> Any:
    position, q, velocity = unpack(motions[now, row])
    _, p, earlier = unpack(motions[before, row])
    arm, axes = vector(offset), (vector(turn[0]), vector(turn[1]), vector(turn[2]))
    speed = to_world(rotation(q), velocity_at(arm, velocity))
    change = minus(speed, to_world(rotation(p), velocity_at(arm, earlier)))

    # The turn from p to q, and the attitude halfway through it.
    cos = p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3]
    axis = (
        p[0] * q[1] - p[1] * q[0] - p[2] * q[3] + p[3] * q[2],
        p[0] * q[2] + p[1] * q[3] - p[2] * q[0] - p[3] * q[1],
        p[0] * q[3] - p[1] * q[2] + p[2] * q[1] - p[3] * q[0],
    )
    sin, half = math.sqrt(axis[0] ** 2 + axis[1] ** 2 + axis[2] ** 2), 1.0 / math.sqrt(2.0 + 2.0 * cos)
    halfway = rotation(((p[0] + q[0]) * half, (p[1] + q[1]) * half, (p[2] + q[2]) * half, (p[3] + q[3]) * half))
    per_second = 1.0 / elapsed if elapsed > 0.0 else 0.0
    spin = times(axis, 2.0 * math.atan2(sin, cos) / (sin + 1e-300) * per_second) if elapsed > 0.0 else velocity[3:]
    force = to_body(halfway, minus(times(change, per_second), (0.0, 0.0, GRAVITY)))
    return plus(position, to_world(rotation(q), arm)), q, speed, to_body(axes, spin), to_body(axes, force)


def turn_of(mount: Any) -> Quaternion:
    """From a sensor's axes to its vessel's."""
    return quaternion_from(*map(math.radians, (mount.roll_deg, mount.pitch_deg, mount.yaw_deg)))


@lru_cache(4096)
def _convergence(geodesy: Geodesy, row: int, column: int) -> float:
    return geodesy.convergence(row * _CONVERGENCE_CELL, column * _CONVERGENCE_CELL)


class Sensor:
    """Sample k is taken at the first step from the time k / rate, and arrives `latency` later."""

    noise_width: ClassVar[int] = 3

    def __init__(self, name: str, spec: Any, vessel: str, row: int, rig: Rig) -> None:
        self.name, self.spec, self.vessel = name, spec, vessel
        self._row, self._rig, self._world = row, rig, rig.sea.world
        self._period = max(1 / (spec.rate * rig.time_step), 1.0)  # in steps
        self._delay = round(spec.latency / rig.time_step)
        self._turn = turn_of(spec)
        self._mount = np.array(spec.position, float), np.array(rotation.py_func(self._turn))  # type: ignore[attr-defined]
        self._names = rig.scenario.seed, vessel, name
        self._white = White(self.noise_width, *self._names)

    def step_of(self, index: int) -> int:
        return math.ceil(index * self._period - 1e-6)

    def arrival_of(self, index: int) -> int:
        return self.step_of(index) + self._delay

    def newest(self, step: int) -> int:
        """The last sample to have arrived by then. Negative before the first."""
        return math.floor((step - self._delay + 1e-6) / self._period)

    def read(self) -> Any:
        """The newest reading. None before the first has arrived, and in a dropout."""
        return self.sample(self.newest(self._rig.steps.item()))

    def is_silent(self, index: int) -> bool:
        return index < 0 or any(fault.kind == "dropout" for fault in self._faults(index))

    def sample(self, index: int) -> Any:
        return None if self.is_silent(index) else self._measure(index, self.step_of(index) * self._rig.time_step)

    def _measure(self, index: int, time: float) -> Any:
        raise NotImplementedError

    def _sea(self, index: int) -> Sea:
        return self._rig.sea_at(self.step_of(index))

    def _faults(self, index: int) -> list[Fault]:
        return self._rig.faults_on(self.vessel, self.name, self.step_of(index))

    def _motion(self, index: int) -> Mounted:
        history, row = self._rig.history, self._row
        now, before, placed = self.step_of(index), max(self.step_of(index - 1), 0), history.placed.item(row)
        before = placed if before < placed <= now else before  # a teleport is not a motion
        elapsed, now, before = (now - before) * self._rig.time_step, now % history.size, before % history.size
        position, attitude, *rest = _mounted(history.motions, now, before, row, elapsed, *self._mount)
        return Mounted(position, product(attitude, self._turn), *rest)

    def _true_north(self, position: Vector3 | Array) -> float:
        """What to add to a bearing from the projection's north."""
        cell = round(position[0] / _CONVERGENCE_CELL), round(position[1] / _CONVERGENCE_CELL)
        return _convergence(self._world.geodesy, *cell)

    def _true_attitude(self, motion: Mounted) -> Quaternion:
        half = self._true_north(motion.position) / 2
        return product((math.cos(half), 0.0, 0.0, math.sin(half)), motion.attitude)
