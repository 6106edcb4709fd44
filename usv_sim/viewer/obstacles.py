"""The obstacles in the picture: the fixed ones as one mesh, and the floating ones riding the waves."""

import math

import numpy as np

from usv_sim.scene.boats import shade
from usv_sim.scene.obstacles import obstacle_solid
from usv_sim.scene.shapes import Solid, together
from usv_sim.scene.view import View
from usv_sim.viewer.feed import Feed
from usv_sim.viewer.window import Window
from usv_sim.world.obstacles import Placed

_MOST_FIXED, _MOST_FLOATING = 150, 24  # those that look largest are drawn


class ObstacleLayer:
    def __init__(self, feed: Feed, window: Window) -> None:
        self._feed, self._window = feed, window
        self._placed: dict[str, Placed] | None = None
        self._solids: dict[str, tuple[Placed, Solid]] = {}
        self._floating: list[str] = []

    def _put(self, name: str, solid: Solid | None, view: View, is_new: bool) -> None:
        if is_new:
            self._window.remove(name)
        if solid:
            faces = np.arange(len(solid.corners)).reshape(-1, 3) if is_new else None
            self._window.put(name, solid.corners, faces, shade(solid, view.eye, self._feed.world.scale))

    def _choose(self, placed: dict[str, Placed], places: dict[str, tuple[float, float]], view: View) -> None:
        def smallness(name: str) -> float:
            item = placed[name]
            return math.dist(places.get(name, (item.north, item.east)), view.eye[:2]) / max(item.spec.extent)

        names = sorted(placed, key=smallness)
        fixed = [name for name in names if placed[name].spec.motion == "fixed"][:_MOST_FIXED]
        self._floating = [name for name in names if placed[name].spec.motion != "fixed"][:_MOST_FLOATING]
        known = {name: pair for name, pair in self._solids.items() if pair[0] is placed.get(name)}
        self._solids = {
            name: known.get(name) or (placed[name], obstacle_solid(placed[name], self._feed.world.scale))
            for name in fixed + self._floating
        }
        solids = [
            solid.moved((item.north, item.east, -item.spec.elevation))
            for item, solid in map(self._solids.__getitem__, fixed)
        ]
        self._put("fixed obstacles", together(solids) if solids else None, view, True)
        if self._floating:
            parts = [self._solids[name][1] for name in self._floating]
            self._afloat, self._owner = (
                together(parts),
                np.repeat(np.arange(len(parts)), [len(part.corners) for part in parts]),
            )

    def draw(self, clock: float, view: View, has_moved: bool) -> None:
        placed, places = self._feed.obstacles_at(clock)
        is_new = has_moved or placed is not self._placed
        if is_new:
            self._placed = placed
            self._choose(placed, places, view)
        if not self._floating:
            return self._put("floating obstacles", None, view, True)
        sea, time = self._feed.sea_at(clock)
        items = [placed[name] for name in self._floating]
        middles = np.array(
            [
                (*places.get(name, (item.north, item.east)), -item.spec.elevation)
                for name, item in zip(self._floating, items, strict=True)
            ]
        )
        surface = sea.surface(middles[:, 0], middles[:, 1], time)
        middles[:, 2] -= surface[:, 0]
        # A small tilt with the wave's slope, as a shear.
        corners, slopes = self._afloat.corners, surface[self._owner, 1:3]
        tilt = np.column_stack([slopes * corners[:, 2:], -(slopes * corners[:, :2]).sum(axis=1)])
        self._put(
            "floating obstacles", self._afloat._replace(corners=corners + tilt + middles[self._owner]), view, is_new
        )
