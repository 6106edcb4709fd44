"""What all parts of a file share: strict keys, figures with units, and Froude scaling by those units."""

import difflib
import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

# A figure that is left to be estimated. Users cannot write NaN, so it means nothing else.
UNSET = math.nan
UNSET_VECTOR = (UNSET, UNSET, UNSET)

# The power of the length scale that each unit goes by, when gravity and the water stay the same.
FROUDE_POWERS = {
    "": 0.0,
    "°": 0.0,
    "kg/m³": 0.0,
    "m": 1.0,
    "m²": 2.0,
    "s": 0.5,
    "m/s": 0.5,
    "1/s": -0.5,
    "°/s": -0.5,
    "rev/s": -0.5,
    "kg": 3.0,
    "N": 3.0,
    "kg m²": 5.0,
    "N s/m": 2.5,
    "N m s": 4.5,
    "N s²/m²": 2.0,
    "N m s²": 5.0,
}

AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*$", max_length=64)]  # valid in ROS
Scale = Annotated[float, Field(ge=1e-3, le=1e3)]
Version = Annotated[int, Field(ge=1, le=1)]


def figure(unit: str, default: Any = UNSET, **limits: Any) -> Any:
    """A field with a unit. Pass `...` as the default of a required one."""
    return Field(default, json_schema_extra={"unit": unit}, **limits)


def any_case(tag: str) -> BeforeValidator:
    """For a union of sections, told apart by that key: it and its value may be in any letter case."""

    def lowered(data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        written = next((key for key in data if str(key).lower() == tag), None)
        others = {key: value for key, value in data.items() if key != written}
        return data if written is None else others | {tag: str(data[written]).strip().lower()}

    return BeforeValidator(lowered)


def nearest(word: str, known: Iterable[str]) -> str:
    return _nearest(word[:100], tuple(known))


@lru_cache(64)  # a slip is often repeated in each of thousands of obstacles
def _nearest(word: str, known: tuple[str, ...]) -> str:
    return max(known, key=lambda option: difflib.SequenceMatcher(None, word, option).ratio())


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        """Accept keys in any letter case, treat an empty value as absent, and suggest a key for an unknown one."""
        if not isinstance(data, dict):
            return {} if data is None else data
        found = {}
        for written, value in data.items():
            key = str(written).lower()
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{written}'. Did you mean '{nearest(key, list(cls.model_fields))}'?")
            if key in found:
                raise ValueError(f"the key '{key}' is there twice")
            found[key] = value
        return {key: value for key, value in found.items() if value is not None}

    def given(self, *names: str) -> bool:
        """Whether the user wrote any of these."""
        return not self.model_fields_set.isdisjoint(names)

    def estimate(self, **values: Any) -> None:
        """Fill in the figures that the user did not write. They still do not count as given."""
        self.__dict__.update({name: value for name, value in values.items() if not self.given(name)})


def figures(section: Section, prefix: str = "", units: str = "") -> Iterator[tuple[str, Section, str, str]]:
    """Every figure below a section, as (dotted key, owner, field name, unit).

    A unit such as "kg | kg m²" on a section applies to its first three fields and to the rest.
    """
    for index, (name, field) in enumerate(type(section).model_fields.items()):
        value, extra = getattr(section, name), field.json_schema_extra
        unit = str(extra["unit"]) if isinstance(extra, dict) else None
        if isinstance(value, Section):
            yield from figures(value, f"{prefix}{name}.", unit or "")
        elif units:
            yield prefix + name, section, name, units.split(" | ")[index >= 3]
        elif unit is not None:
            yield prefix + name, section, name, unit
        elif isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                if isinstance(item, Section):
                    yield from figures(item, f"{prefix}{name}.{key}.")


S = TypeVar("S", bound=Section)


def scaled(section: S, scale: float) -> S:
    """The dynamically similar copy, `scale` times as long."""
    if scale == 1.0:
        return section
    copy = section.model_copy(deep=True)
    for _, owner, name, unit in figures(copy):
        value, factor = getattr(owner, name), scale ** FROUDE_POWERS[unit]
        if factor == 1.0 or value is None:
            continue
        if isinstance(value, list):  # a table, whose first column is a lever's position
            owner.__dict__[name] = [(lever, order * factor) for lever, order in value]
        else:
            owner.__dict__[name] = tuple(v * factor for v in value) if isinstance(value, tuple) else value * factor
    return copy
