"""The scenario file."""

import math
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PrivateAttr, model_validator

from usv_sim.config.checks import MAX_CHECKS, Check
from usv_sim.config.faults import MAX_FAULTS, Fault
from usv_sim.config.files import Source, locate, merged, read_yaml, validate
from usv_sim.config.keys import from_here, with_value
from usv_sim.config.obstacles import Collider, Obstacles
from usv_sim.config.places import Place
from usv_sim.config.section import AnyCase, Name, Scale, Section, Version, figure
from usv_sim.config.sensors import Topic
from usv_sim.config.tide import Tide
from usv_sim.config.vessel import Payload
from usv_sim.config.weather import Change, Weather
from usv_sim.config.world import Origin
from usv_sim.errors import ConfigError

MAX_VESSELS = 10_000
VRX_ORIGIN = {"lat": -33.724223, "lon": 150.679736}  # Sydney
VRX_START = {"north": 162.0, "east": -532.0, "heading_deg": 90 - math.degrees(1.0)}


class Start(Place):
    heading_deg: float = Field(0.0, ge=-360, le=360)
    speed: float = figure("m/s", 0.0, ge=-50, le=50)  # through the water


class Route(Section):
    speed: float | None = figure("m/s", None, gt=0, le=50)  # over the ground
    points: list[Place] = Field(min_length=1, max_length=100_000)
    loop: bool = False
    heading_deg: float | None = Field(None, ge=-360, le=360)  # to hold at the end
    demo: bool = False  # sailed only by `usv-sim check`, when nothing else steers


class Transforms(Section):
    """Which links of the chain from map to base_link we publish."""

    map_to_odom: bool = True
    odom_to_base_link: bool = True


class VesselEntry(Collider):
    model: Any = "patrol"  # a shipped name, a path, or the keys of a vessel file
    scale: Scale = 1.0
    payloads: list[Payload] = Field(default_factory=list)
    start: Start = Field(default_factory=Start)
    route: Route | None = None
    traffic: bool = False
    topics: bool | None = None  # unless it is traffic
    frame_prefix: Annotated[str, Field(pattern=r"^([A-Za-z][A-Za-z0-9_/]*)?$", max_length=128)] | None = None
    tf: Transforms = Field(default_factory=Transforms)

    @model_validator(mode="after")
    def _model_kind(self) -> "VesselEntry":
        if not isinstance(self.model, str | Path | dict):
            raise ValueError("model is a shipped name, a path, or the keys of a vessel file")
        return self


class Lockstep(Section):
    period: float = Field(0.1, gt=0, le=60)  # s
    vessels: list[Name] = Field(default_factory=list)  # whose stacks answer
    topics: list[Topic] = Field(default_factory=list)  # unstamped commands, one of each being the answer
    wait_for: list[Topic] = Field(default_factory=list)  # readings that must have a subscriber before the start
    timeout: float = Field(10.0, gt=0)  # s of wall time for an answer
    connect_timeout: float = Field(60.0, gt=0)


class Fields(Section):
    """NetCDF forecasts."""

    current: Path | None = None
    wind: Path | None = None


class Scenario(Section):
    version: Version = 1
    description: str = ""
    preset: Annotated[Literal["vrx"], AnyCase] | None = None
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
    faults: list[Fault] = Field(default_factory=list, max_length=MAX_FAULTS)
    command_timeout: float = Field(1.0, ge=0)  # s; 0 is never
    lockstep: Lockstep | None = None
    checks: list[Check] = Field(default_factory=list, max_length=MAX_CHECKS)

    _path: Path | None = PrivateAttr(None)

    @property
    def folder(self) -> Path:
        """What its paths are relative to."""
        return self._path.parent if self._path else Path()

    @property
    def label(self) -> str:
        return str(self._path or "the scenario")

    @property
    def connected(self) -> list[str]:
        """The vessels that have ROS topics."""
        return [
            name for name, entry in self.vessels.items() if entry.topics or (entry.topics is None and not entry.traffic)
        ]

    @property
    def own_vessel(self) -> str:
        """The one that a check or a fault is about, unless it names another."""
        return next((name for name, entry in self.vessels.items() if not entry.traffic), next(iter(self.vessels)))

    def sync_for(self, asked: str, otherwise: str) -> str:
        """How the clock waits for a stack."""
        return asked if asked != "auto" else "lockstep" if self.lockstep else otherwise

    def put_on_trial(self, has_pilot: bool) -> None:
        """With no other pilot, the demo routes are sailed. With one, no route may do a judged vessel's work for it."""
        if not self.checks:
            raise ConfigError(f"{self.label} has no checks, so there is nothing to pass or fail.")
        judged = {check.vessel or self.own_vessel for check in self.checks}
        for name, entry in self.vessels.items():
            if entry.route and not entry.traffic:
                entry.route.demo = has_pilot and (name in judged or entry.route.demo)

    def frame_prefix(self, name: str) -> str:
        prefix = self.vessels[name].frame_prefix
        return f"{name}/" * (2 if self.preset == "vrx" else 1) if prefix is None else prefix

    @model_validator(mode="after")
    def _names_agree(self) -> "Scenario":
        for name in self.obstacles.keys() & self.vessels.keys():
            raise ValueError(f"'{name}' names both a vessel and an obstacle")
        named = [("a check", name) for check in self.checks for name in (check.vessel, *getattr(check, "others", ()))]
        named += [("a fault", fault.vessel) for fault in self.faults]
        named += [("lockstep", name) for name in (self.lockstep.vessels if self.lockstep else ())]
        for owner, vessel in named:
            if vessel and vessel not in self.vessels:
                raise ValueError(
                    f"{owner} names the vessel '{vessel}', but there is only {', '.join(self.vessels)[:200]}"
                )
        for prefix, count in Counter(map(self.frame_prefix, self.connected)).items():
            if count > 1:
                raise ValueError(f"{count} vessels have the frame_prefix '{prefix}'")
        return self


def _with_preset(data: dict[str, Any]) -> dict[str, Any]:
    """What VRX takes for granted, under the user's own keys."""
    keys = merged({"preset": None, "world": "open_sea", "vessels": None}, data)
    if str(keys["preset"]).strip().lower() != "vrx":
        return data
    vessels = keys["vessels"] or {"wamv": {"start": VRX_START}}
    if isinstance(vessels, dict):
        usual = {"model": "wamv_vrx"}
        vessels = {
            name: merged(usual, entry or {}) if isinstance(entry or {}, dict) else entry
            for name, entry in vessels.items()
        }
    origin = {"origin": VRX_ORIGIN} if str(keys["world"]).lower() == "open_sea" else {}
    return merged({"command_timeout": 0, **origin}, keys | {"vessels": vessels})


def read_scenario(source: Source, **changes: Any) -> Scenario:
    """From a shipped name, a path or a dict, with `changes` laid over its keys."""
    path = None if isinstance(source, dict) else locate("scenario", source)
    return scenario_from(source if isinstance(source, dict) else read_yaml(path or Path()), path, changes)


def scenario_from(data: dict[str, Any], path: Path | None, changes: dict[str, Any]) -> Scenario:
    """From the keys of the file at `path`. A change's key may be dotted, as in `weather.wind.speed`."""
    changes = {key: from_here(key, value) for key, value in changes.items()}
    data = _with_preset(merged(data, {key: value for key, value in changes.items() if "." not in key}))
    for key in sorted((key for key in changes if "." in key), key=lambda key: key.count(".")):  # a part after its whole
        data = with_value(data, key, changes[key])
    scenario = validate(Scenario, data, str(path or "the scenario"))
    scenario._path = path
    return scenario
