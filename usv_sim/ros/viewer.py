"""The node that shows a run, and publishes the keyboard as `joy`."""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState, Joy
from std_msgs.msg import Float64MultiArray, String

from usv_sim.errors import ConfigError
from usv_sim.ros.messages import EVENTS, LATCHED, NEWEST, STREAM, joy_message
from usv_sim.ros.node import SimNode, Spinner, run_alone
from usv_sim.teleop.keyboard import HELP, Keyboard
from usv_sim.viewer.feed import Feed
from usv_sim.viewer.playhead import Playhead
from usv_sim.viewer.viewer import DETAILS, FRAME, Viewer
from usv_sim.viewer.window import NoDisplayError, Window

_TOPICS = {
    "odom_ned": (Odometry, NEWEST),
    "joint_states": (JointState, NEWEST),
    "joint_orders": (JointState, LATCHED),
    "events": (String, EVENTS),
    "fleet": (Float64MultiArray, NEWEST),
}
_STALE = 1.0  # s of wall time


class ViewerNode(SimNode):
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        super().__init__("viewer", parameters)
        self.feed = feed = Feed(self.read_scenario())
        self.size = self.parameter("width", 1280, "Of the window"), self.parameter("height", 720, "Of the window")
        self.detail = self.parameter("detail", "auto", "auto, software or gpu")
        self.attach()
        if self.detail not in ("auto", *DETAILS) or not all(
            isinstance(side, int) and 200 <= side <= 8192 for side in self.size
        ):
            raise ConfigError("detail must be auto, software or gpu, and width and height from 200 to 8192 pixels.")
        self.sticks = dict.fromkeys(feed.boats, "")
        self.joy = {name: self.create_publisher(Joy, f"{name}/joy", STREAM) for name in feed.scenario.connected}
        for topic, handle in feed.handlers.items():
            kind, qos = _TOPICS.get(topic.rsplit("/", 1)[1], (String, LATCHED))
            self.listen(kind, topic, partial(self._take, handle), qos)
        for name in self.joy:
            self.listen(String, f"{name}/teleop/mode", partial(self._on_sticks, name), LATCHED)

    def _take(self, handle: Callable[[float, Any], None], message: Any) -> None:
        handle(0.0, message)  # who has the helm, and their orders, are shown at once

    def _on_sticks(self, name: str, message: String) -> None:
        self.sticks[name] = message.data[:10]


class LiveView:
    def __init__(self, spinner: Spinner, node: ViewerNode, window: Window) -> None:
        self._spinner, self._node = spinner, node
        self.viewer = Viewer(node.feed, window, node.detail, HELP)
        self._keyboard, self._playhead, self._steered = Keyboard(), Playhead(), self.viewer.name
        self._last_frame = self._last_news = time.monotonic()
        self._newest = -1.0
        window.on_key = self._on_key

    def _on_key(self, key: str, is_down: bool) -> None:
        self.viewer.press(key, is_down)
        self._keyboard.press(key, is_down)

    def _listen(self, until: float) -> None:
        """Take messages until then, and any that are waiting."""
        while True:
            self._spinner.spin_once(until - time.monotonic())
            if time.monotonic() >= until:
                return

    def frame(self) -> None:
        node, viewer = self._node, self.viewer
        self._listen(self._last_frame + FRAME)
        now = time.monotonic()
        elapsed, self._last_frame = now - self._last_frame, now
        if node.feed.end != self._newest:
            self._newest, self._last_news = node.feed.end, now
        viewer.notice = "The simulation is paused, or has ended" if now - self._last_news > _STALE else ""
        viewer.sticks = node.sticks[viewer.name]
        viewer.draw(self._playhead.advance(node.feed.end, elapsed))
        # Keys that are held stay with their boat when the camera goes to another.
        if (reading := self._keyboard.read(elapsed)) and self._steered in node.joy:
            node.joy[self._steered].publish(joy_message("keyboard", reading))
        else:
            self._steered = viewer.name


def _show(spinner: Spinner, node: ViewerNode) -> None:
    os.nice(5)  # where cores are few, the physics comes first
    try:
        window = Window(*node.size, visible=True)
    except NoDisplayError as error:
        print(error, file=sys.stderr)
        return
    try:
        view = LiveView(spinner, node, window)
        spinner.spin(lambda: node.feed.is_ready or node.is_orphaned() or not window.show())
        while (
            node.feed.is_ready and view.viewer.is_open and not spinner.interrupted.is_set() and not node.is_orphaned()
        ):
            view.frame()
    finally:
        window.close()


def main() -> None:
    run_alone(ViewerNode, _show)


if __name__ == "__main__":
    main()
