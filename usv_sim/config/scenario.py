"""The scenario file."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PrivateAttr, model_validator

from usv_sim.config.files import Source, locate, merged, read_yaml, validate
from usv_sim.config.obstacles import Collider, Obstacles
from usv_sim.config.places import Place
from usv_sim.config.section import Name, Scale, Section, Version, figure
from usv_sim.config.tide import Tide
from usv_sim.config.vessel import Payload
from usv_sim.config.weather import Change, Weather
from usv_sim.config.world import Origin

MAX_VESSELS = 10_000


class Start(Place):
    heading_deg: float = Field(0.0, ge=-360, le=360)
    speed: float = figure("m/s", 0.0, ge=-50, le=50)  # through the water


class Route(Section):
    speed: float | None = figure("m/s", None, gt=0, le=50)  # over the ground
    points: list[Place] = Field(min_length=1, max_length=100_000)
    loop: bool = False


class VesselEntry(Collider):
    model: Any = "patrol"  # a shipped name, a path, or the keys of a vessel file
    scale: Scale = 1.0
    payloads: list[Payload] = Field(default_factory=list)
    start: Start = Field(default_factory=Start)
    route: Route | None = None

    @model_validator(mode="after")
    def _model_kind(self) -> "VesselEntry":
        if not isinstance(self.model, str | Path | dict):
            raise ValueError("model is a shipped name, a path, or the keys of a vessel file")
        return self


class NoContact(Section):
    kind: Literal["no_contact"]
    vessel: Name


class Reach(Place):
    kind: Literal["reach"]
    vessel: Name
    radius: float = figure("m", ..., gt=0)
    by: float | None = figure("s", None, gt=0)


class Fields(Section):
    """NetCDF forecasts."""

    current: Path | None = None
    wind: Path | None = None


class Scenario(Section):
    version: Version = 1
    description: str = ""
    world: str | Path = "open_sea"
    origin: Origin | None = None
    seed: int = Field(0, ge=0, lt=2**63)
    step: float = figure("s", 0.01, ge=1e-5, le=1)
    duration: float | None = figure("s", None, gt=0)
    scale: Scale = 1.0
    weather: Weather = Field(default_factory=Weather)
    forecast: list[Change] = Field(default_factory=list, max_length=10_000)
    tide: Tide = Field(default_factory=Tide)
    flow: bool = True
    fields: Fields = Field(default_factory=Fields)
    start_time: datetime | None = None
    obstacles: Obstacles = Field(default_factory=dict)
    vessels: dict[Name, VesselEntry] = Field(min_length=1, max_length=MAX_VESSELS)
    checks: list[Annotated[NoContact | Reach, Field(discriminator="kind")]] = Field(default_factory=list)

    _path: Path | None = PrivateAttr(None)

    @property
    def folder(self) -> Path:
        """What its paths are relative to."""
        return self._path.parent if self._path else Path()

    @property
    def label(self) -> str:
        return str(self._path or "the scenario")

    @model_validator(mode="after")
    def _names_agree(self) -> "Scenario":
        for name in self.obstacles.keys() & self.vessels.keys():
            raise ValueError(f"'{name}' names both a vessel and an obstacle")
        for check in self.checks:
            if check.vessel not in self.vessels:
                raise ValueError(
                    f"a check names the vessel '{check.vessel}', but there is only {', '.join(self.vessels)}"
                )
        return self


def read_scenario(source: Source, **changes: Any) -> Scenario:
    """From a shipped name, a path or a dict, with `changes` laid over its keys."""
    path = None if isinstance(source, dict) else locate("scenario", source)
    data = source if isinstance(source, dict) else read_yaml(path or Path())
    scenario = validate(Scenario, merged(data, changes), str(path or "the scenario"))
    scenario._path = path
    return scenario
