"""What `teleop` sends to `dynamics`."""

from typing import Literal

from pydantic import Field

from usv_sim.config.section import Section


class OperatorCommand(Section):
    """The sticks run from -1 to 1, positive ahead and to starboard."""

    mode: Literal["manual", "assisted", "hold", "release", "stop", "clear_stop"]
    forward: float = Field(0.0, ge=-1, le=1)
    sideways: float = Field(0.0, ge=-1, le=1)
    turn: float = Field(0.0, ge=-1, le=1)
