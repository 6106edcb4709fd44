"""How a vessel looks. None of it touches the physics."""

from typing import Annotated, Literal

from pydantic import Field

from usv_sim.config.section import UNSET_VECTOR, AnyCase, Section, figure

Color = Annotated[str, Field(pattern=r"^#?[0-9a-fA-F]{6}$")]
Length = Annotated[float, Field(gt=0)]


class Part(Section):
    shape: Annotated[Literal["box", "cylinder", "sphere"], AnyCase] = "box"
    position: tuple[float, float, float] = figure("m", ...)
    size: tuple[Length, Length, Length] = figure("m", ...)
    taper: float = Field(1.0, ge=0, le=10)
    roll_deg: float = 0.0
    pitch_deg: float = 0.0
    color: Color = "#e9ecee"
    mirror: bool = False


class Appearance(Section):
    hull: Color = "#2b5d8a"
    bottom: Color = "#7c2a25"
    deck: Color = "#b9bcb8"
    helm_eye: tuple[float, float, float] = figure("m", UNSET_VECTOR)
    parts: list[Part] = Field(default_factory=list, max_length=200)
