"""The node that owns the Simulation and the clock."""

import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile
from rclpy.serialization import serialize_message
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String
from std_srvs.srv import Trigger

from usv_sim.errors import ConfigError, UsvSimError
from usv_sim.recording.fields import json_of
from usv_sim.ros.announcer import Announcer
from usv_sim.ros.graph import parse_speed
from usv_sim.ros.messages import EVENTS, LATCHED, STREAM, stamp_at
from usv_sim.ros.node import SimNode, positive, run_alone
from usv_sim.ros.vessel_inputs import VesselInputs
from usv_sim.ros.vessel_outputs import VesselOutputs
from usv_sim.simulation import Simulation
from usv_sim.simulation.authority import Authority

ODOMETRY_PERIOD = 0.02  # s of simulated time
MAX_STEP_COUNT = 100_000
_TICK = 0.01  # s of wall time
_BUSY_LIMIT = 0.008  # s that one tick may keep commands waiting
_BACKLOG_LIMIT = 0.25  # s of wall time that is caught up after a stall; beyond it, the time is let go


class Dynamics(SimNode):
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        super().__init__("dynamics", parameters)
        self.sim = sim = Simulation(self.read_scenario())
        self.paused = bool(self.parameter("paused", False, "Start paused, until /sim/resume or /sim/step"))
        self.end_step = math.inf  # the clock stops here
        self.after_period: list[Callable[[], None]] = []
        self._period = max(1, round(ODOMETRY_PERIOD / sim.time_step))
        self._owed, self._last_tick = 0.0, time.monotonic()
        self.recorder = None
        if path := self.parameter("record", "", "A folder to write a rosbag2 recording to"):
            from usv_sim.recording.writer import Recorder

            self.recorder = Recorder(Path(path), sim.scenario, self.get_logger().error)

        self._send_clock = self._advertise(Clock, "/clock", STREAM)
        self._announcer = Announcer(sim, self._advertise)
        self._announcer.publish_scenario()
        self.authorities = {name: Authority(boat, 1.0) for name, boat in sim.vessels.items()}
        self._outputs = []
        for authority in self.authorities.values():
            self._outputs.append(outputs := VesselOutputs(authority, self._advertise))
            VesselInputs(authority, partial(self._take, outputs), self.warn)
        self._take(None, String, "/environment/edits", lambda edit: sim.set_weather(**json_of(edit)), LATCHED)
        self._take(None, String, "/sim/obstacle_edits", lambda edit: sim.obstacles.edit(json_of(edit)), STREAM)

        for name, default, description in (
            ("speed", "1", "Simulated seconds per second, or max"),
            ("step_count", 1, "The steps that /sim/step takes"),
            ("command_timeout", 1.0, "Simulated seconds until a stack's command falls to neutral; 0 is never"),
        ):
            self._configure(name, self.parameter(name, default, description, live=True))
        self.add_on_set_parameters_callback(self._on_parameters)
        for name, action in (
            ("pause", self._pause),
            ("resume", self._resume),
            ("step", self._step),
            ("reset", self._reset),
        ):
            self.create_service(Trigger, f"/sim/{name}", partial(self._serve, action))
        self._timer = self.create_timer(_TICK, self._tick)
        self._publish()

    @property
    def clock(self) -> float:
        """It goes on through a reset, since filters break when time goes back."""
        return self._announcer.epoch + self.sim.time

    def _record(self, topic: str, kind: type, data: bytes) -> None:
        if self.recorder:
            self.recorder.write(topic, f"{kind.__module__.split('.')[0]}/msg/{kind.__name__}", self.clock, data)

    def _advertise(self, kind: type, topic: str, qos: QoSProfile) -> Callable[[Any], None]:
        publisher = self.create_publisher(kind, topic, qos)
        if not self.recorder:
            return publisher.publish
        topic = f"/{topic.lstrip('/')}"
        if qos in (LATCHED, EVENTS):
            self.recorder.latched.add(topic)

        def send(message: Any) -> None:
            data = serialize_message(message)
            publisher.publish(data)
            self._record(topic, kind, data)

        return send

    def _take(
        self, outputs: VesselOutputs | None, kind: type, topic: str, handle: Callable[[Any], None], qos: QoSProfile
    ) -> None:
        last = None

        def take(message: Any) -> None:
            nonlocal last
            if self.recorder:
                self._record(f"/{topic.lstrip('/')}", kind, serialize_message(message))
            handle(message)
            if outputs:
                if outputs.boat.mode != "manual" and message != last:
                    self._step_early()
                outputs.publish_control(stamp_at(self.clock))
            self._announcer.publish_changes()
            last = message

        self.listen(kind, topic, take, qos)

    def _step_early(self) -> None:
        """The autopilot answers a new command in a step, so take it now, up to two steps ahead of the wall clock."""
        if not self.paused and self._owed > -1 and self.sim.steps < self.end_step:
            self._owed -= 1
            self._advance(self.sim.steps + 1)

    def _configure(self, name: str, value: Any) -> None:
        if name == "speed":
            self._speed = parse_speed(value)
        elif name == "step_count":
            if not isinstance(value, int) or not 1 <= value <= MAX_STEP_COUNT:
                raise ConfigError(f"step_count is {value!r}, but must be a whole number from 1 to {MAX_STEP_COUNT:,}.")
            self._step_count = value
        elif name == "command_timeout":
            for authority in self.authorities.values():
                authority.timeout = positive(name, value, allow_zero=True)

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            for parameter in parameters:
                self._configure(parameter.name, parameter.value)
        except UsvSimError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _serve(self, action: Callable[[], None], _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        action()
        response.success, response.message = True, f"step {self.sim.steps}, clock {self.clock:.6f}"
        return response

    def _pause(self) -> None:
        self.paused = True

    def _resume(self) -> None:
        self.paused = False

    def _step(self) -> None:
        self.paused = True
        end = min(self.sim.steps + self._step_count, self.end_step)
        while self.sim.steps < end:
            self._advance(end)

    def _reset(self) -> None:
        self.sim.end_contacts()
        self._announcer.epoch = self.clock + self.sim.time_step
        self.sim.reset()
        for authority in self.authorities.values():
            authority.reset()
        self._publish()

    def _publish(self) -> None:
        stamp = stamp_at(self.clock)
        self._send_clock(Clock(clock=stamp))
        self._announcer.publish_changes()
        for outputs in self._outputs:
            outputs.publish_state(stamp)

    def _advance(self, end: float) -> None:
        """To the next publication, or to the step `end` if that comes first."""
        sim = self.sim
        sim.step(int(min(self._period - sim.steps % self._period, end - sim.steps)))
        now = time.monotonic()
        for authority in self.authorities.values():
            authority.update(sim.time, now)
        if sim.steps % self._period == 0 or self.paused or sim.steps == self.end_step:
            self._publish()
            for listener in self.after_period:
                listener()

    def _tick(self) -> None:
        sim, now = self.sim, time.monotonic()
        elapsed, self._last_tick = now - self._last_tick, now
        steps_per_second = self._speed / sim.time_step
        self._owed = (
            0.0 if self.paused else min(self._owed + elapsed * steps_per_second, 1 + _BACKLOG_LIMIT * steps_per_second)
        )
        while self._owed >= 1 and sim.steps < self.end_step and time.monotonic() - now < _BUSY_LIMIT:
            before = sim.steps
            self._advance(min(before + int(min(self._owed, self._period)), self.end_step))
            self._owed -= sim.steps - before
        stamp = stamp_at(self.clock)
        for authority, outputs in zip(self.authorities.values(), self._outputs, strict=True):
            authority.update(sim.time, now)
            outputs.publish_control(stamp)
        if self.recorder:
            self.recorder.save_if_due()

    def destroy_node(self) -> None:
        if self.recorder:
            self.recorder.close()
        super().destroy_node()


def main() -> None:
    run_alone(Dynamics)


if __name__ == "__main__":
    main()
