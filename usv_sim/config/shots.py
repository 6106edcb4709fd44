"""What `dynamics` asks of `perception`. It is all in one message, so that the answer cannot depend on their order."""

from typing import Annotated

from pydantic import Field

from usv_sim.config.conditions import Conditions
from usv_sim.config.obstacles import ObstacleChanges
from usv_sim.config.section import Name, Section

Bounded = Annotated[float, Field(ge=-1e12, le=1e12)]
Pose = tuple[Bounded, Bounded, Bounded, Bounded, Bounded, Bounded, Bounded]  # north, east, down, then w, x, y, z


class Glimpse(Section):
    """Where everything was when a lidar or a camera took a sample."""

    vessel: Name
    sensor: Name
    index: int = Field(ge=0)
    time: Bounded
    pose: Pose  # of the sensor
    vessels: dict[Name, Pose]
    places: dict[Name, tuple[Bounded, Bounded]]  # of the obstacles that have moved


class Shots(Section):
    number: int  # which `perception` sends back when it has published them
    must_all_be_taken: bool  # otherwise, one that falls behind takes only each sensor's newest
    glimpses: list[Glimpse]
    conditions: Conditions
    obstacles: ObstacleChanges
