"""A world's `world.yaml`. Its heights are beside it, in `elevation.npy`."""

from typing import Annotated, Literal

from pydantic import Field

from usv_sim.config.obstacles import Obstacles
from usv_sim.config.section import AnyCase, Section, Version
from usv_sim.physics.limits import MAX_PATCHES

Bottom = Annotated[Literal["sand", "mud", "rock"], AnyCase]


class Origin(Section):
    lat: float = Field(ge=-89, le=89)
    lon: float = Field(ge=-180, le=360)
    alt: float = Field(0.0, ge=-500, le=7000)  # of the water datum, above the WGS 84 ellipsoid


class Grid(Section):
    """Where the south-west node of the heights lies, in metres from the origin, and the distance between nodes."""

    north: float = Field(ge=-1e7, le=1e7)
    east: float = Field(ge=-1e7, le=1e7)
    spacing: float = Field(ge=0.01, le=1e5)


class Patch(Section):
    """A circle with another bottom. A later one lies over an earlier one."""

    bottom: Bottom
    north: float
    east: float
    radius: float = Field(gt=0)


class WorldFile(Section):
    version: Version = 1
    description: str = ""
    origin: Origin
    grid: Grid | None = None  # without one the sea is flat, deep and endless
    bottom: Bottom = "sand"
    patches: list[Patch] = Field(default_factory=list, max_length=MAX_PATCHES)
    obstacles: Obstacles = Field(default_factory=dict)
    source: str = ""
    credit: str = ""
