"""The arrays that the compiled loop works on."""

import numpy as np

from usv_sim.control.layout import INTENT, PILOT
from usv_sim.control.loop import advance
from usv_sim.physics.layout import MODEL, STATE, Array, blank
from usv_sim.simulation.arena import Arena
from usv_sim.world.sea import Sea


class Fleet:
    """One row of each array is one vessel."""

    def __init__(self, sea: Sea, arena: Arena, size: int, step: float) -> None:
        self.sea, self.arena, self.step = sea, arena, step
        self.models, self.states = blank(MODEL, size), blank(STATE, size)
        self.pilots, self.intents = blank(PILOT, size), blank(INTENT, size)
        self.routes: dict[int, Array] = {}
        self.waypoints = np.zeros((0, 2))
        self.routes_changed = False
        self.steps = sea.scene["steps"]  # a view
        sea.scene["step"] = step

    @property
    def time(self) -> float:
        return self.steps.item() * self.step

    def clear(self) -> None:
        for records in (self.states, self.intents):
            records.view(np.uint8)[:] = 0
        self.states["servos"]["cos"] = 1.0
        self.steps[0] = 0
        self.routes.clear()
        self.routes_changed = False

    def set_route(self, row: int, points: Array) -> None:
        self.routes[row], self.routes_changed = points, True
        self.intents["waypoint"][row] = self.intents["route_start"][row]

    def advance(self, steps: int) -> int:
        if self.routes_changed:
            self._pack_routes()
        vessels = self.models, self.states, self.pilots, self.intents, self.waypoints
        return advance(*self.sea.arrays, *vessels, *self.arena.arrays, steps)

    def _pack_routes(self) -> None:
        """Lay the routes end to end. It is put off until a step, so that routing a whole fleet takes linear time."""
        rows, lengths = list(self.routes), [len(points) for points in self.routes.values()]
        ends = np.cumsum(lengths)
        self.intents["waypoint"][rows] += ends - lengths - self.intents["route_start"][rows]
        self.intents["route_start"][rows], self.intents["route_end"][rows] = ends - lengths, ends
        self.waypoints, self.routes_changed = np.concatenate(list(self.routes.values())), False
