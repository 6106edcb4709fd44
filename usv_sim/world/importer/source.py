"""What every kind of elevation file is reduced to."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import numpy as np
import pyproj

from usv_sim.config.units import metres_per
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.world.geodesy import Geodesy

HEIGHT_LIMITS = (-12_000.0, 9_000.0)  # beyond these, a value can only be a mark for no data


@dataclass(frozen=True)
class Hints:
    """What the user says of a file, for when it does not say so itself."""

    crs: str | None = None
    units: str | None = None
    depth_positive: bool = False
    water_level: float = 0.0
    variable: str | None = None


@dataclass(frozen=True)
class Target:
    """The world's grid."""

    geodesy: Geodesy
    north: Array
    east: Array
    spacing: float


@dataclass
class Layer:
    """One source on the world's grid, in metres above the water. NaN where it has nothing."""

    heights: Array
    flat_sea: Array  # where it shows water but no depth
    flat_land: Array  # where it shows land but no height

    @classmethod
    def empty(cls, target: Target) -> "Layer":
        shape = (target.north.size, target.east.size)
        return cls(np.full(shape, np.nan, np.float32), np.zeros(shape, bool), np.zeros(shape, bool))


class Source(ABC):
    crs: pyproj.CRS
    bounds: tuple[float, float, float, float]  # least x and y, greatest x and y

    def __init__(self, location: str, hints: Hints) -> None:
        self.location, self.hints = location, hints
        # A URL's password and query may be secret, and a folder is nobody's business, so only this is kept or shown.
        self.name = PurePosixPath(urlsplit(location).path if "://" in location else location).name
        self.notes: list[str] = []

    def choose_crs(self, declared: object | None) -> None:
        if declared is None and self.hints.crs is None:
            degrees = max(map(abs, self.bounds[1::2])) <= 90 and max(map(abs, self.bounds[::2])) <= 360
            guess = "EPSG:4326, if they are longitude and latitude" if degrees else "EPSG:32610, for UTM zone 10 north"
            raise ConfigError(f"{self.name} does not say what its coordinates are. Give --crs, such as {guess}.")
        try:
            self.crs = pyproj.CRS.from_user_input(declared or self.hints.crs)
        except pyproj.exceptions.CRSError:
            raise ConfigError(
                f"'{declared or self.hints.crs}' is not a known CRS. Give --crs as, say, EPSG:4326."
            ) from None
        if not (self.crs.is_geographic or self.crs.is_projected):
            raise ConfigError(f"{self.name}: the CRS '{self.crs.name}' does not give places on a map. Check --crs.")
        if declared and self.hints.crs:
            self.notes.append(f"its own CRS is used, {self.crs.name}, and not --crs")
        if self.crs.is_geographic and max(map(abs, self.bounds[1::2])) > 91:
            raise ConfigError(
                f"{self.name} has y from {self.bounds[1]:g} to {self.bounds[3]:g}, which cannot be latitudes. "
                "Check --crs, and that longitude comes before latitude."
            )

    def vertical_scale(self, declared_unit: str | None, declared_down: bool) -> float:
        """What a value is multiplied by to give metres upwards."""
        upright = [axis for axis in self.crs.axis_info if axis.direction in ("up", "down")]
        unit = self.hints.units or declared_unit or (upright[0].unit_name if upright else None)
        if unit is None and "foot" in self.crs.axis_info[0].unit_name:
            raise ConfigError(f"{self.name} has x and y in feet, and no unit of height. Give --units feet or metres.")
        if unit is None:
            self.notes.append("it names no unit of height, so metres are assumed (see --units)")
        size = metres_per(unit or "m")
        if size is None:
            raise ConfigError(f"{self.name}: the unit '{unit}' is not known. Give --units metres, feet or fathoms.")
        down = self.hints.depth_positive or declared_down or any(axis.direction == "down" for axis in upright)
        return -size if down else size

    def transformer(self, other: str) -> pyproj.Transformer:
        try:
            return pyproj.Transformer.from_crs(self.crs.to_2d(), other, always_xy=True)
        except pyproj.exceptions.ProjError:
            raise ConfigError(f"{self.name}: the CRS '{self.crs.name}' cannot be turned into WGS 84.") from None

    def outline(self) -> tuple[Array, Array]:
        """Latitudes and longitudes of a lattice over it."""
        x, y = np.meshgrid(np.linspace(*self.bounds[::2], 9), np.linspace(*self.bounds[1::2], 9))
        longitude, latitude = self.transformer("EPSG:4326").transform(x.ravel(), y.ravel())
        if not np.isfinite([latitude, longitude]).all():
            raise ConfigError(f"{self.name}'s coordinates are not places in {self.crs.name}. Check --crs.")
        return np.clip(latitude, -90, 90), longitude

    @abstractmethod
    def resolution(self, geodesy: Geodesy) -> float:
        """In metres."""

    @abstractmethod
    def layer(self, target: Target) -> Layer: ...
