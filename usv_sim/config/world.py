"""A world's `world.yaml`. Its heights are beside it, in `elevation.npy`."""

from pydantic import Field

from usv_sim.config.section import Section, Version


class Origin(Section):
    lat: float = Field(ge=-89, le=89)
    lon: float = Field(ge=-180, le=360)


class Grid(Section):
    """Where the south-west node of the heights lies, in metres from the origin, and the distance between nodes."""

    north: float
    east: float
    spacing: float = Field(gt=0)


class WorldFile(Section):
    version: Version = 1
    description: str = ""
    origin: Origin
    grid: Grid | None = None  # without one the sea is flat, deep and endless
    friction: float = Field(0.5, ge=0, le=2)
    source: str = ""
    credit: str = ""
