"""The arrays that the compiled loop works on, and the threads that run it."""

import math
import os
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

import numba
import numpy as np

from usv_sim.control import team
from usv_sim.control.layout import INTENT, MANUAL, PILOT
from usv_sim.control.loop import advance
from usv_sim.physics.history import History
from usv_sim.physics.layout import MODEL, STATE, Array, blank
from usv_sim.simulation.arena import Arena
from usv_sim.simulation.outfit import Outfit
from usv_sim.world.sea import Sea

_VESSELS_PER_THREAD = 100  # with fewer, the threads spend their time meeting
Rows = slice | Array
_direct: Any = None


def _first_advance(*arguments: Any) -> int:
    """The types never change, so later calls skip numba's look at them, which costs as much as a step."""
    global _direct
    taken = advance(*arguments)
    _direct = advance.get_overload(tuple(map(numba.typeof, arguments)))  # type: ignore[attr-defined]
    return taken


class Core:
    """A row of `states` and `intents` is a vessel. A row of `models` and `pilots` is a kind of vessel."""

    def __init__(self, sea: Sea, arena: Arena, history: History, outfits: list[Outfit], step: float) -> None:
        self.sea, self.arena, self.history, self.step = sea, arena, history, step
        size = history.placed.size
        kinds = {id(outfit): outfit for outfit in outfits}
        self.models, self.pilots = blank(MODEL, len(kinds)), blank(PILOT, len(kinds))
        self.states, self.intents = blank(STATE, size), blank(INTENT, size)
        rows = {key: row for row, key in enumerate(kinds)}
        for row, outfit in enumerate(kinds.values()):
            self.models[row], self.pilots[row] = outfit.design.model[0], outfit.pilot
        self.states["kind"] = [rows[id(outfit)] for outfit in outfits]
        self.states["servos"]["cos"] = 1.0
        self.routes: dict[int, Array] = {}
        self.waypoints = np.zeros((0, 2))
        self.routes_changed = False
        self.steps = sea.scene["steps"]  # a view
        self.due = math.inf  # the step at which Python next has something to do
        self.set_threads(min(len(os.sched_getaffinity(0)), max(size // _VESSELS_PER_THREAD, 1)))
        sea.scene["step"] = step

    @property
    def time(self) -> float:
        return self.steps.item() * self.step

    def set_threads(self, count: int) -> None:
        self.threads = min(count, self.states.size)
        self._team = np.array([self.threads, 0, 0, 0])
        self._helpers = ThreadPoolExecutor(self.threads - 1) if self.threads > 1 else None

    def neutral(self, rows: Rows) -> None:
        for name, value in (("mode", MANUAL), ("throttle", 0.0), ("rudder", 0.0), ("arriving", False)):
            self.intents[name][rows] = value
        self.states["servos"]["order"][rows] = 0.0

    def engage(self, rows: Rows, mode: int, **intent: Any) -> None:
        """Hand these vessels to the autopilot."""
        intents = self.intents
        if (is_manual := intents["mode"][rows] == MANUAL).any():
            fresh = rows[is_manual] if isinstance(rows, np.ndarray) else rows
            self.states["servos"]["order"][fresh] = 0.0
            intents["waited"][fresh] = intents["kick"][fresh] = intents["disturbance"][fresh] = 0
        for name, value in (
            {"sideways": 0.0, "turn_rate": 0.0, "arriving": False, "mode": mode, "due": 0} | intent
        ).items():
            intents[name][rows] = value

    def set_route(self, row: int, points: Array) -> None:
        self.routes[row], self.routes_changed = points, True
        self.intents["waypoint"][row] = self.intents["route_start"][row]

    def advance(self, steps: int) -> int:
        if self.routes_changed:
            self._pack_routes()
        vessels = self.models, self.states, self.pilots, self.intents, self.waypoints
        arrays = *self.sea.arrays, *vessels, *self.arena.arrays, self.history.motions
        if self._helpers:
            return self._advance_together(self._helpers, arrays, steps)
        taken = (_direct or _first_advance)(*arrays, self._team, 0, steps)
        if taken >= 0:
            self._team[team.HAS_EVENTS] = False
        return taken

    def _advance_together(self, pool: ThreadPoolExecutor, arrays: Any, steps: int) -> int:
        members = self._team.copy()
        share: Any = partial(advance, *arrays)
        helpers: list[Future[int]] = []
        try:
            helpers += (pool.submit(share, members, member, steps) for member in range(1, self.threads))
            return share(members, 0, steps)
        except BaseException:  # Ctrl-C before our own share began: the others must not wait for it
            members[team.IS_ABANDONED] = True
            raise
        finally:
            wait(helpers)

    def _pack_routes(self) -> None:
        """Lay the routes end to end. It is put off until a step, so that routing a whole fleet takes linear time."""
        rows, lengths = list(self.routes), [len(points) for points in self.routes.values()]
        ends = np.cumsum(lengths)
        self.intents["waypoint"][rows] += ends - lengths - self.intents["route_start"][rows]
        self.intents["route_start"][rows], self.intents["route_end"][rows] = ends - lengths, ends
        self.waypoints, self.routes_changed = np.concatenate(list(self.routes.values())), False

    def _changing(self, steps: int) -> tuple[Array, ...]:
        # As bytes, because numpy copies records field by field.
        records = self.states.view(np.uint8), self.intents.view(np.uint8)
        return *records, self.history.placed, self.history.motions[: steps + 1]

    def save(self) -> Any:
        steps = self.steps.item()
        routes = dict(self.routes), self.waypoints, self.routes_changed
        return steps, [array.copy() for array in self._changing(steps)], routes

    def restore(self, saved: Any) -> None:
        steps, arrays, (routes, self.waypoints, self.routes_changed) = saved
        self.steps[0], self.routes = steps, dict(routes)
        for array, values in zip(self._changing(steps), arrays, strict=True):
            array[:] = values
