"""Gamepads through SDL, read in the layout of ROS's game_controller_node."""

import os
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

AXES, BUTTONS = 6, 21


class Reading(NamedTuple):
    axes: list[float]
    buttons: list[int]


def load_sdl() -> Any:
    os.environ["SDL_NO_SIGNAL_HANDLERS"] = "1"  # or SDL swallows SIGTERM
    os.environ["SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS"] = "1"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Using SDL2 binaries")
        import sdl2
    return sdl2


class Gamepads:
    """Every pad that is plugged in, now or later. `tell` hears of them coming and going."""

    def __init__(self, tell: Callable[[str], Any]) -> None:
        self._sdl, self._tell = load_sdl(), tell
        self._sdl.SDL_InitSubSystem(self._sdl.SDL_INIT_GAMECONTROLLER)
        self._open: dict[int, Any] = {}

    def read(self) -> dict[int, Reading]:
        """By pad. One that has been unplugged gives a last reading with nothing pressed."""
        sdl, event, readings = self._sdl, self._sdl.SDL_Event(), {}
        while sdl.SDL_PollEvent(event):
            if event.type == sdl.SDL_JOYDEVICEADDED:
                self._add(event.jdevice.which)
        for number, pad in list(self._open.items()):
            if sdl.SDL_GameControllerGetAttached(pad):
                axes = [max(-sdl.SDL_GameControllerGetAxis(pad, axis) / 32767, -1.0) for axis in range(AXES)]
                readings[number] = Reading(
                    [min(a, 1.0) for a in axes], [sdl.SDL_GameControllerGetButton(pad, b) for b in range(BUTTONS)]
                )
            else:
                sdl.SDL_GameControllerClose(self._open.pop(number))
                readings[number] = Reading([0.0] * AXES, [0] * BUTTONS)
                self._tell("A gamepad was unplugged.")
        return readings

    def _add(self, index: int) -> None:
        name = (self._sdl.SDL_JoystickNameForIndex(index) or b"a joystick").decode(errors="replace")
        if pad := self._sdl.SDL_GameControllerOpen(index):
            self._open[self._sdl.SDL_JoystickGetDeviceInstanceID(index)] = pad
            self._tell(f"Gamepad: {name}. Hold the left shoulder button to take the helm.")
        else:
            self._tell(
                f"SDL has no layout for {name}. Set SDL_GAMECONTROLLERCONFIG, or use ROS's joy_node with a profile."
            )

    def close(self) -> None:
        self._sdl.SDL_QuitSubSystem(self._sdl.SDL_INIT_GAMECONTROLLER)
