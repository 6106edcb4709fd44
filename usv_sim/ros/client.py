"""A node for a test to watch and command the simulator with. It is spun only while the test waits."""

import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import rclpy
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import Trigger

from usv_sim.ros.messages import EVENTS, STREAM

_REPEAT = 0.02  # s of wall time


class Client:
    patience = 60.0  # s of wall time; only a failing test waits this long

    def __init__(self, domain: int) -> None:
        self.context = rclpy.Context()
        rclpy.init(args=[], context=self.context, domain_id=domain, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node("test_client", context=self.context)
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        self.heard: dict[str, list[Any]] = defaultdict(list)
        self.repeated: dict[str, Any] = {}  # messages that are sent again and again, by topic
        self._publishers: dict[str, Any] = {}
        self.node.create_timer(_REPEAT, self._repeat)

    def _repeat(self) -> None:
        for topic, message in self.repeated.items():
            self.publisher(type(message), topic).publish(message)

    def watch(self, kind: type, topic: str, qos: QoSProfile | None = None) -> list[Any]:
        """Returns the list that its messages are added to. Of a latched topic, what was sent before comes too."""
        offered = {publisher.qos_profile.durability for publisher in self.node.get_publishers_info_by_topic(topic)}
        qos = qos or (EVENTS if offered == {EVENTS.durability} else STREAM)
        self.node.create_subscription(kind, topic, self.heard[topic].append, qos)
        return self.heard[topic]

    def publisher(self, kind: type, topic: str) -> Any:
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(kind, topic, 10)
        return self._publishers[topic]

    def send(self, topic: str, message: Any) -> None:
        """Once, when the topic has a subscriber."""
        publisher = self.publisher(type(message), topic)
        self.until(publisher.get_subscription_count)
        publisher.publish(message)

    def until(self, condition: Callable[[], Any]) -> Any:
        """Returns the condition's value, once that is true."""
        deadline = time.monotonic() + self.patience
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise AssertionError(f"Waited {self.patience:g} s in vain.\n{self.explain()}")
            self.executor.spin_once(timeout_sec=0.01)
        return result

    def explain(self) -> str:
        return ""

    def until_latest(self, topic: str, condition: Callable[[Any], Any] = lambda _: True) -> Any:
        """Returns the newest message of a watched topic, once it meets the condition."""
        self.until(lambda: self.heard[topic] and condition(self.heard[topic][-1]))
        return self.heard[topic][-1]

    def _call(self, kind: Any, name: str, request: Any) -> Any:
        client = self.node.create_client(kind, name)
        self.until(client.service_is_ready)
        future = client.call_async(request)
        self.until(future.done)
        return future.result()

    def trigger(self, name: str) -> Any:
        """pause, resume, step or reset."""
        return self._call(Trigger, f"/sim/{name}", Trigger.Request())

    def set_parameter(self, node: str, name: str, value: Any) -> Any:
        request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        return self._call(SetParameters, f"/{node}/set_parameters", request).results[0]

    def close(self) -> None:
        self.executor.shutdown()
        self.node.destroy_node()
        self.context.shutdown()
