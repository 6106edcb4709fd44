"""Latitude and longitude (WGS 84) to and from the world's north and east."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from usv_sim.physics.layout import Array

_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 6.69437999014e-3


class Geodesy:
    """A transverse Mercator projection centred on the origin. It is conformal, and true to 5 ppm within 20 km.

    Methods take numbers or arrays.
    """

    def __init__(self, latitude: float, longitude: float) -> None:
        self.latitude, self.longitude = float(latitude), float(longitude)
        self.crs = f"+proj=tmerc +lat_0={self.latitude!r} +lon_0={self.longitude!r} +k=1 +datum=WGS84 +units=m"

    @cached_property
    def _projection(self) -> Any:
        import pyproj  # a run that never asks for a latitude need not wait for it

        return pyproj.Proj(self.crs)

    @cached_property
    def axes(self) -> Array:
        """North, east and down at the origin, as rows, in axes through the Earth's centre."""
        lat, lon = math.radians(self.latitude), math.radians(self.longitude)
        east = [-math.sin(lon), math.cos(lon), 0.0]
        down = [-math.cos(lat) * math.cos(lon), -math.cos(lat) * math.sin(lon), -math.sin(lat)]
        return np.array([np.cross(east, down), east, down])

    @cached_property
    def centre_offset(self) -> Array:
        """The origin, in those axes."""
        up = -self.axes[2]
        return (
            up * (1, 1, 1 - _ECCENTRICITY_SQUARED) * _EQUATOR_RADIUS / math.sqrt(1 - _ECCENTRICITY_SQUARED * up[2] ** 2)
        )

    def to_local(self, latitude: Any, longitude: Any) -> tuple[Any, Any]:
        """North and east, in metres."""
        east, north = self._projection(longitude, latitude)
        return north, east

    def to_geodetic(self, north: Any, east: Any) -> tuple[Any, Any]:
        """Latitude and longitude, in degrees."""
        longitude, latitude = self._projection(east, north, inverse=True)
        return latitude, longitude

    def convergence(self, north: float, east: float) -> float:
        """The true bearing of the projection's north, in radians: add it to a heading to get what a compass reads."""
        latitude, longitude = self.to_geodetic(north, east)
        return math.radians(self._projection.get_factors(longitude, latitude).meridian_convergence)
