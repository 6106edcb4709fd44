"""What travels between nodes so that all of them see the same sea."""

from pydantic import Field

from usv_sim.config.scenario import Scenario
from usv_sim.config.section import Section
from usv_sim.config.weather import Weather
from usv_sim.physics.limits import MAX_LAYERS


class Conditions(Section):
    """With the scenario, all that the sea is a function of. Weather is in the scenario's own figures."""

    seed: int = Field(ge=0)
    weather: Weather
    previous: list[tuple[Weather, float]] = Field(default_factory=list, max_length=MAX_LAYERS - 1)  # with weights
    start: float = 0.0  # of the blend from those to `weather`, in simulated seconds
    blend: float = Field(1.0, gt=0)
    drift: tuple[float, float] = (0.0, 0.0)  # how far the current had carried the sea at `start`
    epoch: float = 0.0  # the reading of /clock at simulated time 0

    @classmethod
    def at_start(cls, scenario: Scenario) -> "Conditions":
        return cls(seed=scenario.seed, weather=scenario.weather)
