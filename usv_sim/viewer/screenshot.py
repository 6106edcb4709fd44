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
    """Call `sample` as the run goes, for the track and the wake."""

    def __init__(self, sim: Simulation, authorities: dict[str, Authority]) -> None:
        self._sim, self._authorities = sim, authorities
        self.feed = Feed(sim.scenario)
        sim.on_event.append(self._on_event)
        self.sample()

    def _on_event(self, event: Event) -> None:
        if event.kind.startswith("contact"):
            self.feed.boats[event.vessel].contact.add(event.time, dataclasses.asdict(event))

    def sample(self) -> None:
        for name, boat in self._sim.vessels.items():
            self.feed.boats[name].add_motion(self._sim.time, boat.state.motion)

    def save(self, path: Path, camera: str = "chase") -> None:
        self.sample()
        time = self._sim.time
        self.feed.conditions.add(time, self._sim.sea.conditions)
        self.feed.obstacle_changes.add(time, self._sim.obstacles.catalogue.changes)
        self.feed.obstacle_places.add(time, self._sim.obstacles.displaced())
        if self._sim.scenario.checks:
            self.feed.verdict.add(time, self._sim.verdict(final=False))
        for name, authority in self._authorities.items():
            boat, feed = authority.boat, self.feed.boats[name]
            feed.actuators.add(time, list(boat.actuators.values()))
            feed.orders.add(time, list(boat.orders.values()))
            feed.source.add(time, authority.source)
            feed.mode.add(time, authority.operator_mode or boat.mode)
        save_frame(self.feed, time, path, camera)
