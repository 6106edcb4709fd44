"""The `tide` of a scenario."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, model_validator

from usv_sim.config.section import AnyCase, Section
from usv_sim.physics.limits import CONSTITUENTS

# Degrees an hour.
SPEEDS = {
    "m2": 28.9841042,
    "s2": 30.0,
    "n2": 28.4397295,
    "k2": 30.0821373,
    "k1": 15.0410686,
    "o1": 13.9430356,
    "p1": 14.9589314,
    "q1": 13.3986609,
    "m4": 57.9682084,
    "ms4": 58.9841042,
    "m6": 86.9523127,
}


class Constituent(Section):
    name: Annotated[str, AnyCase] = ""
    period: float | None = Field(None, ge=10)
    amplitude: float = Field(ge=0, le=20)
    phase_deg: float = Field(0.0, ge=-360, le=360)

    @model_validator(mode="after")
    def _has_a_period(self) -> "Constituent":
        if self.period is None and self.name not in SPEEDS:
            raise ValueError(f"give its period, or one of the names {', '.join(SPEEDS)}")
        return self

    @property
    def frequency(self) -> float:
        return 1 / self.period if self.period else SPEEDS[self.name] / 360 / 3600


class Tide(Section):
    """The level is `mean`, plus the table or the sum of amplitude cos(2 pi t / period - phase)."""

    mean: float = Field(0.0, ge=-100, le=100)
    constituents: list[Constituent] = Field(default_factory=list, max_length=CONSTITUENTS)
    table: Annotated[list[tuple[float, float]], Field(min_length=2)] | Path | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> "Tide":
        if self.constituents and self.table:
            raise ValueError("give constituents or a table, not both")
        return self
