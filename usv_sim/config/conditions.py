"""What travels between nodes so that all of them see the same sea."""

from pydantic import Field

from usv_sim.config.scenario import Scenario
from usv_sim.config.section import Section
from usv_sim.config.weather import Weather


class Conditions(Section):
    """Everything that the sea is a function of, besides place and time. Weather is in the scenario's own figures."""

    seed: int = Field(ge=0)
    scale: float = Field(1.0, gt=0)
    weather: Weather
    previous: Weather | None = None  # what `weather` blends in from
    start: float = 0.0  # of that blend, in simulated seconds
    blend: float = Field(1.0, gt=0)
    drift: tuple[float, float] = (0.0, 0.0)  # how far the current had carried the sea at `start`
    epoch: float = 0.0  # the reading of /clock at simulated time 0

    @classmethod
    def at_start(cls, scenario: Scenario) -> "Conditions":
        return cls(seed=scenario.seed, scale=scenario.scale, weather=scenario.weather)
