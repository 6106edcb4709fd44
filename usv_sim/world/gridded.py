"""Current or wind from a NetCDF forecast."""

import re
import warnings
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import rasterio
from dateutil import parser
from rasterio.windows import Window

from usv_sim.config.tide import seconds_since_1970
from usv_sim.config.units import KNOT
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.world.fields import Field
from usv_sim.world.importer.build import fill_holes
from usv_sim.world.world import World

MAX_VALUES = 50_000_000
OPEN_SEA_REACH = 50_000.0  # m from the origin, where a world has no edge
_NAMES = {
    "current": [
        ("vo", "uo"),
        ("water_v", "water_u"),
        ("v", "u"),
        ("northward_sea_water_velocity", "eastward_sea_water_velocity"),
    ],
    "wind": [("v10", "u10"), ("v_wind", "u_wind"), ("vwnd", "uwnd"), ("v", "u"), ("northward_wind", "eastward_wind")],
}
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}
_METRES_A_SECOND = {
    r"(m|met(er|re)s?)(/s|s-1|s\*\*-1|second-1|/second|persecond)|": 1.0,
    r"cm(/s|s-1)": 0.01,
    r"k(n|t|ts|nots?)": KNOT,
}


def _open_pair(path: Path, kind: str) -> list[Any]:
    """The northward and the eastward variable, by their names or their standard names."""
    variables = {}
    with rasterio.open(path) as file:
        for address in file.subdatasets:
            variable = rasterio.open(address)
            variables[address.rsplit(":", 1)[-1].lower()] = variables[variable.tags(1).get("standard_name", "")] = (
                variable
            )
    for names in _NAMES[kind][::-1]:
        if all(name in variables for name in names):
            return [variables[name] for name in names]
    known = ", ".join(f"{east} and {north}" for north, east in _NAMES[kind])
    raise ConfigError(f"{path} has no {kind}. We look for the variables {known}.")


def _bands(path: Path, variable: Any, start: datetime | None) -> tuple[list[int], Array]:
    """The first band at each time, which is the top layer if there are depths, and its seconds from the start."""
    units = {
        key.split("#")[0]: value
        for key, value in variable.tags().items()
        if key.endswith("#units") and " since " in value
    }
    axis = next((name for name in units if f"NETCDF_DIM_{name}" in variable.tags(1)), None)
    if axis is None:
        if variable.count > 1 and not any(
            key.startswith("NETCDF_DIM_") and "time" not in key for key in variable.tags(1)
        ):
            raise ConfigError(f"{path}: its time axis needs units such as 'hours since 2027-01-01'.")
        return [1], np.zeros(1)
    unit, epoch = units[axis].split(" since ")
    counts, first = np.unique(
        [float(variable.tags(band)[f"NETCDF_DIM_{axis}"]) for band in variable.indexes], return_index=True
    )
    times = counts * _SECONDS[unit.strip().lower().rstrip("s")] + seconds_since_1970(parser.parse(epoch))
    times -= seconds_since_1970(start) if start else times[0]
    if len(times) > 1 and not times[0] <= 0 <= times[-1]:
        raise ConfigError(
            f"{path} runs from {times[0] / 3600:.1f} to {times[-1] / 3600:.1f} hours into the run. Check start_time."
        )
    return (first + 1).tolist(), times


def _index_fit(path: Path, variable: Any, world: World) -> tuple[Array, Window]:
    """GRID's coefficients for the row and the column, within the window that covers the world."""
    reach = OPEN_SEA_REACH
    limits = [(-reach, reach)] * 2 if world.endless else [(world.south, world.north), (world.west, world.east)]
    north, east = (axis.ravel() for axis in np.meshgrid(*(np.linspace(low, high, 9) for low, high in limits)))
    y, x = world.geodesy.to_geodetic(north, east)
    if variable.crs and variable.crs.is_projected:
        x, y = pyproj.Transformer.from_crs(4326, variable.crs.to_wkt(), always_xy=True).transform(x, y)
    else:
        middle = (variable.bounds.left + variable.bounds.right) / 2
        x = middle + (x - middle + 180) % 360 - 180
    cells = np.array(~variable.transform @ (x, y))[::-1] - 0.5
    shape = np.array(variable.shape)
    if (
        variable.transform.is_identity
        or shape.min() < 2
        or (cells.max(axis=1) < -0.5).any()
        or (cells.min(axis=1) > shape - 0.5).any()
    ):
        raise ConfigError(f"{path} does not cover the world with a regular grid of latitudes and longitudes.")
    first = np.clip(np.floor(cells.min(axis=1)) - 1, 0, shape - 2).astype(int)
    size = np.clip(np.ceil(cells.max(axis=1)) + 2, first + 2, shape).astype(int) - first
    terms = np.transpose([north**0, north, east, north**2, east**2, north * east])
    norms = np.abs(terms).max(axis=0)
    fit = np.linalg.lstsq(terms / norms, cells.T - first, rcond=None)[0].T / norms
    return fit, Window(first[1], first[0], size[1], size[0])


def _speeds(path: Path, variable: Any, bands: list[int], window: Window) -> Array:
    unit = (variable.units[0] or "").lower().replace(" ", "").replace(".", "")
    factor = next((size for pattern, size in _METRES_A_SECOND.items() if re.fullmatch(pattern, unit)), None)
    if factor is None:
        raise ConfigError(f"{path}: the unit '{variable.units[0]}' is not m/s, cm/s or knots.")
    values = variable.read(bands, window=window, masked=True).astype(np.float32).filled(np.nan)
    values = (values * variable.scales[0] + variable.offsets[0]) * factor
    if np.isnan(values).all(axis=(1, 2)).any() or np.nanmax(np.abs(values)) > 150:
        raise ConfigError(f"{path} has a time with no data over the world, or speeds above 150 m/s.")
    return np.array([fill_holes(frame) for frame in values])  # the forecast's land is not quite ours


def read_forecast(path: Path, kind: str, world: World, start: datetime | None) -> Field:
    """`kind` is current or wind, and `world` is at scale 1. The field's frames are seconds."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            pair = _open_pair(path, kind)
            bands, times = _bands(path, pair[0], start)
            fit, window = _index_fit(path, pair[0], world)
            interval = np.diff(times).min(initial=86400.0)
            even = np.arange(times[0], times[-1] + interval / 2, interval)
            if 2 * even.size * window.width * window.height > MAX_VALUES:
                raise ConfigError(
                    f"{path} has more than {MAX_VALUES:,} values over the world. Cut it to a shorter time."
                )
            values = np.stack([_speeds(path, variable, bands, window) for variable in pair], axis=-1)
    except (rasterio.errors.RasterioError, KeyError, ValueError) as error:
        raise ConfigError(f"{path} cannot be read as a NetCDF forecast: {error}") from None
    place = np.interp(even, times, np.arange(len(times)))
    before, share = place.astype(int), (place % 1)[:, None, None, None]
    values = values[before] * (1 - share) + values[np.minimum(before + 1, len(times) - 1)] * share
    return Field(values, fit[0], fit[1], times[0], interval)
