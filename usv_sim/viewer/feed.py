"""What the viewer knows of a run, at any time in it. Messages fill it alike, live or from a recording."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from usv_sim.config.conditions import Conditions
from usv_sim.config.obstacles import ObstacleChanges, ObstaclePlaces
from usv_sim.config.scenario import Scenario
from usv_sim.errors import CommandError
from usv_sim.physics.layout import Array
from usv_sim.recording.fields import JOINT_FIELDS, fleet_of, json_of, model_of, motion_of, seconds_of
from usv_sim.scoring.verdict import Verdict
from usv_sim.vessel.design import Design, load_designs
from usv_sim.world.obstacles import Catalogue, Placed
from usv_sim.world.sea import Sea

_TRACK_POINTS = 2000
_LIVE_SAMPLES = 8000
_MOST_NEAR = 24


@cache
def _verdicts() -> TypeAdapter[Verdict]:
    return TypeAdapter(Verdict)


class Series:
    """Rows of numbers against time. With `keeps`, older rows are forgotten once there are that many."""

    def __init__(self, width: int, keeps: float) -> None:
        self._table, self._keeps = np.zeros((1 + width, 64)), keeps
        self.size = 0

    @property
    def times(self) -> Array:
        return self._table[0, : self.size]

    @property
    def rows(self) -> Array:
        return self._table[1:, : self.size].T

    def add(self, time: float, row: Any) -> None:
        self.size = int(self.times.searchsorted(time))  # a restarted simulator goes back in time
        if self.size >= self._keeps:
            self.keep(slice(self.size // 2, None))
        elif self.size == self._table.shape[1]:
            self._table = np.concatenate([self._table, self._table], axis=1)
        self._table[0, self.size], self._table[1:, self.size] = time, row
        self.size += 1

    def keep(self, part: slice) -> None:
        kept = self._table[:, : self.size][:, part].copy()
        self.size = kept.shape[1]
        self._table[:, : self.size] = kept

    def last_by(self, time: float) -> Array:
        return self._table[1:, max(int(self.times.searchsorted(time)) - 1, 0)]

    def between(self, times: Array, most: float = 1.0) -> tuple[Array, Array, Array]:
        """For each time, the rows before and after it, and how far it is from the one to the other."""
        after = self.times.searchsorted(times).clip(0, max(self.size - 1, 0))
        first, second = self._table[:, np.maximum(after - 1, 0)], self._table[:, after]
        share = np.clip((times - first[0]) / np.maximum(second[0] - first[0], 1e-12), 0, most)
        return first[1:].T, second[1:].T, share[:, None]


class Changes:
    """A value that holds from each time that it is set."""

    def __init__(self, first: Any, keeps: float) -> None:
        self._times, self._values, self._keeps = [-math.inf], [first], keeps

    def add(self, time: float, value: Any) -> None:
        end = bisect_left(self._times, time)
        del self._times[end:], self._values[end:]
        if len(self._times) >= self._keeps:
            del self._times[1 : end // 2], self._values[1 : end // 2]
        self._times.append(time)
        self._values.append(value)

    def at(self, time: float) -> tuple[Any, float]:
        """The value, and since when."""
        i = bisect_right(self._times, time) - 1
        return self._values[i], self._times[i]


@dataclass
class BoatReading:
    motion: Array
    actuators: dict[str, float]
    orders: dict[str, float]
    source: str
    mode: str
    contact: dict[str, Any]  # the last contact event
    contact_age: float


class BoatFeed:
    def __init__(self, design: Design, keeps: float, is_traffic: bool) -> None:
        # Traffic is told of less often than the picture moves, so it is carried on a little past its last place.
        self.is_traffic, self._lead = is_traffic, 2.0 if is_traffic else 1.0
        self.design, self._names = design, [servo.name for servo in design.servos]
        self.motions, self.actuators = Series(13, keeps), Series(len(self._names), keeps)
        self.orders, self.contact = Changes([0.0] * len(self._names), keeps), Changes({}, keeps)
        self.source, self.mode = Changes("none", keeps), Changes("manual", keeps)
        self.track, self._track_gap = Series(2, math.inf), 0.3 * design.spec.length

    def add_motion(self, time: float, motion: Array) -> None:
        if not (np.abs(motion).max() < 1e9 and 0.9 < motion[3:7] @ motion[3:7] < 1.1):
            raise CommandError("It is not a possible pose.")
        self.motions.add(time, motion)
        if not self.track.size or math.dist(self.track.rows[-1], motion[:2]) > self._track_gap:
            self.track.add(time, motion[:2])
            if self.track.size > _TRACK_POINTS:
                self.track.keep(slice(None, None, 2))
                self._track_gap *= 2

    def joints_of(self, message: Any) -> list[float]:
        fields = [JOINT_FIELDS[servo.unit] for servo in self.design.servos]
        if list(message.name) != self._names or any(len(getattr(message, field)) != len(fields) for field, _ in fields):
            raise CommandError("It is not of this scenario's vessel.")
        return np.nan_to_num(
            [getattr(message, field)[i] / factor for i, (field, factor) in enumerate(fields)], posinf=0, neginf=0
        ).tolist()

    def motions_at(self, times: Array) -> Array:
        first, second, share = self.motions.between(times, self._lead)
        second[:, 3:7] *= np.where((first[:, 3:7] * second[:, 3:7]).sum(axis=1, keepdims=True) < 0, -1, 1)
        motions = first + share * (second - first)
        motions[:, 3:7] /= np.linalg.norm(motions[:, 3:7], axis=1, keepdims=True)
        return motions

    def at(self, time: float) -> BoatReading:
        first, second, share = self.actuators.between(np.array([time]))
        contact, since = self.contact.at(time)
        return BoatReading(
            self.motions_at(np.array([time]))[0],
            dict(zip(self._names, (first + share * (second - first))[0].tolist(), strict=True)),
            dict(zip(self._names, self.orders.at(time)[0], strict=True)),
            self.source.at(time)[0],
            self.mode.at(time)[0],
            contact,
            time - since,
        )


class Feed:
    def __init__(self, scenario: Scenario, keeps_all: bool = False) -> None:
        keeps = math.inf if keeps_all else _LIVE_SAMPLES
        self._sea = Sea(scenario, with_current=False)
        self.scenario, self.world = scenario, self._sea.world
        self.low_water = self._sea.low_water
        self._catalogue = Catalogue(scenario, self.world)
        self.obstacle_changes, self.obstacle_places = Changes(self._catalogue.changes, keeps), Changes({}, keeps / 100)
        connected = set(scenario.connected)
        self.boats = {
            name: BoatFeed(design, keeps if name in connected else keeps / 10, name not in connected)
            for name, design in load_designs(scenario).items()
        }
        self.verdict = Changes(None, keeps)
        self.conditions = Changes(Conditions.at_start(scenario), keeps)
        self.start, self.end = math.inf, 0.0
        self._near: tuple[str, int, list[str]] = "", 0, []

        # Each takes the clock when the message came, and the message.
        self.handlers: dict[str, Callable[[float, Any], None]] = {
            "/sim/conditions": self._on_conditions,
            "/sim/events": self._on_event,
            "/sim/checks": self._on_verdict,
            "/sim/obstacles": self._on_obstacles,
            "/sim/obstacle_places": lambda clock, message: self.obstacle_places.add(
                clock, model_of(ObstaclePlaces, message).places
            ),
        }
        if len(connected) < len(self.boats):
            self.handlers["/sim/fleet"] = self._on_fleet
        for name in scenario.connected:
            for topic in ("odom_ned", "joint_states", "joint_orders", "control/source", "control/mode"):
                self.handlers[f"/{name}/{topic}"] = partial(self._on_boat, self.boats[name], topic)

    @property
    def is_ready(self) -> bool:
        return all(boat.motions.size for boat in self.boats.values())

    def _on_boat(self, boat: BoatFeed, topic: str, clock: float, message: Any) -> None:
        if topic == "odom_ned":
            boat.add_motion(time := seconds_of(message.header.stamp), motion_of(message))
            self.start, self.end = min(self.start, time), time
        elif topic == "joint_states":
            boat.actuators.add(seconds_of(message.header.stamp), boat.joints_of(message))
        elif topic == "joint_orders":
            boat.orders.add(min(seconds_of(message.header.stamp), clock), boat.joints_of(message))
        else:
            (boat.source if topic == "control/source" else boat.mode).add(clock, message.data)

    def _on_fleet(self, _: float, message: Any) -> None:
        time, motions = fleet_of(message, len(self.boats))
        for boat, motion in zip(self.boats.values(), motions, strict=True):
            if boat.is_traffic:
                boat.add_motion(time, motion)
        if not self.scenario.connected:
            self.start, self.end = min(self.start, time), time

    def _on_verdict(self, clock: float, message: Any) -> None:
        try:
            self.verdict.add(clock, _verdicts().validate_json(message.data))
        except ValidationError:
            raise CommandError("It is not a verdict.") from None

    def nearest(self, name: str, clock: float) -> list[str]:
        """That vessel, and those around it."""
        if len(self.boats) <= _MOST_NEAR:
            return list(self.boats)
        if self._near[:2] != (name, int(clock)):
            places = {other: boat.motions.last_by(clock)[:2] for other, boat in self.boats.items()}
            names = sorted(places, key=lambda other: (other != name, math.dist(places[other], places[name])))
            self._near = name, int(clock), names[:_MOST_NEAR]
        return self._near[2]

    def _on_conditions(self, _: float, message: Any) -> None:
        conditions = model_of(Conditions, message)
        self.conditions.add(conditions.epoch + conditions.start, conditions)

    def _on_event(self, _: float, message: Any) -> None:
        event = json_of(message)
        if (
            str(event.get("kind")).startswith("contact")
            and isinstance(event.get("time"), float)
            and str(event.get("vessel")) in self.boats
        ):
            self.boats[event["vessel"]].contact.add(event["time"], event)

    def _on_obstacles(self, clock: float, message: Any) -> None:
        self._catalogue.adopt(model_of(ObstacleChanges, message))  # now, so that a bad one is refused now
        self.obstacle_changes.add(clock, self._catalogue.changes)

    def obstacles_at(self, clock: float) -> tuple[dict[str, Placed], dict[str, tuple[float, float]]]:
        """As they were put, and where those are that have moved."""
        if (changes := self.obstacle_changes.at(clock)[0]) is not self._catalogue.changes:
            self._catalogue.adopt(changes)
        return self._catalogue.placed, self.obstacle_places.at(clock)[0]

    def sea_at(self, clock: float) -> tuple[Sea, float]:
        """The sea, and the simulated time at that reading of the clock."""
        conditions = self.conditions.at(clock)[0]
        if conditions is not self._sea.conditions:
            self._sea.change(conditions)
        return self._sea, clock - conditions.epoch
