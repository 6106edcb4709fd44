"""Sensors' samples going out as they arrive. One with no subscriber is never sampled."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from rclpy.node import Node
from std_msgs.msg import String

from usv_sim.config.sensors import IMAGERS
from usv_sim.config.shots import Glimpse, Shots
from usv_sim.physics.compiler import has_compiled
from usv_sim.ros.messages import STREAM
from usv_sim.ros.naming import Names
from usv_sim.ros.outlets import Outlets
from usv_sim.ros.sensor_messages import outputs_of
from usv_sim.simulation import Simulation


class Stream:
    """Which of a sensor's samples have gone out."""

    def __init__(self, sensor: Any) -> None:
        self.sensor, self.is_on = sensor, False
        self.skip_to(-1)

    def skip_to(self, step: int) -> None:
        self._index = max(self.sensor.newest(step) + 1, 0)
        self.due = self.sensor.arrival_of(self._index)

    def switch(self, is_on: bool, step: int) -> bool:
        if is_on and not self.is_on:
            self.skip_to(step)
        self.is_on = is_on
        return is_on

    def take(self, step: int) -> Iterator[int]:
        while self.due <= step:
            yield self._index
            self._index += 1
            self.due = self.sensor.arrival_of(self._index)


class LightSensors:
    def __init__(self, sim: Simulation, names: dict[str, Names], outlets: Outlets) -> None:
        self._sim, self._on = sim, []  # type: ignore[var-annotated]
        self.streams: dict[Stream, list[Any]] = {}
        for vessel, its in names.items():
            for name, sensor in sim.vessels[vessel].sensors.items():
                if outputs := [
                    (outlets.add(kind, its.topic(name, suffix), STREAM), cache(prepare))
                    for kind, suffix, prepare in outputs_of(its, name)
                ]:
                    self.streams[Stream(sensor)] = outputs
        outlets.after_count.append(self._choose)
        if has_compiled():  # then these are likely to need it too, and now is better than in the middle of the run
            for sensor in {type(stream.sensor): stream.sensor for stream in self.streams}.values():
                sensor.sample(0)

    def _choose(self) -> None:
        self._on, step = [], self._sim.steps
        for stream, outputs in self.streams.items():
            wanted = [(outlet.send, encoder()) for outlet, encoder in outputs if outlet.is_wanted]
            if stream.switch(bool(wanted), step):
                self._on.append((stream, wanted))

    def publish(self, step: int, epoch: float) -> None:
        for stream, outputs in self._on:
            for index in stream.take(step) if stream.due <= step else ():
                if (reading := stream.sensor.sample(index)) is not None:
                    for send, encode in outputs:
                        if (message := encode(epoch + reading.time, reading)) is not None:
                            send(message)


class ShotCaller:
    """Asks `perception` for the scans and pictures that have subscribers."""

    def __init__(self, node: Node, sim: Simulation, names: dict[str, Names], outlets: Outlets) -> None:
        self._node, self._sim = node, sim
        self.outlet = outlets.add(String, "/sim/shots", STREAM, is_recorded=False)
        self.streams = {
            Stream(sim.vessels[vessel].sensors[name]): list(its.imager_topics(name).values())
            for vessel, its in names.items()
            for name, spec in its.sensors.items()
            if spec.type in IMAGERS
        }
        self.wanted: list[Stream] = []
        self.asked, self.done = 0, -1  # numbers of requests; 0 is the rehearsal
        self.is_awaited = False
        outlets.after_count.append(self._choose)

    def _choose(self) -> None:
        count, step = self._node.count_subscribers, self._sim.steps
        self.wanted = [
            stream for stream, topics in self.streams.items() if stream.switch(any(map(count, topics)), step)
        ]

    def hear(self, message: Any) -> None:
        self.done = max(self.done, message.data)

    def _ask(self, number: int, glimpses: list[Glimpse], epoch: float) -> None:
        shots = Shots.model_construct(
            number=number,
            must_all_be_taken=self.is_awaited or not number,
            glimpses=glimpses,
            conditions=self._sim.sea.conditions.model_copy(update={"epoch": epoch}),
            obstacles=self._sim.obstacles.catalogue.changes,
        )
        self.outlet.send(String(data=shots.model_dump_json(exclude_unset=True)))

    def rehearse(self) -> None:
        """Have it load and compile what it will need, and publish nothing."""
        self._ask(0, [stream.sensor.glimpse(0) for stream in self.wanted], 0.0)

    def publish(self, step: int, epoch: float) -> None:
        if not self.wanted:
            return
        due = [(stream.sensor, index) for stream in self.wanted for index in stream.take(step)]
        glimpses = [sensor.glimpse(index) for sensor, index in due if not sensor.is_silent(index)]
        if glimpses and self.outlet.is_wanted:
            self.asked += 1
            self._ask(self.asked, glimpses, epoch)
