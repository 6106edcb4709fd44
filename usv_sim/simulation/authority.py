"""Who commands a vessel: the stop button, then the operator, then an autonomy stack, then the route."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from usv_sim.config.commands import OperatorCommand
from usv_sim.simulation.boat import Boat

OPERATOR_SILENCE = 0.4  # s of wall time, for when teleop itself dies
MAX_HEADING_LEAD = math.radians(25)
ASSISTED_SPEED = 0.9  # of top speed at full stick, which leaves some thrust for steering
ASSISTED_ASTERN = 0.5  # of that
ASSISTED_SIDEWAYS = 0.4

Source = Literal["stop", "operator", "stack", "route", "none"]


class Authority:
    """Passes commands on to a boat, or drops them, and lets a command that is not repeated fall to neutral."""

    def __init__(self, boat: Boat, timeout: float) -> None:
        self.boat, self.timeout = boat, timeout
        self.reset()

    def reset(self) -> None:
        """The stop button stays latched."""
        stopped = getattr(self, "source", None) == "stop"
        self.source: Source = "route" if self.boat.mode == "route" else "none"
        self._time = 0.0
        self.last_commanded: float | None = None  # the time of a stack's last command
        self._operator: OperatorCommand | None = None
        self._operator_heard = self._target_heading = 0.0
        self._stack: dict[str, tuple[float, Callable[[], None]]] = {}  # when each was given, and what undoes it
        self._pushed: float | None = None
        if stopped:
            self._hand_to("stop")

    @property
    def operator_mode(self) -> str | None:
        return self._operator.mode if self._operator else None

    def _hand_to(self, source: Source) -> None:
        self.boat.neutral()
        self.source, self._operator = source, None
        self._stack.clear()

    def operate(self, command: OperatorCommand, wall_time: float) -> None:
        if command.mode == "stop":
            self._hand_to("stop")
        elif command.mode in ("clear_stop", "release"):
            if self.source == ("stop" if command.mode == "clear_stop" else "operator"):
                self._hand_to("none")
        elif self.source != "stop":
            if command.mode != self.operator_mode:
                self._hand_to("operator")
                self._target_heading = self.boat.state.attitude[2]
                if command.mode == "hold":
                    self.boat.hold()
            self._operator, self._operator_heard = command, wall_time
            if command.mode == "manual":
                self.boat.helm(command.forward, command.turn)
            elif command.mode == "assisted":
                self._assist(command, 0.0)

    def _assist(self, sticks: OperatorCommand, elapsed: float) -> None:
        boat, spec = self.boat, self.boat.design.spec
        turn_rate = sticks.turn * math.radians(spec.autopilot.max_turn_rate_deg)
        if turn_rate:
            heading = boat.state.attitude[2]
            lead = math.remainder(self._target_heading + turn_rate * elapsed - heading, math.tau)
            lead = min(max(lead, -MAX_HEADING_LEAD), MAX_HEADING_LEAD)
            self._target_heading = math.remainder(heading + lead, math.tau)
        sideways = sticks.sideways if boat.can_sway else 0.0
        speed = ASSISTED_SPEED * spec.top_speed / max(1.0, math.hypot(sticks.forward, sideways))
        forward = sticks.forward * speed * (ASSISTED_ASTERN if sticks.forward < 0 else 1.0)
        boat.steer(forward, sideways * speed * ASSISTED_SIDEWAYS, self._target_heading, turn_rate)

    def _from_stack(self, command: Callable[[], None], undo: dict[str, Callable[[], None]]) -> None:
        if self.source in ("stop", "operator") or not undo:
            return
        command()  # first, so that a refused command changes nothing
        if "autopilot" in undo or "autopilot" in self._stack:
            self._stack.clear()
        self._stack.update({name: (self._time, action) for name, action in undo.items()})
        self.source, self.last_commanded = "stack", self._time

    def helm(self, **levers: float) -> None:
        undo: dict[str, Any] = {f"helm {name}": partial(self.boat.helm, **{name: 0.0}) for name in levers}
        self._from_stack(partial(self.boat.helm, **levers), undo)

    def actuate(self, /, **orders: float) -> None:
        undo: dict[str, Any] = {f"servo {name}": partial(self.boat.actuate, **{name: 0.0}) for name in orders}
        self._from_stack(partial(self.boat.actuate, **orders), undo)

    def steer(self, speed: float, sideways: float, turn_rate: float) -> None:
        self._from_stack(partial(self.boat.steer, speed, sideways, None, turn_rate), {"autopilot": self.boat.neutral})

    def follow(self, points: list[tuple[float, float]], heading: float) -> None:
        self._errand(partial(self.boat.follow, points, heading=heading))

    def hold(self) -> None:
        self._errand(self.boat.hold)

    def _errand(self, command: Callable[[], None]) -> None:
        """A command that is given once, and does not lapse."""
        self._from_stack(command, {"autopilot": self.boat.neutral})
        if "autopilot" in self._stack:
            self._stack["autopilot"] = math.inf, self.boat.neutral

    def push(self, *load: Any) -> None:
        """An outside load is nobody's command, so it always acts. It lapses as a command does."""
        self.boat.push(*load)
        self._pushed = self._time

    def update(self, time: float, wall_time: float) -> None:
        """Call it as simulated time passes, and also while that is paused."""
        elapsed, self._time = time - self._time, time
        if self._operator and wall_time - self._operator_heard > OPERATOR_SILENCE:
            self._hand_to("none")
        elif self._operator and self._operator.mode == "assisted" and elapsed > 0:
            self._assist(self._operator, elapsed)
        if self.timeout <= 0 or not (self._stack or self._pushed is not None):
            return
        oldest = time - self.timeout + 1e-9
        if self._pushed is not None and self._pushed < oldest:
            self._pushed = None
            self.boat.push()
        for name in [name for name, (given, _) in self._stack.items() if given < oldest]:
            self._stack.pop(name)[1]()
            if not self._stack:
                self._hand_to("none")
