"""Things to hit, in a world or a scenario."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from usv_sim.config.appearance import Color
from usv_sim.config.places import Place
from usv_sim.config.section import UNSET_VECTOR, AnyCase, Name, Section, figure

MAX_OBSTACLES = 50_000
Response = Annotated[Literal["block", "overlap", "ignore"], AnyCase]
Size = Annotated[float, Field(ge=1e-3, le=1e5)]


class Responses(Section):
    static: Response = "block"
    dynamic: Response = "block"
    vessel: Response = "block"


class Collider(Section):
    responses: Responses = Field(default_factory=Responses)
    restitution: float = Field(0.2, ge=0, le=1)
    friction: float = Field(0.25, ge=0, le=2)


class Obstacle(Place, Collider):
    shape: Annotated[Literal["box", "sphere", "capsule"], AnyCase]
    size: tuple[Size, Size, Size] = figure("m", UNSET_VECTOR)  # of a box: along its heading, across, and high
    radius: Size = figure("m")
    length: Size = figure("m")  # of a capsule, from end to end
    lying: bool = False  # a capsule stands upright otherwise
    heading_deg: float = Field(0.0, ge=-360, le=360)
    elevation: float = figure("m", 0.0, ge=-1e4, le=1e4)  # of its centre: above the datum, or the water if it floats
    motion: Annotated[Literal["fixed", "moored", "drifting"], AnyCase] = "fixed"
    mass: float | None = figure("kg", None, gt=0)
    scope: float = figure("m", 6.0, gt=0, le=1000)  # how far a moored one can be pushed
    leeway: float = Field(0.02, ge=0, le=1)  # the share of the wind at which a drifting one sails
    channel: Annotated[Literal["static", "dynamic", "vessel"], AnyCase] | None = None
    color: Color | None = None

    @model_validator(mode="after")
    def _has_its_size(self) -> "Obstacle":
        needed = {"box": ["size"], "sphere": ["radius"], "capsule": ["radius", "length"]}[self.shape]
        if [key for key in ("size", "radius", "length") if self.given(key)] != needed:
            raise ValueError(f"a {self.shape} takes {' and '.join(needed)}, and no other measure")
        if self.shape == "capsule" and self.length < 2 * self.radius:
            raise ValueError("a capsule's length is from end to end, so at least twice its radius")
        return self

    @property
    def extent(self) -> tuple[float, float, float]:
        """Along its heading, across, and high."""
        if self.shape == "box":
            return self.size
        width = 2 * self.radius
        length = self.length if self.shape == "capsule" else width
        return (length, width, width) if self.lying else (width, width, length)


Obstacles = Annotated[dict[Name, Obstacle], Field(max_length=MAX_OBSTACLES)]


class Move(Place):
    heading_deg: float | None = Field(None, ge=-360, le=360)

    @model_validator(mode="after")
    def _says_where(self) -> "Move":
        if not self.given("north", "east", "lat", "heading_deg"):
            raise ValueError("give north and east, lat and lon, or heading_deg")
        return self


class ObstacleEdit(Section):
    """Applied whole or not at all, in this order."""

    remove: list[Name] = Field(default_factory=list)
    add: Obstacles = Field(default_factory=dict)
    move: dict[Name, Move] = Field(default_factory=dict)


class ObstacleChanges(Section):
    """How the obstacles differ from the scenario's."""

    removed: list[Name] = Field(default_factory=list)
    placed: Obstacles = Field(default_factory=dict)
    step: int = 0


class ObstaclePlaces(Section):
    """North and east of those that are not where they were placed."""

    places: dict[Name, tuple[float, float]] = Field(default_factory=dict)
