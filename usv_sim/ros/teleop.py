"""The node that turns `joy` into the operator's commands."""

import time
from functools import partial
from typing import Any

from sensor_msgs.msg import Joy
from std_msgs.msg import String

from usv_sim.config.joystick import read_profile
from usv_sim.errors import ConfigError
from usv_sim.ros.messages import COMMANDS, LATCHED, OWN_JOY_FRAME, STREAM
from usv_sim.ros.node import SimNode, run_alone
from usv_sim.teleop.shaping import SILENCE, Operator

_TICK = 0.02  # s of wall time


class Teleop(SimNode):
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        super().__init__("teleop", parameters)
        names = self.read_scenario().connected
        self._standard = read_profile("game_controller")
        self._profile = read_profile(str(self.parameter("profile", "game_controller", "A shipped profile, or a path")))
        mode = self.parameter("mode", "manual", "The mode to start in: manual or assisted")
        if mode not in ("manual", "assisted"):
            raise ConfigError(f"The parameter mode is '{mode}', but must be manual or assisted.")
        self._operators = {name: Operator(assisted=mode == "assisted") for name in names}
        self._commands = {name: self.create_publisher(String, f"{name}/teleop/command", STREAM) for name in names}
        self._modes = {name: self.create_publisher(String, f"{name}/teleop/mode", LATCHED) for name in names}
        self._heard: dict[str, float] = {}
        for topic, name in [*(("/joy", name) for name in names[:1]), *((f"{name}/joy", name) for name in names)]:
            self.listen(Joy, topic, partial(self._on_joy, topic, name), COMMANDS)
        for publisher in self._modes.values():
            publisher.publish(String(data=mode))
        self._timer = self.create_timer(_TICK, self._tick)

    def _on_joy(self, topic: str, name: str, message: Joy) -> None:
        frame = message.header.frame_id
        profile = self._standard if frame.startswith(OWN_JOY_FRAME) else self._profile
        self._heard[name] = now = time.monotonic()
        if problem := self._operators[name].read(f"{topic} {frame}", profile, message.axes, message.buttons, now):
            self.warn(topic, f"no thrust, because {problem}.")
        self._send(name, now)
        if self._timer.is_canceled():
            self._timer.reset()

    def _send(self, name: str, now: float) -> None:
        operator = self._operators[name]
        was_assisted = operator.assisted
        for command in operator.commands(now):
            self._commands[name].publish(String(data=command.model_dump_json()))
            if command.mode == "release" and now - self._heard[name] >= SILENCE:
                self.warn(f"{name}/joy", "the joystick went silent with the deadman held, so the helm is at neutral.")
        if operator.assisted != was_assisted:
            self._modes[name].publish(String(data="assisted" if operator.assisted else "manual"))

    def _tick(self) -> None:
        active = [name for name, operator in self._operators.items() if operator.is_active]
        for name in active:
            self._send(name, time.monotonic())
        if not active:
            self._timer.cancel()


def main() -> None:
    run_alone(Teleop)


if __name__ == "__main__":
    main()
