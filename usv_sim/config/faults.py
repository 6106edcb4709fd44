"""The `faults` of a scenario, which can also be asked for during a run."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from usv_sim.config.section import AnyCase, Name, Section

MAX_FAULTS = 1000


class Fault(Section):
    kind: Annotated[Literal["gnss_outage", "gnss_jump", "dropout", "lost_thruster", "stuck_rudder", "repair"], AnyCase]
    vessel: Name | None = None
    target: Name | None = None  # a sensor or an actuator; otherwise all that the kind applies to
    at: float = Field(0.0, ge=0, le=1e9)  # s; a time that has passed means now
    duration: float | None = Field(None, gt=0, le=1e9)
    north: float = Field(0.0, ge=-1e6, le=1e6)  # of a jump
    east: float = Field(0.0, ge=-1e6, le=1e6)
    angle_deg: float | None = Field(None, ge=-180, le=180)  # where a rudder sticks; otherwise where it is

    @model_validator(mode="after")
    def _keys_suit_the_kind(self) -> "Fault":
        if self.given("north", "east") != (self.kind == "gnss_jump"):
            raise ValueError("a gnss_jump, and no other fault, takes north and east")
        if self.given("angle_deg") and self.kind != "stuck_rudder":
            raise ValueError("only a stuck_rudder takes angle_deg")
        return self
