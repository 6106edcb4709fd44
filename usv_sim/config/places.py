"""A place, as any file gives it."""

from pydantic import Field, model_validator

from usv_sim.config.section import Section, figure

MAX_DISTANCE = 1e6


class Place(Section):
    north: float = figure("m", 0.0, ge=-MAX_DISTANCE, le=MAX_DISTANCE)
    east: float = figure("m", 0.0, ge=-MAX_DISTANCE, le=MAX_DISTANCE)
    lat: float | None = Field(None, ge=-90, le=90)
    lon: float | None = Field(None, ge=-180, le=360)

    @model_validator(mode="after")
    def _one_kind(self) -> "Place":
        if (self.lat is None) != (self.lon is None) or (self.given("lat") and self.given("north", "east")):
            raise ValueError("give either north and east, or both lat and lon")
        return self
