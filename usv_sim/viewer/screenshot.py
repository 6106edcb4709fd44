"""The last moment of a run, drawn in full detail with no screen."""

import dataclasses
import os
from pathlib import Path

from usv_sim.errors import ConfigError
from usv_sim.simulation import Event, Simulation
from usv_sim.simulation.authority import Authority
from usv_sim.viewer.feed import Feed

SIZE = (1280, 720)


def save_frame(feed: Feed, clock: float, path: Path, camera: str = "chase") -> None:
    os.environ.pop("DISPLAY", None)  # off screen, the picture is the same on any machine
    from usv_sim.viewer.viewer import Viewer
    from usv_sim.viewer.window import Window

    window = Window(2 * SIZE[0], 2 * SIZE[1], visible=False)  # then halved, which smooths the edges
    try:
        viewer = Viewer(feed, window, "still")
        viewer.camera.mode = camera
        viewer.camera.drag(0.45 * (camera == "chase"), 0.0)  # from the quarter, one sees more of the boat
        viewer.draw(clock)
        window.capture().reduce(2).save(path)
    except OSError as error:
        raise ConfigError(f"The screenshot cannot be written to {path}: {error.strerror}.") from None
    finally:
        window.close()


class Photographer:
    """Fills a feed straight from a simulation. Call `sample` as the run goes, or `sample_all` for a replay."""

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

    def save(self, path: Path, camera: str = "chase") -> None:
        self.sample_all()
        save_frame(self.feed, self._sim.time, path, camera)
