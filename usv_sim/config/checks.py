"""The `checks` of a scenario."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from usv_sim.config.places import Place
from usv_sim.config.section import Name, Section, any_case, figure

MAX_CHECKS = 1000
_MAX_POINTS = 10_000


class Criterion(Section):
    name: str | None = Field(None, max_length=100)
    vessel: Name | None = None
    after: float = figure("s", 0.0, ge=0, le=1e9)  # what happens before is not judged


class Goal(Criterion):
    """Something to achieve."""

    by: float | None = figure("s", None, gt=0, le=1e9)

    @model_validator(mode="after")
    def _has_time(self) -> "Goal":
        if self.by is not None and self.by <= self.after:
            raise ValueError("by must be later than after")
        return self


class Rule(Criterion):
    """Something to keep to."""

    until: float | None = figure("s", None, gt=0, le=1e9)

    @model_validator(mode="after")
    def _lasts(self) -> "Rule":
        if self.until is not None and self.until <= self.after:
            raise ValueError("until must be later than after")
        return self


class Pose(Place):
    heading_deg: float | None = Field(None, ge=-360, le=360)


class Reach(Goal, Pose):
    kind: Literal["reach"]
    radius: float = figure("m", ..., gt=0)
    within_deg: float = Field(15.0, gt=0, le=180)  # of heading_deg
    max_speed: float | None = figure("m/s", None, gt=0)
    aground: bool = False
    hold: float = figure("s", 0.0, ge=0, le=1e9)

    @model_validator(mode="after")
    def _says_where(self) -> "Reach":
        if not self.given("north", "east", "lat") or (self.given("within_deg") and self.heading_deg is None):
            raise ValueError("give north and east, or lat and lon; and with within_deg, a heading_deg")
        return self


class Waypoints(Goal):
    kind: Literal["waypoints"]
    points: list[Place] = Field(min_length=1, max_length=_MAX_POINTS)
    radius: float = figure("m", ..., gt=0)


class Gate(Section):
    """The marks that are to be left on each side."""

    port: Place
    starboard: Place


class Gates(Goal):
    kind: Literal["gates"]
    gates: list[Gate] = Field(min_length=1, max_length=_MAX_POINTS)


class NoContact(Rule):
    kind: Literal["no_contact"]
    allow: list[str] = Field(default_factory=list)  # names; or sand, mud, rock; or ground, obstacle, vessel
    max_speed: float | None = figure("m/s", None, ge=0)  # at which those may be touched


class KeepOut(Rule, Place):
    kind: Literal["keep_out"]
    radius: float | None = figure("m", None, gt=0)
    points: list[Place] = Field(default_factory=list, max_length=_MAX_POINTS)

    @model_validator(mode="after")
    def _one_shape(self) -> "KeepOut":
        is_polygon = len(self.points) >= 3 and not self.given("radius", "north", "east", "lat")
        if not is_polygon and (self.points or self.radius is None):
            raise ValueError("a zone is either a place and a radius, or at least three points")
        return self


class Clearance(Rule):
    kind: Literal["clearance"]
    least: float = figure("m", ..., ge=0)


class Separation(Rule):
    kind: Literal["separation"]
    least: float = figure("m", ..., gt=0)
    others: list[Name] = Field(default_factory=list)  # all, unless given


class CrossTrack(Rule):
    kind: Literal["cross_track"]
    most: float = figure("m", ..., gt=0)
    points: list[Place] = Field(default_factory=list, max_length=100_000)  # the vessel's route, unless given


class Roll(Rule):
    kind: Literal["roll"]
    most_deg: float = Field(gt=0, le=180)


class Speed(Rule):
    kind: Literal["speed"]
    most: float = figure("m/s", ..., gt=0)


class StationKeeping(Rule, Pose):
    kind: Literal["station_keeping"]
    most: float | None = Field(None, gt=0)  # without it, the score is only reported


class Wayfinding(Rule):
    kind: Literal["wayfinding"]
    points: list[Pose] = Field(min_length=1, max_length=100)
    most: float | None = Field(None, gt=0)


Check = Annotated[
    Reach
    | Waypoints
    | Gates
    | NoContact
    | KeepOut
    | Clearance
    | Separation
    | CrossTrack
    | Roll
    | Speed
    | StationKeeping
    | Wayfinding,
    Field(discriminator="kind"),
    any_case("kind"),
]
