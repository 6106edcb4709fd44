"""The publishers of `dynamics`. Each knows whether anyone listens, and what it sends goes into the recording."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import serialize_message

if TYPE_CHECKING:
    from usv_sim.recording.writer import Recorder

_COUNT_PERIOD = 0.1  # s of wall time; up to four times that where counting would take over a fiftieth of the time


class Outlet:
    def __init__(self, publisher: Any, record: Callable[[bytes], None] | None) -> None:
        self.publisher, self._record = publisher, record
        self.listeners = 0
        self.is_wanted = record is not None
        self.send: Callable[[Any], None] = self._send_and_record if record else publisher.publish

    def count(self) -> None:
        self.listeners = self.publisher.get_subscription_count()
        self.is_wanted = self.listeners > 0 or self._record is not None

    def _send_and_record(self, message: Any) -> None:
        data = message if isinstance(message, bytes) else serialize_message(message)
        self.publisher.publish(data)
        if self._record:
            self._record(data)


class Outlets:
    def __init__(self, node: Node, recorder: "Recorder | None", clock: Callable[[], float]) -> None:
        self._node, self._recorder, self._clock = node, recorder, clock
        self.all: list[Outlet] = []
        self.after_count: list[Callable[[], None]] = []
        self._due = 0.0

    def recorder_for(self, kind: type, topic: str) -> Callable[[bytes], None] | None:
        if (recorder := self._recorder) is None:
            return None
        topic, name = f"/{topic.lstrip('/')}", f"{kind.__module__.split('.')[0]}/msg/{kind.__name__}"
        return lambda data: recorder.write(topic, name, self._clock(), data)

    def add(self, kind: type, topic: str, qos: QoSProfile, is_recorded: bool = True) -> Outlet:
        if self._recorder and qos.durability == DurabilityPolicy.TRANSIENT_LOCAL:
            self._recorder.latched.add(f"/{topic.lstrip('/')}")
        record = self.recorder_for(kind, topic) if is_recorded else None
        self.all.append(Outlet(self._node.create_publisher(kind, topic, qos), record))
        return self.all[-1]

    def count(self, now: bool = False) -> None:
        """Find out who listens, if it is time to."""
        began = time.monotonic()
        if now or began >= self._due:
            for outlet in self.all:
                outlet.count()
            for listener in self.after_count:
                listener()
            self._due = began + min(max(_COUNT_PERIOD, 50 * (time.monotonic() - began)), 4 * _COUNT_PERIOD)
