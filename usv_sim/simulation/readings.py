"""What a simulation tells its user. World axes are north-east-down, body axes forward-starboard-down."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from usv_sim.physics.attitude import angles_from
from usv_sim.physics.layout import Array, Vector3
from usv_sim.world.geodesy import Geodesy

# A blow is a harder touch, or one on another bottom, within a contact. Only the checks hear of it.
EventKind = Literal[
    "blow", "contact_begin", "contact_end", "overlap_begin", "overlap_end", "left_map", "route_finished"
]


@dataclass(frozen=True)
class Event:
    kind: EventKind
    vessel: str
    step: int
    time: float
    position: Vector3  # of the touch, or of the vessel
    other: str | None = None  # what it touched: the name of a vessel or an obstacle, or sand, mud or rock
    other_kind: Literal["ground", "obstacle", "vessel"] | None = None
    normal: Vector3 | None = None  # pointing out of that
    closing_speed: float | None = None


class State:
    """A vessel at one instant. It does not change when the simulation goes on."""

    __slots__ = ("_geodesy", "aground", "motion", "time")

    def __init__(self, motion: Array, aground: bool, time: float, geodesy: Geodesy) -> None:
        self.motion, self._geodesy = motion, geodesy
        self.aground, self.time = aground, time

    @property
    def position(self) -> Array:
        """North, east and down, in metres."""
        return self.motion[:3]

    @property
    def quaternion(self) -> Array:
        """w, x, y and z of the rotation from body axes to world axes."""
        return self.motion[3:7]

    @property
    def attitude(self) -> Array:
        """Roll, pitch and heading, in radians within ±pi. Heading is from the projection's north."""
        return np.array(angles_from(self.motion[3:7].tolist()))

    @property
    def velocity(self) -> Array:
        """u, v, w, p, q and r: in body axes, over the ground."""
        return self.motion[7:]

    @property
    def speed(self) -> float:
        """Over the ground, in the body's x-y plane."""
        return math.hypot(self.motion[7], self.motion[8])

    @property
    def capsized(self) -> bool:
        """Whether it is more than 90° from upright."""
        return bool(self.motion[4] ** 2 + self.motion[5] ** 2 > 0.5)

    @property
    def latitude(self) -> float:
        return self._geodesy.to_geodetic(self.motion[0], self.motion[1])[0]

    @property
    def longitude(self) -> float:
        return self._geodesy.to_geodetic(self.motion[0], self.motion[1])[1]

    def __repr__(self) -> str:
        parts = (f"{name}={getattr(self, name).round(3).tolist()}" for name in ("position", "attitude", "velocity"))
        return f"State(time={self.time:g}, {', '.join(parts)}, aground={self.aground})"
