"""What our nodes share: described parameters, guarded subscriptions, and a clean start and end."""

import select
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions

from usv_sim.config.keys import changes_of
from usv_sim.config.scenario import Scenario, read_scenario
from usv_sim.errors import CommandError, ConfigError, UsvSimError
from usv_sim.ros.graph import DEFAULT_SCENARIO
from usv_sim.ros.waiter import TieredWaiter

_WARNING_PERIOD = 1.0  # s, for each topic


def input_is_closed() -> bool:
    return bool(select.select([sys.stdin], [], [], 0)[0])


class SimNode(Node):
    def __init__(self, name: str, parameters: dict[str, Any] | None = None) -> None:
        overrides = [Parameter(key, value=value) for key, value in (parameters or {}).items()]
        super().__init__(name, parameter_overrides=overrides)
        self._warned: dict[str, float] = {}
        self.problems: dict[str, str] = {}  # the last on each topic
        self._is_attached = False

    def parameter(self, name: str, default: Any, description: str, live: bool = False) -> Any:
        """Declare it and return its value. Any type is let in, so that 12 will do for 12.0."""
        descriptor = ParameterDescriptor(description=description, dynamic_typing=True, read_only=not live)
        return self.declare_parameter(name, default, descriptor).value

    def read_scenario(self) -> Scenario:
        name = self.parameter("scenario", DEFAULT_SCENARIO, "A shipped scenario's name, or a path")
        seed = self.parameter("seed", -1, "Replaces the scenario's seed, unless it is -1")
        changes = changes_of(self.parameter("changes", "", "JSON of dotted keys that replace the scenario's"))
        return read_scenario(str(name), **changes | ({} if seed == -1 else {"seed": seed}))

    def attach(self) -> None:
        self._is_attached = self.parameter("attached", False, "End when standard input closes")

    def is_orphaned(self) -> bool:
        return self._is_attached and input_is_closed()

    def warn(self, topic: str, problem: str) -> None:
        now, self.problems[topic] = time.monotonic(), problem
        if now - self._warned.get(topic, -_WARNING_PERIOD) >= _WARNING_PERIOD:
            self._warned[topic] = now
            self.get_logger().warning(f"{topic}: {problem}")

    def guarded(self, topic: str, handle: Callable[..., None], *message: Any) -> None:
        """A message that `handle` refuses is reported and dropped."""
        try:
            handle(*message)
        except (CommandError, ConfigError) as error:
            self.warn(topic, f"ignored a message. {error}")

    def listen(self, kind: type, topic: str, handle: Callable[[Any], None], qos: QoSProfile) -> Any:
        return self.create_subscription(kind, topic, lambda message: self.guarded(topic, handle, message), qos)


class Spinner:
    """Runs nodes on one thread until they, Ctrl-C or SIGTERM say to stop."""

    def __init__(self) -> None:
        self._waiter: TieredWaiter | None = None
        self.interrupted = threading.Event()
        self.nodes: list[Any] = []
        self.is_starting = True

    def interrupt(self, *_: Any) -> None:
        """While spinning, the callback under way is let finish. Start-up, which may be compiling, is cut short."""
        self.interrupted.set()
        if self.is_starting:
            self.is_starting = False
            raise KeyboardInterrupt

    def add(self, node: Any) -> Any:
        self.nodes.append(node)
        self.forget()
        return node

    def forget(self) -> None:
        """Look afresh at what the nodes wait for."""
        if self._waiter:
            self._waiter.close()
        self._waiter = None

    def spin_once(self, timeout: float) -> None:
        if self._waiter is None:
            self._waiter = TieredWaiter(self.nodes)
        self._waiter.wait(timeout)

    def spin(self, until: Callable[[], bool] = lambda: False) -> None:
        self.is_starting = False
        while not self.interrupted.is_set() and not until():
            self.spin_once(0.1)


@contextmanager
def ros_session(arguments: list[str], domain: int | None = None) -> Iterator[Spinner]:
    spinner = Spinner()
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    try:
        for number, handler in usual.items():
            if number == signal.SIGINT or handler != signal.SIG_IGN:
                signal.signal(number, spinner.interrupt)
        # rclpy's own handlers end the context in the middle of whatever is publishing.
        no_log_file = ["--ros-args", "--disable-external-lib-logs"]  # it would need a home that can be written
        rclpy.init(args=[*arguments, *no_log_file], domain_id=domain, signal_handler_options=SignalHandlerOptions.NO)
        yield spinner
    finally:
        spinner.is_starting = False
        spinner.forget()
        for node in spinner.nodes:
            node.destroy_node()
        rclpy.try_shutdown()
        for number, handler in usual.items():
            signal.signal(number, handler)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:  # before it had started
        sys.exit(130)
    except UsvSimError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


def run_alone(make_node: Callable[[], SimNode], run: Callable[[Spinner, Any], None] | None = None) -> None:
    """The `main` of a node."""
    with plain_errors(), ros_session(sys.argv) as spinner:
        node = spinner.add(make_node())
        run(spinner, node) if run else spinner.spin()


def positive(name: str, value: Any, allow_zero: bool = False) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not (value > 0 or (allow_zero and value == 0)):
        raise ConfigError(f"The parameter {name} is {value!r}, but must be a number above {'or at ' * allow_zero}0.")
    return float(value)
