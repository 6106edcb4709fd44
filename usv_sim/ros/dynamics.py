"""The node that owns the Simulation and the clock."""

import math
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile
from rclpy.serialization import serialize_message
from std_msgs.msg import Int64, String
from std_srvs.srv import Trigger

from usv_sim.errors import ConfigError, UsvSimError
from usv_sim.recording.fields import json_of
from usv_sim.ros import diagnostics
from usv_sim.ros.broadcast import Broadcast
from usv_sim.ros.graph import MAX_CONNECTED, parse_speed, parse_sync
from usv_sim.ros.lockstep import Handshake, Lockstep, steered_vessels
from usv_sim.ros.messages import LATCHED, STREAM
from usv_sim.ros.node import SimNode, Spinner, positive, run_alone
from usv_sim.ros.outlets import Outlets
from usv_sim.ros.umpire import Umpire
from usv_sim.ros.vessel_inputs import VesselInputs
from usv_sim.ros.vessel_outputs import VesselOutputs
from usv_sim.simulation import Simulation
from usv_sim.simulation.authority import Authority

MAX_STEP_COUNT = 100_000
_TICK = 0.01  # s of wall time, which is also the longest that one tick keeps commands waiting
_STEP_PATIENCE = 0.2  # s of wall time
_BACKLOG_LIMIT = 0.25  # s of wall time that is caught up after a stall; beyond it, the time is let go


