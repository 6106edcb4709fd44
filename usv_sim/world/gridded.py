"""Current or wind from a NetCDF forecast."""

import math
import os
import re
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import rasterio
from rasterio.windows import Window

from usv_sim.config.tide_table import parse_time, seconds_since_1970
from usv_sim.config.units import KNOT
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.world.fields import Field
from usv_sim.world.importer.build import fill_holes
from usv_sim.world.importer.datasets import check_grid, check_whole, columns_round_globe, reading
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
    if not os.path.isfile(path):
        raise ConfigError(f"There is no file {path}.")
    check_whole(path)
    variables = {}
    with rasterio.open(path) as file:
        for address in file.subdatasets:
            variable = rasterio.open(address)
            variables[address.rsplit(":", 1)[-1].lower()] = variables[variable.tags(1).get("standard_name", "")] = (
                variable
            )
    for names in _NAMES[kind][::-1]:
        if all(name in variables for name in names):
            north, east = (variables[name] for name in names)
            if (north.count, north.shape, north.transform) != (east.count, east.shape, east.transform):
                raise ConfigError(f"{path}: {names[1]} and {names[0]} are not on the same grid and times.")
            check_grid(north)
            return [north, east]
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
    unit, epoch = units[axis].split(" since ", 1)
    if (seconds := _SECONDS.get(unit.strip().lower().rstrip("s"))) is None:
        raise ConfigError(f"{path}: its times are in '{unit}', and not in seconds, minutes, hours or days.")
    counts, first = np.unique(
        [float(variable.tags(band).get(f"NETCDF_DIM_{axis}", "nan")) for band in variable.indexes], return_index=True
    )
    times = counts * seconds + parse_time(epoch.strip())
    if not (np.abs(times).max() < 1e12 and (np.diff(times) >= 1e-3).all()):
        raise ConfigError(f"{path} has times that are missing or impossible.")
    times -= seconds_since_1970(start) if start else times[0]
    if len(times) > 1 and not times[0] <= 0 <= times[-1]:
        raise ConfigError(
            f"{path} runs from {times[0] / 3600:.1f} to {times[-1] / 3600:.1f} hours into the run. Check start_time."
        )
    return (first + 1).tolist(), times


def _index_fit(path: Path, variable: Any, world: World) -> tuple[Array, Array, Array]:
    """GRID's coefficients for the row and the column, within the file's rows and columns that cover the world."""
    reach = OPEN_SEA_REACH
    limits = [(-reach, reach)] * 2 if world.endless else [(world.south, world.north), (world.west, world.east)]
    north, east = (axis.ravel() for axis in np.meshgrid(*(np.linspace(low, high, 9) for low, high in limits)))
    y, x = world.geodesy.to_geodetic(north, east)
    shape, period = np.array(variable.shape), round(columns_round_globe(variable))
    if _is_projected(variable):
        x, y = pyproj.Transformer.from_crs(4326, variable.crs.to_wkt(), always_xy=True).transform(x, y)
    else:  # in one piece, and as the file counts them
        middle, origin = (variable.bounds.left + variable.bounds.right) / 2, world.geodesy.longitude
        x = middle + math.remainder(origin - middle, 360) + (x - origin + 180) % 360 - 180
    cells = np.array(~variable.transform @ (x, y))[::-1] - 0.5
    is_global = not _is_projected(variable) and 2 <= period <= shape[1]  # then the world may lie across its seam
    low, high = np.array([0, -period * is_global]), shape + np.array([0, period * is_global])
    covers = (cells.max(axis=1) >= low - 0.5).all() and (cells.min(axis=1) <= high - 0.5).all()
    if shape.min() < 2 or not covers or not np.isfinite(cells).all():
        raise ConfigError(f"{path} does not cover the world with a regular grid of latitudes and longitudes.")
    first = np.clip(np.floor(cells.min(axis=1)) - 1, low, high - 2).astype(int)
    last = np.clip(np.ceil(cells.max(axis=1)) + 2, first + 2, high).astype(int)
    terms = np.transpose([north**0, north, east, north**2, east**2, north * east])
    norms = np.abs(terms).max(axis=0)
    fit = np.linalg.lstsq(terms / norms, cells.T - first, rcond=None)[0].T / norms
    return fit, np.arange(first[0], last[0]), np.arange(first[1], last[1]) % (period if is_global else shape[1])


def _is_projected(variable: Any) -> bool:
    return bool(variable.crs and variable.crs.is_projected)


def _speeds(path: Path, variable: Any, bands: list[int], rows: Array, columns: Array) -> Array:
    unit = (variable.units[0] or "").lower().replace(" ", "").replace(".", "")
    factor = next((size for pattern, size in _METRES_A_SECOND.items() if re.fullmatch(pattern, unit)), None)
    if factor is None:
        raise ConfigError(f"{path}: the unit '{variable.units[0]}' is not m/s, cm/s or knots.")
    parts = [
        variable.read(bands, window=Window(run[0], rows[0], len(run), len(rows)), masked=True)
        for run in np.split(columns, np.flatnonzero(np.diff(columns) < 0) + 1)
    ]
    values = np.concatenate([part.astype(np.float32).filled(np.nan) for part in parts], axis=2)
    values = (values * variable.scales[0] + variable.offsets[0]) * factor
    if np.isnan(values).all(axis=(1, 2)).any() or np.nanmax(np.abs(values)) > 150:
        raise ConfigError(f"{path} has a time with no data over the world, or speeds above 150 m/s.")
    return np.array([fill_holes(frame) for frame in values])  # the forecast's land is not quite ours


def _convergence(variable: Any, rows: Array, columns: Array, world: World) -> Array:
    """The true bearing of the world's north at each node. At 80° north it is 1° only 20 km from the origin."""
    x, y = variable.transform @ np.meshgrid(columns + 0.5, rows + 0.5)
    if _is_projected(variable):
        x, y = pyproj.Transformer.from_crs(variable.crs.to_wkt(), 4326, always_xy=True).transform(x, y)
    apart = np.radians(x - world.geodesy.longitude)
    return np.nan_to_num(np.arctan2(np.sin(apart) * np.sin(np.radians(y)), np.cos(apart)))


@np.errstate(over="ignore", invalid="ignore")  # what overflows is refused
def read_forecast(path: Path, kind: str, world: World, start: datetime | None) -> Field:
    """`kind` is current or wind, and `world` is at scale 1. The field's frames are seconds."""
    with reading(str(path), str(path), "a NetCDF forecast"):
        pair = _open_pair(path, kind)
        bands, times = _bands(path, pair[0], start)
        fit, rows, columns = _index_fit(path, pair[0], world)
        interval = np.diff(times).min(initial=86400.0)
        if 2 * (np.ptp(times) / interval + 1) * rows.size * columns.size > MAX_VALUES:
            raise ConfigError(f"{path} has more than {MAX_VALUES:,} values over the world. Cut it to a shorter time.")
        north, east = (_speeds(path, variable, bands, rows, columns) for variable in pair)
        turned = (north + 1j * east) * np.exp(-1j * _convergence(pair[0], rows, columns, world)).astype(np.complex64)
    values = np.stack([turned.real, turned.imag], axis=-1)
    place = np.interp(np.arange(times[0], times[-1] + interval / 2, interval), times, np.arange(len(times)))
    before, share = place.astype(int), (place % 1).astype(np.float32)[:, None, None, None]
    values = values[before] * (1 - share) + values[np.minimum(before + 1, len(times) - 1)] * share
    return Field(values, fit[0], fit[1], times[0], interval)
