"""The vessel file. Positions are from amidships on the design waterline: x forward, y to starboard, z down."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from usv_sim.config.actuators import LAYOUTS, Actuator, Point, Propeller, Rudder, Thruster
from usv_sim.config.appearance import Appearance
from usv_sim.config.files import Source, locate, merged, read_yaml, validate
from usv_sim.config.section import UNSET, UNSET_VECTOR, AnyCase, Name, Scale, Section, Version, figure
from usv_sim.config.sensors import USUAL_SENSORS, Sensors
from usv_sim.errors import ConfigError

MAX_BASES = 8
Axis = Annotated[Literal["+x", "-x", "+y", "-y", "+z", "-z"], AnyCase]


class Axes(Section):
    surge: float = Field(UNSET, ge=0)
    sway: float = Field(UNSET, ge=0)
    heave: float = Field(UNSET, ge=0)
    roll: float = Field(UNSET, ge=0)
    pitch: float = Field(UNSET, ge=0)
    yaw: float = Field(UNSET, ge=0)

    def values(self) -> list[float]:
        return [self.surge, self.sway, self.heave, self.roll, self.pitch, self.yaw]


class MeshFile(Section):
    file: Path
    units: Annotated[Literal["m", "cm", "mm", "in", "ft"], AnyCase] = "m"
    forward: Axis | None = None
    up: Axis | None = None


class HullShape(Section):
    block_coefficient: float = figure("", gt=0, le=1)
    buoyancy_x: float = figure("m")
    transom: float = figure("", ge=0, le=1)
    sheer: float = figure("m", ge=0)
    pontoon_beam: float = figure("m", gt=0)
    mesh: MeshFile | None = None


class Payload(Section):
    mass: float = figure("kg", ..., gt=0)
    position: Point = figure("m", (0.0, 0.0, 0.0))


class Damping(Section):
    linear: Axes = figure("N s/m | N m s", Axes.model_construct())
    quadratic: Axes = figure("N s²/m² | N m s²", Axes.model_construct())
    crossflow: float = figure("", ge=0)
    height: float = figure("m")
    stern_lift: float = figure("kg", ge=0)


class Mmg(Section):
    r0: float = figure("", ge=0)
    x_vv: float = figure("")
    x_vr: float = figure("")
    x_rr: float = figure("")
    x_vvvv: float = figure("")
    y_v: float = figure("", le=0)
    y_r: float = figure("")
    y_vvv: float = figure("")
    y_vvr: float = figure("")
    y_vrr: float = figure("")
    y_rrr: float = figure("")
    n_v: float = figure("")
    n_r: float = figure("", le=0)
    n_vvv: float = figure("")
    n_vvr: float = figure("")
    n_vrr: float = figure("")
    n_rrr: float = figure("")
    astern_r0: float = figure("", ge=0)
    slow_y_v: float = figure("", le=0)
    slow_y_r: float = figure("")
    slow_n_v: float = figure("")
    slow_n_r: float = figure("", le=0)


class Windage(Section):
    front_area: float = figure("m²", ge=0)
    side_area: float = figure("m²", ge=0)
    center_x: float = figure("m")
    center_height: float = figure("m", ge=0)
    transverse: float = figure("", gt=0)
    bow: float = figure("", gt=0)
    stern: float = figure("", gt=0)
    cross_force: float = figure("", ge=0, le=1)
    heel: float = figure("", ge=0)
    exposure: float = figure("", ge=0, le=2)


class Gains(Section):
    speed_gain: float = figure("1/s", gt=0)
    heading_gain: float = figure("1/s", gt=0)
    turn_rate_gain: float = figure("1/s", gt=0)
    max_turn_rate_deg: float = figure("°/s", gt=0)
    lookahead: float = figure("m", gt=0)


class Reference(Section):
    """What a sea trial should find, in the trial's own unit."""

    measured: float | None = None
    published: float | None = None


class Trials(Section):
    speed: float = figure("m/s", gt=0)
    references: dict[str, Reference] = Field(default_factory=dict)


