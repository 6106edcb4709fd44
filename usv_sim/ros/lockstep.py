"""Waiting for an autonomy stack: until it has connected, and in lockstep for its answer to each period."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.qos import ReliabilityPolicy

from usv_sim.config.scenario import Lockstep as Settings
from usv_sim.config.scenario import Scenario
from usv_sim.config.section import nearest
from usv_sim.errors import ConfigError, SimulationError
from usv_sim.ros.messages import split_seconds
from usv_sim.ros.node import SimNode
from usv_sim.ros.outlets import Outlets
from usv_sim.ros.sensor_outputs import ShotCaller
from usv_sim.ros.waiter import Waiter

STAMPED = ("cmd/actuators", "cmd_vel_stamped")
_SETTLING = 0.5  # s of wall time in which nothing may connect, before the start


def steered_vessels(scenario: Scenario) -> list[str]:
    """Those that lockstep names; or else those with topics that sail no route; or else the first with topics."""
    idle = [name for name in scenario.connected if not (route := scenario.vessels[name].route) or route.demo]
    names = (scenario.lockstep and scenario.lockstep.vessels) or idle or scenario.connected[:1]
    if not names or not set(names) <= set(scenario.connected):
        raise ConfigError(f"{scenario.label}: a vessel that a stack steers must have topics.")
    return names


class Handshake:
    """A message that is sent before its subscriber is known is lost, so the clock waits for the stack to connect."""

    def __init__(
        self, node: SimNode, scenario: Scenario, outlets: Outlets, shots: ShotCaller, needs: list[list[str]]
    ) -> None:
        """The stack must publish on one topic of each of `needs`."""
        self._node, self._outlets, self._shots, self._needs = node, outlets, shots, needs
        self._settings = settings = scenario.lockstep or Settings()
        self._readings = [f"/{name}/{topic}" for name in steered_vessels(scenario) for topic in settings.wait_for]
        ours = [outlet.publisher.topic_name for outlet in outlets.all] + [
            t for topics in shots.streams.values() for t in topics
        ]
        for topic in set(self._readings) - set(ours):
            raise ConfigError(
                f"{scenario.label}: lockstep waits for {topic}, which we lack. Did you mean {nearest(topic, ours)}?"
            )
        self._began = self._changed = time.monotonic()
        self._seen: Any = None
        self.is_done, self.missing = False, ""
        outlets.after_count.append(self._look)

    def missing_publisher(self) -> str:
        for topics in self._needs:
            if not any(map(self._node.count_publishers, topics)):
                return f"a publisher on {' or '.join(topics[:4])}{', or another command' * (len(topics) > 4)}"
        return ""

    def _find_missing(self) -> str:
        node, shots = self._node, self._shots
        if missing := self.missing_publisher():
            return missing
        for topic in self._readings:
            if not node.count_subscribers(topic):
                return f"a subscriber on {topic}"
        return "the perception node" * bool(shots.wanted and shots.done < 0)

    def _look(self) -> None:
        if self.is_done:
            return
        now, shots = time.monotonic(), self._shots
        self.missing = self._find_missing()
        seen = self.missing, [outlet.listeners for outlet in self._outlets.all], shots.wanted
        if seen != self._seen:
            if self._seen and seen[2] != self._seen[2]:
                shots.done = -1
            self._seen, self._changed = seen, now
        if shots.wanted and shots.done < 0:
            shots.rehearse()
        self.is_done = not self.missing and now - self._changed >= _SETTLING
        if self.missing and now - self._began > self._settings.connect_timeout:
            raise SimulationError(
                f"No stack connected in {self._settings.connect_timeout:g} s. Still missing: {self.missing}."
            )


class Lockstep:
    """Answers are held until all are there, and then obeyed in a fixed order."""

    def __init__(self, node: SimNode, scenario: Scenario, shots: ShotCaller) -> None:
        self._node, self._shots, self._label = node, shots, scenario.label
        self._settings = settings = scenario.lockstep or Settings()
        step = scenario.step * math.sqrt(scenario.scale)
        self.period = max(1, round(settings.period / step))  # in steps
        if abs(self.period * step / settings.period - 1) > 1e-4:
            raise ConfigError(
                f"{scenario.label}: lockstep.period is {settings.period:g} s, which is not a whole number of steps of "
                f"{step:g} s. Try {self.period * step:g}."
            )
        vessels = steered_vessels(scenario)
        # One answer is owed on each of these lists of topics.
        self.needs = [[f"/{name}/{topic}"] for name in vessels for topic in dict.fromkeys(settings.topics)]
        self.needs = self.needs or [[f"/{name}/{topic}" for topic in STAMPED] for name in vessels]
        self._slots = {topic: slot for slot, topics in enumerate(self.needs) for topic in topics}
        self._answers: dict[int, Callable[[], None]] = {}
        self._clock: float | None = None  # of the period whose answers are awaited
        self.expect(None)
        self.subscriptions: list[Any] = []
        shots.is_awaited = True

    def awaits(self, topic: str) -> bool:
        return topic in self._slots

    def take(self, topic: str, obey: Callable[[Any], None], message: Any) -> None:
        if self._clock is None:
            return
        stamp = None if self._settings.topics else message.header.stamp
        if stamp and (stamp.sec, stamp.nanosec) != split_seconds(self._clock):
            self._other_stamp = f" The last message on {topic} bore the stamp {stamp.sec}.{stamp.nanosec:09d}."
        elif self._slots[topic] in self._answers:
            self._node.warn(topic, "a second answer to one period was ignored.")
        else:
            self._answers[self._slots[topic]] = partial(self._node.guarded, topic, obey, message)

    def finish_setup(self, commands: list[str]) -> None:
        for topic in self._slots.keys() - set(commands):
            raise ConfigError(
                f"{self._label}: lockstep names {topic}, which is no command. Did you mean {nearest(topic, commands)}?"
            )
        self._waiter = Waiter(self._node.context, self.subscriptions)

    def refuse_unreliable(self) -> None:
        for topic in self._slots:
            for publisher in self._node.get_publishers_info_by_topic(topic):
                if publisher.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT:
                    raise SimulationError(
                        f"The stack publishes {topic} as best effort. In lockstep, answers must be reliable."
                    )

    def expect(self, clock: float | None) -> None:
        """Begin to wait for the answers to that period, or with None, for nothing."""
        self._clock, self._other_stamp = clock, ""
        self._waited = self._for_perception = 0.0
        self._answers.clear()

    def wait(self, until: float) -> bool:
        """Returns whether the simulation may go on, by that time on the monotonic clock."""
        if self._clock is None:
            return True
        shots, now = self._shots, time.monotonic()
        while len(self._answers) < len(self.needs) or shots.done < shots.asked > 0:
            if now >= until:
                self._check_patience(self._clock)
                return False
            self._waiter.wait(until - now)
            before, now = now, time.monotonic()
            self._waited += now - before
        for slot in sorted(self._answers):
            self._answers[slot]()
        self.expect(None)
        return True

    def _check_patience(self, clock: float) -> None:
        settings, shots = self._settings, self._shots
        if shots.done < shots.asked > 0:
            if self._waited > settings.connect_timeout or not shots.outlet.listeners:
                raise SimulationError(f"Lockstep ended at {clock:.3f} s: the perception node has gone, or hangs.")
            self._for_perception = self._waited
            return
        for slot, topics in enumerate(self.needs):
            if slot not in self._answers:
                names = " or ".join(topics)
                if self._waited > _SETTLING and not any(map(self._node.count_publishers, topics)):
                    raise SimulationError(
                        f"Lockstep ended at {clock:.3f} s: the stack has gone. Nothing publishes {names}."
                    )
                if self._waited - self._for_perception > settings.timeout:
                    raise SimulationError(
                        f"Lockstep ended at {clock:.3f} s: no answer came on {names} in {settings.timeout:g} s."
                        f"{self._other_stamp} A stack must not wait for a reading that is late, or not taken at that "
                        "time. One that does not answer every period must run paced."
                    )

    def close(self) -> None:
        self._waiter.close()
