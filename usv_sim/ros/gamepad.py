"""The node that publishes this machine's gamepads as `joy`."""

import time
from typing import Any

from sensor_msgs.msg import Joy

from usv_sim.ros.messages import STREAM, joy_message
from usv_sim.ros.node import SimNode, run_alone
from usv_sim.teleop.gamepad import Gamepads, Reading

_POLL, _IDLE_POLL = 0.01, 0.25  # s of wall time, with a pad and without
_REPEAT = 0.05  # s, for a reading that has not changed


class Gamepad(SimNode):
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        super().__init__("gamepad", parameters)
        self._pads = Gamepads(self.get_logger().info)
        self._publisher = self.create_publisher(Joy, "/joy", STREAM)
        self._sent: dict[int, tuple[Reading, float]] = {}
        self._timer = self.create_timer(_POLL, self._poll)
        self._had_pads: bool | None = None

    def _poll(self) -> None:
        readings, now = self._pads.read(), time.monotonic()
        if self._had_pads is None and not readings:
            self.get_logger().info("No gamepad yet. Plug one in at any time.")
        if bool(readings) != self._had_pads:
            self._had_pads = bool(readings)
            self._timer.timer_period_ns = round(1e9 * (_POLL if readings else _IDLE_POLL))
        self._sent = {number: sent for number, sent in self._sent.items() if number in readings}
        for number, reading in readings.items():
            last, when = self._sent.get(number, (None, 0.0))
            if reading != last or now - when >= _REPEAT:
                self._sent[number] = reading, now
                self._publisher.publish(joy_message(f"gamepad{number}", reading))

    def destroy_node(self) -> None:
        self._pads.close()
        super().destroy_node()


def main() -> None:
    run_alone(Gamepad)


if __name__ == "__main__":
    main()