class VesselFile(Section):
    version: Version = 1
    description: str = ""
    type: Annotated[Literal["monohull", "catamaran", "barge"], AnyCase] = figure("", "monohull")
    length: float = figure("m", ..., ge=0.1, le=500)
    beam: float = figure("m", gt=0, le=200)
    draft: float = figure("m", gt=0, le=50)
    freeboard: float = figure("m", gt=0, le=100)
    mass: float = figure("kg", ..., gt=0, le=1e9)
    propulsion: Annotated[
        Literal["propeller_rudder", "twin_propeller_rudder", "outboard", "twin_thrusters", "none"], AnyCase
    ] = figure("", "none")
    top_speed: float = figure("m/s", gt=0, le=50)
    water_density: float = figure("kg/m³", 1025.0, ge=900, le=1300)
    scale: Scale = 1.0
    hull: HullShape = Field(default_factory=HullShape)
    center_of_gravity: Point = figure("m", UNSET_VECTOR)
    gyration: tuple[Annotated[float, Field(gt=0)], Annotated[float, Field(gt=0)], Annotated[float, Field(gt=0)]] = (
        figure("m", UNSET_VECTOR)
    )
    payloads: list[Payload] = Field(default_factory=list)
    added_mass: Axes = figure("kg | kg m²", Axes.model_construct())
    hull_model: Annotated[Literal["mmg", "damping"], AnyCase] = figure("", "mmg")
    mmg: Mmg = Field(default_factory=Mmg)
    damping: Damping = Field(default_factory=Damping)
    windage: Windage = Field(default_factory=Windage)
    actuators: dict[Name, Actuator] = Field(default_factory=dict)
    sensors: Sensors = Field(USUAL_SENSORS, validate_default=True)
    autopilot: Gains = Field(default_factory=Gains)
    trials: Trials = Field(default_factory=Trials)
    appearance: Appearance = Field(default_factory=Appearance)
    sources: dict[str, str] = Field(default_factory=dict)  # by dotted key, or the start of one

    @property
    def propulsors(self) -> dict[str, Thruster | Propeller]:
        return {name: item for name, item in self.actuators.items() if not isinstance(item, Rudder)}

    @property
    def rudders(self) -> dict[str, Rudder]:
        return {name: item for name, item in self.actuators.items() if isinstance(item, Rudder)}

    @property
    def hull_count(self) -> int:
        return 2 if self.type == "catamaran" else 1


def _flattened(source: Source, folder: Path, depth: int = 0) -> tuple[dict[str, Any], str]:
    """A vessel's keys, with those of its `base` under them, and the name that errors should use."""
    data, label = source, "the vessel"
    if not isinstance(data, dict):
        path = locate("vessel", data, folder)
        data, label, folder = read_yaml(path), str(path), path.parent
    data = merged({"base": None, "hull": {"mesh": {"file": None}}}, data)  # finds these keys in any letter case
    base, hull = data.pop("base"), data["hull"]
    if isinstance(hull, dict):
        mesh = hull["mesh"] if isinstance(hull["mesh"], dict) else {"file": hull["mesh"]}
        mesh = {key: folder / str(value) if key == "file" else value for key, value in mesh.items() if value}
        data["hull"] = {key: value for key, value in (hull | {"mesh": mesh}).items() if value != {}}
    if base is None:
        return data, label
    if depth == MAX_BASES:
        raise ConfigError(f"{label}: 'base' goes round in a circle, or more than {MAX_BASES} files deep.")
    inherited, base_label = _flattened(str(base), folder, depth + 1)
    if "sensors" not in map(str.lower, map(str, inherited)) and "sensors" in map(str.lower, map(str, data)):
        inherited["sensors"] = USUAL_SENSORS
    return merged(inherited, data), f"the vessel based on {base_label}" if isinstance(source, dict) else label


def read_vessel(source: Source, folder: Path = Path()) -> tuple[VesselFile, str]:
    """The validated figures that the user gave, and the name that errors should use."""
    data, label = _flattened(source, folder)
    data = merged({"type": None, "propulsion": None, "actuators": {}}, data)
    actuators = data["actuators"] or {}
    usual = "propeller_rudder" if str(data["type"] or "monohull").lower() == "monohull" else "twin_thrusters"
    layout = str(data["propulsion"] or ("none" if actuators else usual)).lower()
    if isinstance(actuators, dict):
        data["actuators"] = merged(LAYOUTS.get(layout, {}), actuators)
    spec = validate(VesselFile, data, label)
    spec.estimate(propulsion=layout)
    return spec, label
