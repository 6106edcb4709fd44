"""Joystick readings to the operator's intent: the one path for every pad and for the keyboard."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from usv_sim.config.commands import OperatorCommand
from usv_sim.config.joystick import Profile

SILENCE = 0.35  # s of wall time after which a device counts as unplugged
_MAX_DEVICES = 16


def shape(value: float, profile: Profile) -> float:
    """Dead zone and response curve. It rises from 0 at the edge of the dead zone to 1 at the end of travel."""
    size = max(min(abs(value), 1.0) - profile.dead_zone, 0.0) / (1 - profile.dead_zone)
    return math.copysign((1 - profile.curve) * size + profile.curve * size**3, value)


@dataclass
class _Device:
    heard: float = 0.0
    pressed: set[str] = field(default_factory=set)
    sticks: tuple[float, float, float] = (0.0, 0.0, 0.0)
    seen_at_rest: set[int] = field(default_factory=set)

    def trigger(self, axes: Sequence[float], index: int | None, profile: Profile) -> float:
        """Some drivers report a trigger as half pressed until it first moves, so it counts once it has been at rest."""
        if index is None:
            return 0.0
        travel = max(profile.trigger_rest - axes[index], 0.0) / (profile.trigger_rest + 1)
        if travel <= profile.dead_zone:
            self.seen_at_rest.add(index)
        return shape(travel, profile) if index in self.seen_at_rest else 0.0


class Operator:
    """Feed it readings, and send whatever `commands` returns. Idle, it returns nothing."""

    def __init__(self, assisted: bool = False) -> None:
        self.assisted = assisted
        self._devices: dict[str, _Device] = {}
        self._pressed: set[str] = set()
        self._holding = self._engaged = False

    def read(
        self, name: str, profile: Profile, axes: Sequence[float], buttons: Sequence[int], now: float
    ) -> str | None:
        """Take one reading from the device `name`. Returns what is wrong with it, if anything."""
        if name not in self._devices and len(self._devices) >= _MAX_DEVICES:
            return f"more than {_MAX_DEVICES} devices are sending"
        device = self._devices.setdefault(name, _Device())
        device.heard, device.sticks = now, (0.0, 0.0, 0.0)
        device.pressed = {role for role, at in profile.buttons if at is not None and at < len(buttons) and buttons[at]}
        needed = 1 + max(at for _, at in profile.axes if at is not None)
        if len(axes) < needed or len(buttons) <= profile.buttons.deadman:
            device.pressed &= {"stop"}
            return (
                f"it has {len(axes)} axes and {len(buttons)} buttons, but the profile needs {needed} and "
                f"{profile.buttons.deadman + 1}. Set the parameter 'profile' to match the pad"
            )
        if not all(map(math.isfinite, axes[:needed])):
            device.pressed &= {"stop"}
            return "an axis is NaN or infinite"

        at = profile.axes
        triggers = device.trigger(axes, at.ahead_trigger, profile) - device.trigger(axes, at.astern_trigger, profile)
        device.sticks = (
            min(max(shape(axes[at.forward], profile) + triggers, -1.0), 1.0),
            0.0 if at.sideways is None else -shape(axes[at.sideways], profile),
            -shape(axes[at.turn], profile),
        )
        return None

    @property
    def is_active(self) -> bool:
        """Whether `commands` could return anything without a new reading."""
        return self._engaged or bool(self._pressed)

    def commands(self, now: float) -> list[OperatorCommand]:
        self._devices = {name: device for name, device in self._devices.items() if now - device.heard < SILENCE}
        pressed = set().union(*(device.pressed for device in self._devices.values()))
        newly, self._pressed = pressed - self._pressed, pressed
        self.assisted ^= "mode" in newly
        if "stop" in pressed:
            self._holding = self._engaged = False
            return [OperatorCommand(mode="stop")]

        # Of several devices, the one that is being used has the helm.
        held = [device.sticks for device in self._devices.values() if "deadman" in device.pressed]
        forward, sideways, turn = max(held, key=lambda sticks: math.hypot(*sticks), default=(0.0, 0.0, 0.0))
        centred = not (forward or sideways or turn)
        # With a stick off centre, clearing the stop would start the boat at once.
        commands = [OperatorCommand(mode="clear_stop")] if "clear_stop" in newly and centred else []
        self._holding = bool(held) and centred and self._holding != ("hold" in newly)
        if self._holding:
            commands.append(OperatorCommand(mode="hold"))
        elif held and self.assisted:
            commands.append(OperatorCommand(mode="assisted", forward=forward, sideways=sideways, turn=turn))
        elif held:
            commands.append(OperatorCommand(mode="manual", forward=forward, turn=turn))
        elif self._engaged:
            commands.append(OperatorCommand(mode="release"))
        self._engaged = bool(held)
        return commands
