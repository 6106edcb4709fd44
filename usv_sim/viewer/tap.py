"""A feed that is filled straight from a simulation, with no ROS between."""

import dataclasses

from usv_sim.simulation import Event, Simulation
from usv_sim.simulation.authority import Authority
from usv_sim.viewer.feed import Feed


class Tap:
    """For a last frame, call `sample` as the run goes and `sample_all` at its end. For a replay, always the latter."""

    def __init__(self, sim: Simulation, authorities: dict[str, Authority], keeps_all: bool = False) -> None:
        self._sim, self._authorities = sim, authorities
        self.feed = Feed(sim.scenario, keeps_all)
        self.feed.start = sim.time
        sim.on_event.append(self._on_event)
        self.sample()

    def _on_event(self, event: Event) -> None:
        if event.kind.startswith("contact"):
            self.feed.boats[event.vessel].contact.add(event.time, dataclasses.asdict(event))

    def sample(self) -> None:
        self.feed.end = self._sim.time
        for name, boat in self._sim.vessels.items():
            self.feed.boats[name].add_motion(self._sim.time, boat.state.motion)

    def sample_all(self) -> None:
        self.sample()
        sim, feed, time = self._sim, self.feed, self._sim.time
        feed.conditions.add(time, sim.sea.conditions)
        feed.obstacle_changes.add(time, sim.obstacles.catalogue.changes)
        feed.obstacle_places.add(time, sim.obstacles.displaced())
        if sim.scenario.checks:
            feed.verdict.add(time, sim.verdict(final=False))
        for name, boat in sim.vessels.items():
            authority, its, route = self._authorities.get(name), feed.boats[name], sim.scenario.vessels[name].route
            its.actuators.add(time, list(boat.actuators.values()))
            its.orders.add(time, list(boat.orders.values()))
            its.source.add(time, authority.source if authority else "route" if route and not route.demo else "stack")
            its.mode.add(time, (authority and authority.operator_mode) or boat.mode)
