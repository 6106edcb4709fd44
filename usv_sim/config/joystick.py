"""A joystick profile: where each control is in a sensor_msgs/Joy. As in ROS, left and forward are +1."""

from pathlib import Path

from pydantic import Field

from usv_sim.config.files import locate, read_yaml, validate
from usv_sim.config.section import Section, Version


class Axes(Section):
    forward: int = Field(ge=0)
    turn: int = Field(ge=0)
    sideways: int | None = Field(None, ge=0)
    ahead_trigger: int | None = Field(None, ge=0)
    astern_trigger: int | None = Field(None, ge=0)


class Buttons(Section):
    deadman: int = Field(ge=0)
    stop: int = Field(ge=0)
    clear_stop: int = Field(ge=0)
    mode: int | None = Field(None, ge=0)
    hold: int | None = Field(None, ge=0)


class Profile(Section):
    version: Version = 1
    description: str = ""
    axes: Axes
    buttons: Buttons
    trigger_rest: float = Field(0.0, ge=0, le=1)  # a pressed trigger reads -1
    dead_zone: float = Field(0.08, ge=0, lt=1)
    curve: float = Field(0.4, ge=0, le=1)  # 0 is linear and 1 is cubic


def read_profile(name: str | Path) -> Profile:
    path = locate("joystick", name)
    return validate(Profile, read_yaml(path), str(path))
