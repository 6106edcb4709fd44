"""The `weather` of a scenario."""

from typing import Any

from pydantic import Field

from usv_sim.config.files import merged, validate
from usv_sim.config.section import Section, figure


class Wind(Section):
    speed: float = figure("m/s", 0.0, ge=0, le=70)
    from_deg: float = Field(0.0, ge=-360, le=360)
    gusts: bool = False


class Waves(Section):
    height: float = figure("m", 0.0, ge=0, le=20)
    period: float = figure("s", 5.0, ge=0.1, le=300)
    from_deg: float = Field(0.0, ge=-360, le=360)
    peakedness: float = Field(3.3, ge=1, le=7)
    spreading: float = Field(10.0, ge=0, le=1000)
    components: int = Field(64, ge=64, le=1024)
    regular: bool = False
    sheltered: bool = True


class Current(Section):
    speed: float = figure("m/s", 0.0, ge=0, le=10)
    to_deg: float = Field(0.0, ge=-360, le=360)


class Weather(Section):
    wind: Wind = Field(default_factory=Wind)
    waves: Waves = Field(default_factory=Waves)
    current: Current = Field(default_factory=Current)

    def changed(self, changes: dict[str, Any]) -> "Weather":
        return validate(Weather, merged(self.model_dump(), changes), "weather")


class Change(Weather):
    """An entry of a forecast. Only the keys that it gives change."""

    at: float = Field(ge=0, le=1e9)
    over: float = Field(60.0, ge=0, le=1e9)

    def edits(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True, exclude={"at", "over"})
