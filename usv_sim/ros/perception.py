"""The node that takes the scans and pictures that `dynamics` asks for. Until then it loads neither Open3D nor numba."""

import time
from functools import cached_property
from typing import Any

from rclpy.qos import QoSProfile
from std_msgs.msg import Int64, String

from usv_sim.config.sensors import IMAGERS
from usv_sim.config.shots import Glimpse, Shots
from usv_sim.config.vessel import read_vessel
from usv_sim.errors import CommandError
from usv_sim.recording.fields import model_of
from usv_sim.ros.imager_messages import CARRIED
from usv_sim.ros.messages import STREAM, header, stamp_at
from usv_sim.ros.naming import Names
from usv_sim.ros.node import SimNode, Spinner, run_alone

_BULKY = QoSProfile(depth=5)


class Perception(SimNode):
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        super().__init__("perception", parameters)
        self._scenario = scenario = self.read_scenario()
        self.attach()
        models = {repr(scenario.vessels[name].model): scenario.vessels[name].model for name in scenario.connected}
        sensors = {key: read_vessel(model, scenario.folder)[0].sensors for key, model in models.items()}
        self._names = {
            name: Names(scenario, name, sensors[repr(scenario.vessels[name].model)]) for name in scenario.connected
        }
        self._outlets = {
            (vessel, sensor): {
                what: self.create_publisher(CARRIED[what.split("/")[-1]][0], topic, _BULKY)
                for what, topic in names.imager_topics(sensor).items()
            }
            for vessel, names in self._names.items()
            for sensor, spec in names.sensors.items()
            if spec.type in IMAGERS
        }
        self._eyes: dict[tuple[str, str], Any] = {}
        self._obstacles = ""
        self._backlog: dict[tuple[str, str], tuple[Shots, Glimpse]] = {}
        self._send_done = self.create_publisher(Int64, "/sim/shots_done", STREAM).publish
        self.listen(String, "/sim/shots", self._on_shots, STREAM)
        self.work_time = 0.0  # s that the last sample took, from its pose to its messages

    @cached_property
    def _stage(self) -> Any:
        from usv_sim.sensors.stage import Stage
        from usv_sim.vessel.design import load_designs
        from usv_sim.world.obstacles import Catalogue
        from usv_sim.world.sea import Sea

        sea = Sea(self._scenario, with_current=False)
        return Stage(sea, load_designs(self._scenario), Catalogue(self._scenario, sea.world))

    def _on_shots(self, message: String) -> None:
        shots = model_of(Shots, message)
        for glimpse in shots.glimpses:
            if (glimpse.vessel, glimpse.sensor) not in self._outlets:
                raise CommandError(f"This scenario has no {glimpse.sensor} on {glimpse.vessel}.")
        if not shots.must_all_be_taken:
            self._backlog |= {(glimpse.vessel, glimpse.sensor): (shots, glimpse) for glimpse in shots.glimpses}
            return
        for glimpse in shots.glimpses:
            if shots.number or (glimpse.vessel, glimpse.sensor) not in self._eyes:
                self._take(shots, glimpse)
        if shots.number or self._has_met_its_subscribers():
            self._send_done(Int64(data=shots.number))

    def _has_met_its_subscribers(self) -> bool:
        outlets = (outlet for outlets in self._outlets.values() for outlet in outlets.values())
        return all(
            outlet.get_subscription_count() or not self.count_subscribers(outlet.topic_name) for outlet in outlets
        )

    def catch_up(self) -> None:
        while self._backlog:
            self._take(*self._backlog.pop(next(iter(self._backlog))))

    def _take(self, shots: Shots, glimpse: Glimpse) -> None:
        from usv_sim.sensors.imager import make_eye

        began, stage, key = time.perf_counter(), self._stage, (glimpse.vessel, glimpse.sensor)
        if shots.conditions != stage.sea.conditions:
            stage.sea.change(shots.conditions)
        if (obstacles := shots.obstacles.model_dump_json(exclude_unset=True)) != self._obstacles:
            stage.catalogue.adopt(shots.obstacles)
            self._obstacles = obstacles
        names = self._names[glimpse.vessel]
        spec = names.sensors[glimpse.sensor]
        if key not in self._eyes:
            self._eyes[key] = make_eye(spec, self._scenario.seed, *key, stage)
        reading, stamp = self._eyes[key].look(glimpse), stamp_at(shots.conditions.epoch + glimpse.time)
        for what, outlet in self._outlets[key].items():
            if shots.number and outlet.get_subscription_count():
                is_optical = spec.type == "camera" and not (names.is_vrx and what in ("image_raw", "camera_info"))
                frame = names.frame(glimpse.sensor, "_optical" * is_optical)
                outlet.publish(CARRIED[what.split("/")[-1]][1](header(stamp, frame), reading, spec))
        self.work_time = time.perf_counter() - began


def _serve(spinner: Spinner, node: Perception) -> None:
    def is_over() -> bool:
        node.guarded("/sim/shots", node.catch_up)
        return node.is_orphaned()

    spinner.spin(is_over)


def main() -> None:
    run_alone(Perception, _serve)


if __name__ == "__main__":
    main()
