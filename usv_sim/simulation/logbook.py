"""A run's tracks and totals, in a fixed amount of memory however long it lasts."""

from typing import Any

from usv_sim.simulation.readings import Event
from usv_sim.simulation.simulation import Simulation

_MOST_POINTS = 2000


class Logbook:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        sim.on_event.append(self._on_event)
        self._begin()
        self.sample()

    def _begin(self) -> None:
        sim = self._sim
        self._every = max(1, round(0.25 * sim.time_scale / sim.time_step))
        self._last_step = -self._every
        self.tracks: dict[str, list[Any]] = {name: [] for name in sim.vessels}
        self.distances = dict.fromkeys(sim.vessels, 0.0)
        self.contacts: dict[str, list[Any]] = {name: [] for name in sim.vessels}
        self.contact_counts = dict.fromkeys(sim.vessels, 0)
        self.finished: set[str] = set()

    def _on_event(self, event: Event) -> None:
        if event.kind == "route_finished":
            self.finished.add(event.vessel)
        elif event.kind == "contact_begin":
            self.contact_counts[event.vessel] += 1
            if self.contact_counts[event.vessel] <= _MOST_POINTS:
                self.contacts[event.vessel].append(event.position[:2])

    def sample(self, now: bool = False) -> None:
        steps = self._sim.steps
        if steps < self._last_step:  # a reset
            self._begin()
        if not now and steps - self._last_step < self._every:
            return
        elapsed, self._last_step = (steps - max(self._last_step, 0)) * self._sim.time_step, steps
        for name, boat in self._sim.vessels.items():
            self.distances[name] += boat.state.speed * elapsed  # by the log, so that a teleport does not count
            self.tracks[name].append(boat.state.position[:2].tolist())
        if len(next(iter(self.tracks.values()))) > _MOST_POINTS:
            self.tracks = {name: track[::2] for name, track in self.tracks.items()}
            self._every *= 2
