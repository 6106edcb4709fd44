"""The `actuators` of a vessel file."""

from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from usv_sim.config.section import UNSET_VECTOR, AnyCase, Section, any_case, figure

Point = tuple[float, float, float]


def _spans_the_lever(table: list[tuple[float, float]]) -> list[tuple[float, float]]:
    levers = [lever for lever, _ in table]
    if (
        len(levers) < 2
        or levers[0] > 0
        or levers[-1] != 1
        or levers[0] < -1
        or any(a >= b for a, b in pairwise(levers))
    ):
        raise ValueError("a table is rows of [lever, order], with the lever rising from -1 (or 0) to 1")
    return table


Table = Annotated[list[tuple[float, float]], AfterValidator(_spans_the_lever), Field(max_length=32)]


class Steering(Section):
    max_angle_deg: float = figure("°", 35.0, gt=0, le=180)
    rate_deg: float = figure("°/s", gt=0)
    lag: float = figure("s", 0.0, ge=0)
    helm_deg: Table = figure("°", [])
    automatic: bool = figure("", True)  # whether the helm and the autopilot turn it


class Propulsor(Section):
    position: Point = figure("m", UNSET_VECTOR)
    diameter: float = figure("m", gt=0)
    yaw_deg: float = figure("°", 0.0, ge=-180, le=180)
    tilt_deg: float = figure("°", 0.0, ge=-60, le=60)
    lag: float = figure("s", ge=0)
    steering: Steering | None = None


class Thruster(Propulsor):
    type: Literal["thruster"]
    max_thrust: float = figure("N", gt=0)
    max_astern_thrust: float = figure("N", ge=0)
    throttle: Table = figure("N", [])


class Propeller(Propulsor):
    type: Literal["propeller"]
    max_speed: float = figure("rev/s", gt=0)
    max_astern_speed: float = figure("rev/s", ge=0)
    throttle: Table = figure("rev/s", [])
    kt: Point = figure("", UNSET_VECTOR)
    astern_ratio: float = figure("", gt=0, le=2)
    thrust_deduction: float = figure("", ge=0, lt=1)
    wake: float = figure("", ge=0, le=1)
    wake_law: Annotated[Literal["constant", "mmg", "exponential"], AnyCase] = figure("", "constant")
    wake_x: float = figure("")
    wake_c1: float = figure("", 2.0, ge=0)
    wake_c2_positive: float = figure("", 1.6, gt=0)
    wake_c2_negative: float = figure("", 1.1, gt=0)


class Rudder(Steering):
    type: Literal["rudder"]
    position: Point = figure("m", UNSET_VECTOR)
    area: float = figure("m²", gt=0)
    span: float = figure("m", gt=0)
    behind: str | None = figure("", None)
    lift_slope: float = figure("", gt=0)
    stall_deg: float = figure("°", 35.0, gt=0, le=90)
    t_r: float = figure("", ge=0, le=1)
    a_h: float = figure("", ge=0)
    x_h: float = figure("")
    l_r: float = figure("")
    gamma_positive: float = figure("", ge=0)
    gamma_negative: float = figure("", ge=0)
    epsilon: float = figure("", gt=0)
    kappa: float = figure("", ge=0, le=1)


Actuator = Annotated[Thruster | Propeller | Rudder, Field(discriminator="type"), any_case("type")]

# What each `propulsion` stands for. `actuators` adds to it, and overrides by name.
LAYOUTS: dict[str, dict[str, Any]] = {
    "propeller_rudder": {"propeller": {"type": "propeller"}, "rudder": {"type": "rudder"}},
    "twin_propeller_rudder": {
        "left": {"type": "propeller"},
        "right": {"type": "propeller"},
        "left_rudder": {"type": "rudder"},
        "right_rudder": {"type": "rudder"},
    },
    "outboard": {"outboard": {"type": "propeller", "steering": {}}},
    "twin_thrusters": {"left": {"type": "thruster"}, "right": {"type": "thruster"}},
    "none": {},
}
