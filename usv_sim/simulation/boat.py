"""One vessel of a simulation: commanding it, and reading it."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np

from usv_sim.config.section import nearest
from usv_sim.control.helm import move_levers
from usv_sim.control.layout import HEADING, HOLD, MANUAL, ROUTE, TURN_RATE
from usv_sim.errors import CommandError
from usv_sim.physics import probe
from usv_sim.physics.attitude import quaternion_from, rotation_matrix
from usv_sim.physics.layout import CAUSES, GRAVITY, Array, fill
from usv_sim.sensors.sensor import Rig, Sensor
from usv_sim.sensors.suite import sensors_of
from usv_sim.simulation.core import Core
from usv_sim.simulation.pilotage import time_to_grounding
from usv_sim.simulation.readings import State
from usv_sim.vessel.design import Design

MAX_PUSH = 100.0  # times the vessel's weight
MAX_SPEED = 200.0
MAX_DISTANCE = 1e9
# Of each of `steer`'s arguments: its field in the intent, its name, its limit and its unit.
STEERING_LIMITS = (
    ("forward", "speed", MAX_SPEED, "m/s"),
    ("sideways", "sideways", MAX_SPEED, "m/s"),
    ("heading", "heading", 1e6, "rad"),
    ("turn_rate", "turn_rate", 100.0, "rad/s"),
)
_MODES = {MANUAL: "manual", TURN_RATE: "turn_rate", HEADING: "heading", HOLD: "hold", ROUTE: "route"}


class Boat:
    """A command holds until the next one. One that is refused raises CommandError and changes nothing."""

    def __init__(
        self, name: str, design: Design, core: Core, row: int, rig: Rig, before_teleport: Callable[[], None]
    ) -> None:
        self.name, self.design = name, design
        self.servos = {servo.name: servo for servo in design.servos}
        self._core, self._row, self._world = core, row, core.sea.world
        self.on_teleport: list[Callable[[State], None]] = []  # each is given the state before it
        self._rig, self._before_teleport = rig, before_teleport
        self._rows = rows = slice(row, row + 1)
        self._models, self._states = design.model, core.states[rows]
        self._pilots, self._intents = core.pilots, core.intents[rows]
        # Views, because looking up a field costs more than a step.
        self._motion, self._mode = self._states["motion"][0], self._intents["mode"]
        self._aground = self._states["ground"]["aground"]
        self._orders, self._values = (self._states["servos"][key][0, : len(self.servos)] for key in ("order", "value"))

    def _number(self, what: str, value: Any, low: float, high: float, unit: str = "") -> float:
        try:
            if low <= value <= high:
                return float(value)
            if low - 1e-6 * abs(low) <= value <= high + 1e-6 * abs(high):  # a limit that went through float32
                return float(min(max(value, low), high))
            problem = "NaN, not a number" if value != value else f"{value:g}, out of range"
        except (TypeError, ValueError):
            problem = f"{value!r}, not a number"
        raise CommandError(
            f"{self.name}: {what} is {problem}. It must be from {low:g} to {high:g} {unit}".rstrip() + "."
        )

    def _numbers(self, what: str, values: Any, count: int, limit: float, unit: str) -> list[float]:
        if not hasattr(values, "__len__") or len(values) != count:
            raise CommandError(f"{self.name}: {what} is {values!r}, but must be {count} numbers.")
        return [self._number(what, value, -limit, limit, unit) for value in values]

    # Commands

    def helm(self, throttle: float | None = None, rudder: float | None = None) -> None:
        """Both run from -1 to 1, on any vessel. Positive rudder turns to starboard. One left out stays where it is."""
        throttle = math.nan if throttle is None else self._number("throttle", throttle, -1.0, 1.0)
        rudder = math.nan if rudder is None else self._number("rudder", rudder, -1.0, 1.0)
        if self._mode[0] != MANUAL:
            self.neutral()
        move_levers(self._pilots, self._intents, self._states, throttle, rudder)

    def actuate(self, /, **orders: float) -> None:
        """Order actuators by name: rev/s for a propeller, N for a thruster, rad for a rudder or NAME_angle."""
        names, checked = list(self.servos), {}
        for name, order in orders.items():
            if (servo := self.servos.get(name)) is None:
                hint = f" Did you mean '{nearest(name, names)}'? It has {', '.join(names)}." if names else ""
                raise CommandError(f"{self.name} has no actuator '{name}'.{hint}")
            checked[names.index(name)] = self._number(name, order, servo.low, servo.high, servo.unit)
        if self._mode[0] != MANUAL:
            self.neutral()
        for index, order in checked.items():
            self._orders[index] = order

    def neutral(self) -> None:
        """Disengage the autopilot, stop the drives and centre the steering."""
        self._core.neutral(self._rows)

    def steer(
        self, speed: float = 0.0, sideways: float = 0.0, heading: float | None = None, turn_rate: float = 0.0
    ) -> None:
        """Have the autopilot hold speeds over the ground (m/s), and a heading (rad) or else a turn rate (rad/s).

        With both, the turn rate says how the heading is expected to move. Only a boat that `can_sway` goes sideways.
        """
        given = speed, sideways, 0.0 if heading is None else heading, turn_rate
        intent = {
            field: self._number(what, value, -limit, limit, unit)
            for (field, what, limit, unit), value in zip(STEERING_LIMITS, given, strict=True)
        }
        self._core.engage(self._rows, TURN_RATE if heading is None else HEADING, **intent)

    def hold(self, north: float | None = None, east: float | None = None, heading: float | None = None) -> None:
        """Have the autopilot keep station, by default here. Only a boat that `can_sway` keeps the heading as well."""
        now = self.state
        wanted = zip((north, east, heading), (now.position[0], now.position[1], now.attitude[2]), strict=True)
        values = [present if value is None else value for value, present in wanted]
        north, east, heading = self._numbers("the place to hold", values, 3, MAX_DISTANCE, "")
        self._core.engage(self._rows, HOLD, north=north, east=east, heading=heading)

    def follow(
        self,
        points: Sequence[Sequence[float]],
        speed: float | None = None,
        loop: bool = False,
        heading: float | None = None,
    ) -> None:
        """Have the autopilot sail through (north, east) points, and keep station at the last, on that heading."""
        final = math.nan if heading is None else self._number("heading", heading, -1e6, 1e6, "rad")
        speed = 0.7 * self.design.spec.top_speed if speed is None else self._number("speed", speed, 1e-6, MAX_SPEED)
        checked = [
            self._numbers("a route point", point, 2, MAX_DISTANCE, "m")
            for point in (points if np.iterable(points) else [points])
        ]
        if not checked:
            raise CommandError(f"{self.name}: a route needs at least one point.")
        self._core.set_route(self._row, np.array(checked))
        north, east = self._motion[:2]
        self._core.engage(
            self._rows,
            ROUTE,
            north=north,
            east=east,
            route_speed=speed,
            loops=bool(loop),
            crab=0.0,
            final_heading=final,
        )

    def push(
        self,
        force: Sequence[float] = (0.0, 0.0, 0.0),
        torque: Sequence[float] = (0.0, 0.0, 0.0),
        frame: Literal["body", "world"] = "body",
    ) -> None:
        """Apply an outside load at the body origin, in N and N m, until the next push. `push()` removes it."""
        if frame not in ("body", "world"):
            raise CommandError(f"{self.name}: frame is {frame!r}, but must be 'body' or 'world'.")
        most = MAX_PUSH * GRAVITY * self._models["mass"].item()
        wrench = self._numbers("force", force, 3, most, "N")
        wrench += self._numbers("torque", torque, 3, most * self.design.spec.length, "N m")
        fill(self._states, push=[wrench[:3], wrench[3:]], is_pushed=any(wrench), push_is_in_world=frame == "world")

    def place(
        self,
        north: float,
        east: float,
        heading: float = 0.0,
        speed: float = 0.0,
        *,
        down: float | None = None,
        roll: float | None = None,
        pitch: float | None = None,
        velocity: Sequence[float] | None = None,
    ) -> None:
        """Teleport. By default it floats at rest there, or rests on the bottom, with `speed` through the water."""
        pose = [
            rest if value is None else value
            for value, rest in zip((down, roll, pitch), self.design.rest_pose, strict=True)
        ]
        north, east, depth, roll, pitch, heading = self._numbers(
            "the pose", [north, east, *pose, heading], 6, MAX_DISTANCE, ""
        )
        speed = self._number("speed", speed, -MAX_SPEED, MAX_SPEED, "m/s")
        given = None if velocity is None else self._numbers("velocity", velocity, 6, MAX_SPEED, "")
        sea = self._core.sea
        level = sea.level(self._core.time) if down is None else 0.0
        motion = np.array([north, east, depth - level, *quaternion_from(roll, pitch, heading), 0, 0, 0, 0, 0, 0], float)
        clearance = self._clearance(motion)
        where = f"north {north:.1f}, east {east:.1f}"
        if down is None and (height := self._world.height_at(north, east) - sea.high_water) >= 0:
            raise CommandError(
                f"{self.name}: {where} is dry land, {height:.1f} m above the water. Choose a place afloat."
            )
        if down is None and clearance + sea.high_water - level < -self.design.draft:
            raise CommandError(f"{self.name}: at {where}, part of the hull is on dry land. Move it further out.")

        self._before_teleport()
        before = self.state
        self._motion[:] = motion
        fill(self._states["ground"], touches=0, near_count=0)
        self._intents["waited"] = 0
        rise, *flow = probe.settle(*self._core.sea.arrays, self._models, self._states.copy())
        # Lifted onto the wave, and out of the ground.
        self._motion[2] -= max(rise - level if down is None else 0.0, -clearance)
        course = np.array([math.cos(heading), math.sin(heading), 0.0])
        self._motion[7:10] = (speed * course + flow) @ rotation_matrix(motion[3:7])
        if given is not None:
            self._motion[7:] = given
        probe.settle(*self._core.sea.arrays, self._models, self._states)
        self._core.history.begin(self._core.steps.item(), self._row, self._motion)
        for listener in self.on_teleport:
            listener(before)

    # Readings

    @cached_property
    def sensors(self) -> dict[str, Sensor]:
        """By name. Each has `read()`."""
        return sensors_of(self.name, self._row, self._rig)

    @property
    def state(self) -> State:
        return State(self._motion.copy(), self._aground.item() != 0, self._core.time, self._world.geodesy)

    @property
    def actuators(self) -> dict[str, float]:
        """Where each really is."""
        return dict(zip(self.servos, self._values.tolist(), strict=True))

    @property
    def orders(self) -> dict[str, float]:
        """Where each has been told to go."""
        return dict(zip(self.servos, self._orders.tolist(), strict=True))

    @property
    def mode(self) -> str:
        """manual, turn_rate, heading, hold or route."""
        return _MODES[self._mode.item()]

    @property
    def can_sway(self) -> bool:
        """Whether the autopilot can move it sideways."""
        return bool(self._pilots["can_sway"][self._states["kind"].item()])

    def _measure(self) -> Array:
        return np.array(probe.measure_loads(*self._core.sea.arrays, self._models, self._states.copy()))

    @property
    def forces(self) -> dict[str, Array]:
        """X, Y, Z, K, M and N by cause, about the origin in body axes."""
        return dict(zip(CAUSES, self._measure(), strict=False))

    @property
    def acceleration(self) -> Array:
        """The rate of change of `state.velocity`."""
        return self._measure()[-2]

    @property
    def water_velocity(self) -> Array:
        """As `state.velocity`, but through the water."""
        return self._measure()[-1]

    def _clearance(self, motion: Array) -> float:
        return probe.least_clearance(self._world.terrain, self._world.heights, self.design.hull.points, motion)

    @property
    def clearance(self) -> float:
        """The least depth under the hull, in metres."""
        return self._clearance(self._motion)

    @property
    def time_to_grounding(self) -> float:
        """On its present course and speed, at this tide. Infinite if that is more than ten minutes."""
        return time_to_grounding(self._core.sea, self.design, self._motion, self._core.time)
