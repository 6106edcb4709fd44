"""/diagnostics: the pace that the simulation achieves, and the last command that it refused or limited."""

import math
import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from usv_sim.ros.messages import STREAM, header, stamp_at
from usv_sim.ros.node import SimNode
from usv_sim.ros.outlets import Outlets

PERIOD = 1.0  # s of wall time
_KEEPING_UP = 0.9


class Diagnostics:
    def __init__(self, node: SimNode, outlets: Outlets) -> None:
        self._node, self._outlet = node, outlets.add(DiagnosticArray, "/diagnostics", STREAM, is_recorded=False)
        self._sent, self._clock = time.monotonic(), 0.0

    def publish(self, clock: float, speed: float, state: str) -> None:
        """`state` is "running" if nothing but this machine holds the pace back."""
        now = time.monotonic()
        pace, self._sent, self._clock = max(clock - self._clock, 0.0) / (now - self._sent), now, clock
        is_behind = state == "running" and pace < _KEEPING_UP * speed < math.inf
        figures = {"pace": f"{pace:.3f}", "speed": f"{speed:g}", "state": state}
        problems, self._node.problems = self._node.problems, {}
        statuses = [
            ("pace", is_behind, f"{state}, at {pace:.2f} times real time", figures),
            ("commands", bool(problems), "refused or limited" if problems else "all obeyed", problems),
        ]
        message = DiagnosticArray(header=header(stamp_at(clock), ""))
        for name, is_wrong, text, values in statuses:
            status = DiagnosticStatus(name=f"usv_sim: {name}", hardware_id="usv_sim", message=text)
            status.level = DiagnosticStatus.WARN if is_wrong else DiagnosticStatus.OK
            status.values = [KeyValue(key=key, value=value) for key, value in values.items()]
            message.status.append(status)
        self._outlet.send(message)
