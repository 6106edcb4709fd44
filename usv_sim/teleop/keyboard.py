"""The keyboard as a game controller, so that it takes the same path as any pad."""

from usv_sim.config.joystick import read_profile
from usv_sim.teleop.gamepad import AXES, BUTTONS, Reading

HELP = (
    ("W S  or ↑ ↓", "ahead, astern"),
    ("A D  or ← →", "turn"),
    ("Q E", "sideways"),
    ("Shift", "keep the helm"),
    ("M", "manual, assisted"),
    ("H", "hold position"),
    ("Space, Enter", "stop, clear it"),
)
_STICKS = {"forward": ("w up", "s down"), "turn": ("a left", "d right"), "sideways": ("q", "e")}
_BUTTONS = {"space": "stop", "enter": "clear_stop", "m": "mode", "h": "hold"}
_TRAVEL_TIME = 0.6  # s for a held key to move its stick all the way


class Keyboard:
    """Any driving key, or Shift, is the deadman. H holds it down until the next driving key."""

    def __init__(self) -> None:
        self._profile = read_profile("game_controller")
        self._down: set[str] = set()
        self._tapped: set[str] = set()  # so that a press within one frame is not lost
        self._sticks = dict.fromkeys(_STICKS, 0.0)
        self._holds = self._was_active = False

    def press(self, key: str, is_down: bool) -> None:
        if is_down:
            self._down.add(key)
            self._tapped.add(key)
            self._holds = self._holds != (key == "h") and key != "space"
        else:
            self._down.discard(key)

    def read(self, elapsed: float) -> Reading | None:
        """None while the keyboard is idle, after one reading that says so."""
        keys, self._tapped = self._down | self._tapped, set()
        axes, buttons, is_driving = [0.0] * AXES, [0] * BUTTONS, False
        for stick, sides in _STICKS.items():
            plus, minus = (not keys.isdisjoint(side.split()) for side in sides)
            way, is_driving = plus - minus, is_driving or plus or minus
            self._sticks[stick] = way * min(max(way * self._sticks[stick], 0.2) + elapsed / _TRAVEL_TIME, 1.0)
            axes[getattr(self._profile.axes, stick)] = float(self._sticks[stick])
        self._holds = self._holds and not is_driving
        buttons[self._profile.buttons.deadman] = int(is_driving or self._holds or "shift" in keys)
        for key in keys & _BUTTONS.keys():
            buttons[getattr(self._profile.buttons, _BUTTONS[key])] = 1
        was_active, self._was_active = self._was_active, any(buttons)
        return Reading(axes, buttons) if was_active or self._was_active else None