class Dynamics(SimNode):
    # rclpy may destroy a node that was only half made.
    recorder: Any = None
    _lockstep: Lockstep | None = None

    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        super().__init__("dynamics", parameters)
        scenario = self.read_scenario()
        if len(scenario.connected) > MAX_CONNECTED:
            raise ConfigError(
                f"{scenario.label}: up to {MAX_CONNECTED} vessels may have topics. Give the rest 'traffic: true'."
            )
        self.paused = bool(self.parameter("paused", False, "Start paused, until /sim/resume or /sim/step"))
        self.finishes = bool(
            self.parameter("finish", False, "End with the run; the exit status is the checks' verdict")
        )
        self._rewinds = bool(self.parameter("rewind_clock", False, "A reset takes /clock back to 0"))
        sync = self.parameter("sync", "auto", "lockstep, paced (once a stack has connected), free or auto")
        self.sync = scenario.sync_for(parse_sync(sync), otherwise="free")
        record = self.parameter("record", "", "A folder to write a rosbag2 recording to")
        if record and self._rewinds:
            raise ConfigError("A recording's clock cannot go back: use either record or rewind_clock.")
        if self.finishes:
            scenario.put_on_trial(has_pilot=self.sync != "free")
        self.sim = sim = Simulation(scenario)
        self.end_step = math.inf  # the clock stops here
        self.after_period: list[Callable[[], None]] = []
        self._owed, self._last_tick = 0.0, time.monotonic()
        if record:
            from usv_sim.recording.writer import Recorder

            self.recorder = Recorder(Path(record), scenario, self.get_logger().error)

        self.authorities = {name: Authority(sim.vessels[name], scenario.command_timeout) for name in scenario.connected}
        self._epoch = 0.0
        self._step_to = 0  # in lockstep, while paused
        self._outlets = Outlets(self, self.recorder, lambda: self.clock)
        self._broadcast = Broadcast(self, sim, self.authorities, self._outlets)
        self._diagnostics = diagnostics.Diagnostics(self, self._outlets)
        self._listen_for_commands()
        for name, default, description in (
            ("speed", "auto", "Simulated seconds per second, or max; auto is max in lockstep, and otherwise 1"),
            ("step_count", 1, "The steps that /sim/step takes"),
            (
                "command_timeout",
                scenario.command_timeout,
                "Simulated seconds until a stack's command lapses; 0 is never",
            ),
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
        self.create_timer(_TICK, self._tick)
        self.create_timer(diagnostics.PERIOD, lambda: self._diagnostics.publish(self.clock, self._speed, self.state))
        self._outlets.count()
        self._broadcast.publish()
        self.started = time.monotonic()  # when the clock was let go

    def _listen_for_commands(self) -> None:
        sim, shots = self.sim, self._broadcast.shots
        self._lockstep = lockstep = Lockstep(self, sim.scenario, shots) if self.sync == "lockstep" else None
        is_vrx = sim.scenario.preset == "vrx"
        commands = {
            name: VesselInputs(
                authority, partial(self._take, self._broadcast.vessels[name]), self.warn, is_vrx
            ).commands
            for name, authority in self.authorities.items()
        }
        self._take(None, String, "/environment/edits", lambda edit: sim.set_weather(**json_of(edit)), LATCHED)
        self._take(None, String, "/sim/obstacle_edits", lambda edit: sim.obstacles.edit(json_of(edit)), STREAM)
        self._take(None, String, "/sim/faults", lambda fault: sim.faults.ask(json_of(fault)), STREAM)
        done = self.listen(Int64, "/sim/shots_done", shots.hear, STREAM)
        self._handshake = None
        if lockstep:
            lockstep.subscriptions.append(done)
            lockstep.finish_setup([topic for topics in commands.values() for topic in topics])
        if self.sync != "free":
            needs = lockstep.needs if lockstep else [commands[name] for name in steered_vessels(sim.scenario)]
            self._handshake = Handshake(self, sim.scenario, self._outlets, shots, needs)
        if self.finishes:
            self.umpire = Umpire(self, self._handshake, commands)
            self._outlets.after_count.append(self.umpire.look)

    @property
    def clock(self) -> float:
        """It goes on through a reset, since filters break when time goes back."""
        return self._epoch + self.sim.time

    @property
    def state(self) -> str:
        if self._handshake:
            return f"waiting for {self._handshake.missing or 'the stack'}"
        return "paused" if self.paused else "ended" if self.has_ended else "lockstep" if self._lockstep else "running"

    @property
    def has_ended(self) -> bool:
        return self.sim.steps >= self.end_step

    def _take(
        self, outputs: VesselOutputs | None, kind: type, topic: str, handle: Callable[[Any], None], qos: QoSProfile
    ) -> None:
        last, record, lockstep = None, self._outlets.recorder_for(kind, topic), self._lockstep

        def obey(message: Any) -> None:
            nonlocal last
            if record:
                record(serialize_message(message))
            handle(message)
            if outputs:
                if not lockstep and outputs.boat.mode != "manual" and message != last:
                    self._step_early()
                outputs.publish_control(self.clock)
            self._broadcast.announcer.publish_changes()
            last = message

        if lockstep and lockstep.awaits(topic):
            lockstep.subscriptions.append(self.listen(kind, topic, partial(lockstep.take, topic, obey), STREAM))
        else:
            self.listen(kind, topic, obey, qos)

    def _step_early(self) -> None:
        """The autopilot answers a new command in a step, so take it now, up to two steps ahead of the wall clock."""
        if self.state == "running" and self._owed > -1:
            self._owed -= 1
            self._advance(self.sim.steps + 1)

    def _configure(self, name: str, value: Any) -> None:
        if name == "speed":
            self._speed = parse_speed(value, auto=math.inf if self._lockstep else 1.0)
        elif name == "step_count":
            if not isinstance(value, int) or not 1 <= value <= MAX_STEP_COUNT:
                raise ConfigError(f"step_count is {value!r}, but must be a whole number from 1 to {MAX_STEP_COUNT:,}.")
            self._step_count = value
        elif name == "command_timeout":
            timeout = positive(name, value, allow_zero=True)
            least = (
                (self._lockstep.period + 1) * self.sim.time_step if self._lockstep else 0.0
            )  # an answer lasts its period
            for authority in self.authorities.values():
                authority.timeout = timeout and max(timeout, least)

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            for parameter in parameters:
                self._configure(parameter.name, parameter.value)
        except UsvSimError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _serve(self, action: Callable[[], None], _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._outlets.count(now=True)
        if self._handshake and action == self._step:
            response.message = self.state
            return response
        action()
        response.success, response.message = True, f"step {self.sim.steps}, clock {self.clock:.6f}"
        return response

    def _pause(self) -> None:
        self.paused = True

    def _resume(self) -> None:
        self.paused = False

    def _step(self) -> None:
        self.paused = True
        self._step_to = max(self._step_to, self.sim.steps) + self._step_count
        self._go_on_stepping(time.monotonic() + _STEP_PATIENCE)

    def _go_on_stepping(self, until: float) -> None:
        """In lockstep, what the stack has not let us take by then is left to the ticks."""
        while self.sim.steps < min(self._step_to, self.end_step) and (not self._lockstep or self._lockstep.wait(until)):
            self._advance(min(self._step_to, self.end_step))

    def _reset(self) -> None:
        sim = self.sim
        sim.end_contacts()
        period = self._lockstep.period if self._lockstep else 1  # so that the stamps of periods stay its multiples
        epoch = 0 if self._rewinds else (round(self.clock / sim.time_step) // period + 1) * period
        self._broadcast.reset(sim.reset)
        self._epoch = self._broadcast.announcer.epoch = epoch * sim.time_step
        for authority in self.authorities.values():
            authority.reset()
        self._step_to = 0
        if self._lockstep:
            self._lockstep.expect(None)  # as at the start, the stack first hears of the end of a period
        else:
            self._broadcast.publish()

    def _advance(self, end: float) -> None:
        """To the next publication, or to the step `end` if that comes first."""
        sim, period, lockstep = self.sim, self._broadcast.period, self._lockstep
        step = sim.steps
        count = min(period - step % period, end - step)
        if lockstep:
            count = min(count, lockstep.period - step % lockstep.period)
        sim.step(int(count))
        step, now = step + int(count), time.monotonic()
        for authority in self.authorities.values():
            authority.update(step * sim.time_step, now)
        if self.finishes:
            self.end_step = sim.end_step
        is_turn, is_final = lockstep and step % lockstep.period == 0, step >= self.end_step or step == self._step_to
        if step % period == 0 or is_turn or is_final:
            self._broadcast.publish(with_slow=is_final)
            for listener in self.after_period:
                listener()
        if lockstep and is_turn:
            lockstep.expect(self.clock)

    def _shake_hands(self, handshake: Handshake) -> None:
        if self._lockstep:
            self._lockstep.refuse_unreliable()
        if handshake.is_done:
            self._handshake, self.started = None, time.monotonic()

    def _tick(self) -> None:
        sim, now, lockstep = self.sim, time.monotonic(), self._lockstep
        elapsed, self._last_tick = now - self._last_tick, now
        self._outlets.count()
        steps_per_second = self._speed / sim.time_step
        is_held = self.paused or self._handshake
        self._owed = (
            0.0 if is_held else min(self._owed + elapsed * steps_per_second, 1 + _BACKLOG_LIMIT * steps_per_second)
        )
        if self._handshake:
            self._shake_hands(self._handshake)
        if self.paused:
            self._go_on_stepping(now + _TICK)
        until, step = now + _TICK, sim.steps
        while self._owed >= 1 and step < self.end_step and time.monotonic() < until:
            if lockstep and not lockstep.wait(until):
                break
            self._advance(min(step + int(min(self._owed, self._broadcast.period)), self.end_step))
            self._owed -= sim.steps - step
            step = sim.steps
        for name, authority in self.authorities.items():
            if authority.operator_mode:  # whose silence is by the wall clock
                authority.update(sim.time, now)
                self._broadcast.vessels[name].publish_control(self.clock)
        if self.recorder:
            self.recorder.save_if_due()

    def destroy_node(self) -> None:
        if self.recorder:
            self.recorder.close()
        if self._lockstep:
            self._lockstep.close()
        super().destroy_node()


def _sail(spinner: Spinner, node: Dynamics) -> None:
    if node.finishes:
        node.sim.require_an_end()
    spinner.spin(lambda: node.has_ended)
    if node.finishes:
        if node.has_ended:
            node.umpire.close(node.sim, node.authorities)
        print(verdict := node.sim.verdict(), flush=True)
        sys.exit(2 if not node.has_ended else 0 if verdict.passed else 1)


def main() -> None:
    run_alone(Dynamics, _sail)


if __name__ == "__main__":
    main()
