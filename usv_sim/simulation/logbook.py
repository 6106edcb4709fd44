"""A run's tracks and totals, in a fixed amount of memory however long it lasts."""

import math
from typing import Any

from usv_sim.simulation.readings import Event
from usv_sim.simulation.simulation import Simulation

_MOST_POINTS = 2000


class Logbook:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._every = max(1, round(0.25 * sim.time_scale / sim.time_step))
        self._last_step = -self._every
        self.tracks: dict[str, list[Any]] = {name: [] for name in sim.vessels}
        self.distances = dict.fromkeys(sim.vessels, 0.0)
        self.contacts: dict[str, list[Any]] = {name: [] for name in sim.vessels}
        self.contact_counts = dict.fromkeys(sim.vessels, 0)
        self.finished: set[str] = set()
        sim.on_event.append(self._on_event)
        self.sample()

    def _on_event(self, event: Event) -> None:
        if event.kind == "route_finished":
            self.finished.add(event.vessel)
        elif event.kind == "contact_begin":
            self.contact_counts[event.vessel] += 1
            if self.contact_counts[event.vessel] <= _MOST_POINTS:
                self.contacts[event.vessel].append(event.position[:2])

    def sample(self, now: bool = False) -> None:
        steps = self._sim.steps
        was_reset = steps < self._last_step
        if not (now or was_reset or steps - self._last_step >= self._every):
            return
        self._last_step = steps
        if was_reset:
            self.finished.clear()
        for name, boat in self._sim.vessels.items():
            track, place = self.tracks[name], boat.state.position[:2].tolist()
            if was_reset:
                track.clear()
            self.distances[name] += math.dist(track[-1], place) if track else 0.0
            track.append(place)
        if len(next(iter(self.tracks.values()))) > _MOST_POINTS:
            self.tracks = {name: track[::2] for name, track in self.tracks.items()}
            self._every *= 2
