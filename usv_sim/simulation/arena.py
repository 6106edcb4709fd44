"""The arrays of the bodies that can collide, kept in step with the vessels and the obstacles."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from usv_sim.config.obstacles import Collider
from usv_sim.physics.bodies import layout
from usv_sim.physics.bodies.layout import ARENA, BODY, CHANNELS, MOTIONS, PAIR, RESPONSES
from usv_sim.physics.layout import GRAVITY, Array, Record, blank, fill
from usv_sim.vessel.design import Design
from usv_sim.world.fields import cells_of
from usv_sim.world.obstacles import Placed

_GRID_CELLS = 128  # a side, at most
_FLOAT_INTERVAL = 0.2  # s between the steps of a floating obstacle; ten times that while nothing disturbs it
_DENSITY = 1025.0


def _pack_outline(body: Record, channel: str, corners: Array, radius: float = 0.0) -> None:
    body["corners"][: len(corners)] = corners
    reach = math.sqrt(max(x * x + y * y for x, y in corners)) + radius
    fill(body, corner_count=len(corners), radius=radius, reach=reach, channel=CHANNELS.index(channel))


def _pack_collider(body: Record, collider: Collider) -> None:
    fill(body, restitution=collider.restitution, friction=collider.friction)
    body["responses"] = [RESPONSES.index(getattr(collider.responses, other)) for other in CHANNELS]


def pack_hull(design: Design) -> Record:
    body, model, points = blank(BODY)[0], design.model[0], design.hull.points
    _pack_outline(body, "vessel", design.hull.outline(layout.MAX_CORNERS))
    fill(body, motion=layout.VESSEL, top=points[:, 2].min(), bottom=points[:, 2].max(), skin=body["reach"])
    fill(body, inverse_mass=model["inverse_mass"][0, 0], release_time=model["shape"]["release_time"])
    return body


def pack_vessel(hull: Record, collider: Collider) -> Record:
    body = hull.copy()
    _pack_collider(body, collider)
    return body


def _pack_obstacle(placed: Placed, time: float) -> Record:
    body, spec = blank(BODY)[0], placed.spec
    floats, height = spec.motion != "fixed", spec.extent[2]
    _pack_collider(body, spec)
    _pack_outline(body, spec.channel or ("dynamic" if floats else "static"), np.array(placed.corners), placed.rounding)
    for prefix in ("", "home_", "listed_"):
        body[f"{prefix}north"], body[f"{prefix}east"] = placed.north, placed.east
    fill(
        body, motion=MOTIONS.index(spec.motion), cos=math.cos(placed.heading), sin=math.sin(placed.heading), stamp=time
    )
    fill(body, top=-spec.elevation - height / 2, bottom=-spec.elevation + height / 2, is_round=spec.shape != "box")
    if floats:
        # What it displaces, roughly, and half as much again for the water that moves with it.
        wet = min(max(height / 2 - spec.elevation, 0.1 * height), height) * spec.extent[0] * spec.extent[1]
        mass = spec.mass or _DENSITY * wet * (1.0 if spec.shape == "box" else 0.55)
        pendulum = math.sqrt(GRAVITY / body["reach"])
        fill(
            body,
            inverse_mass=1 / (1.5 * mass),
            drag_rate=0.25 * pendulum,
            release_time=1 / pendulum,
            leeway=spec.leeway,
        )
        fill(body, scope=spec.scope, skin=spec.scope + body["reach"] if spec.motion == "moored" else body["reach"])
    return body


def pack_obstacles(obstacles: dict[str, Placed]) -> Array:
    return np.array([_pack_obstacle(placed, 0.0) for placed in obstacles.values()], BODY)


class Arena:
    def __init__(self, vessels: dict[str, Record], obstacles: list[str], packed: Array, unscaled_step: float) -> None:
        self.record = blank(ARENA)
        steps = max(1, round(_FLOAT_INTERVAL / unscaled_step))
        fill(self.record, float_interval=steps, drift_interval=10 * steps)
        self.names = [*vessels, *obstacles]
        self.bodies = np.concatenate(
            [np.array(list(vessels.values()), BODY).view(np.uint8), packed.view(np.uint8)]
        ).view(BODY)
        self.pairs = blank(PAIR, 64)
        self._index()

    def save(self) -> Any:
        return [array.copy() for array in self.arrays], list(self.names), dict(self.numbers)

    def restore(self, saved: Any) -> None:
        self.record, self.bodies, self.pairs, self.index = (array.copy() for array in saved[0])
        self.names, self.numbers = list(saved[1]), dict(saved[2])

    def _index(self) -> None:
        """Put what stays near one place into a grid, and list the rest."""
        bodies, motion = self.bodies, self.bodies["motion"]
        self.numbers = {name: number for number, name in enumerate(self.names) if name}
        still = np.flatnonzero((motion == layout.FIXED) | (motion == layout.MOORED))
        roamers, awake = (
            np.flatnonzero((motion == layout.VESSEL) | (motion == layout.DRIFTING)),
            np.flatnonzero(bodies["is_awake"]),
        )
        middles = np.column_stack([bodies["home_north"][still], bodies["home_east"][still]])
        reach = (bodies["reach"] + bodies["skin"])[still, None]
        corner, span = (middles.min(axis=0), np.ptp(middles, axis=0)) if still.size else (np.zeros(2), np.zeros(2))
        cell = max(span.max() / _GRID_CELLS, 2 * np.mean(reach) if still.size else 1.0)
        shape = (span // cell + 1).astype(int)
        low, high = (np.clip((middles + side * reach - corner) // cell, 0, shape - 1).astype(int) for side in (-1, 1))
        owner, row, column = cells_of(low, high - low + 1)
        cells = row * shape[1] + column
        starts = shape.prod() + 1 + np.append(0, np.bincount(cells, minlength=shape.prod()).cumsum())
        lists = still[owner[np.argsort(cells, kind="stable")]]
        self.index = np.concatenate([starts, lists, roamers, np.zeros_like(roamers), awake, np.zeros(bodies.size, int)])
        fill(self.record, south=corner[0], west=corner[1], cell=cell, rows=shape[0], columns=shape[1], is_stale=True)
        fill(
            self.record,
            roamers=starts[-1],
            roamer_count=roamers.size,
            buckets=starts[-1] + roamers.size,
            awake=starts[-1] + 2 * roamers.size,
            awake_count=awake.size,
        )
        self.record["drifter_count"] = (motion == layout.DRIFTING).sum()

    @property
    def arrays(self) -> tuple[Array, Array, Array, Array]:
        return self.record, self.bodies, self.pairs, self.index

    @property
    def near(self) -> Array:
        return self.pairs[: self.record["pair_count"].item()]

    def grow_if_full(self) -> None:
        if self.record["is_full"].item():
            self.pairs = np.concatenate([self.pairs, blank(PAIR, 3 * self.pairs.size)], dtype=PAIR)

    def release(self, names: Iterable[str]) -> None:
        """Flag the end of every touch of these bodies."""
        numbers, near = [self.numbers[name] for name in names], self.near
        for i in np.flatnonzero(
            near["is_touching"] * (np.isin(near["first"], numbers) | np.isin(near["second"], numbers))
        ):
            near["is_touching"][i], near["event"][i] = False, layout.ENDED
            self.bodies["touching"][[near["first"][i], near["second"][i]]] -= 1

    def take_events(self) -> Iterator[Record]:
        near = self.near
        for i in np.flatnonzero(near["event"]):
            yield near[i].copy()
            near["event"][i] = 0

    def update(self, removed: Iterable[str], placed: dict[str, Placed], time: float) -> None:
        """What is removed must have been released. What is moved keeps its touches."""
        for name in removed:
            number = self.numbers.pop(name)
            self.bodies[number], self.names[number] = blank(BODY)[0], ""
        free = [number for number, name in enumerate(self.names) if not name]
        extra = max(len(placed.keys() - self.numbers.keys()) - len(free), 0)
        free += range(len(self.names), len(self.names) + extra)
        self.bodies, self.names = (
            np.concatenate([self.bodies, blank(BODY, extra)], dtype=BODY),
            self.names + [""] * extra,
        )
        for name, obstacle in placed.items():
            number = self.numbers[name] if name in self.numbers else free.pop(0)
            touching = self.bodies["touching"][number]
            self.bodies[number], self.names[number] = _pack_obstacle(obstacle, time), name
            self.bodies["touching"][number] = touching
        self._index()

    def places(self, numbers: Array | list[int], time: float) -> Array:
        bodies = self.bodies[numbers]
        later = time - bodies["stamp"]
        return np.column_stack(
            [bodies["north"] + later * bodies["speed_north"], bodies["east"] + later * bodies["speed_east"]]
        )

    def displaced(self, time: float) -> dict[str, list[float]]:
        """The places of the obstacles that are not where they were put."""
        if not self.record["awake_count"].item() + self.record["drifter_count"].item():
            return {}
        numbers = np.flatnonzero(self.bodies["is_awake"] | (self.bodies["motion"] == layout.DRIFTING))
        return dict(zip((self.names[number] for number in numbers), self.places(numbers, time).tolist(), strict=True))
