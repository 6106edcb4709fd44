"""A run's tracks and totals, in a fixed amount of memory however long it lasts."""

from typing import Any

import numpy as np

from usv_sim.physics.layout import Array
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
        self.places: list[Array] = []  # north and east of each vessel
        self.distances = np.zeros(len(sim.vessels))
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
        fleet = self._sim.fleet
        self.distances += np.hypot(*fleet.velocity[:, :2].T) * elapsed  # by the log, so that a teleport does not count
        self.places.append(fleet.position[:, :2])
        if len(self.places) > max(_MOST_POINTS * min(1, 100 / len(fleet)), 50):
            self.places = self.places[::2]
            self._every *= 2
