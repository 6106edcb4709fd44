"""Sources to a world: choose the grid, merge, and fill what no source covers."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import rasterio
from scipy import ndimage

from usv_sim.config.files import validate
from usv_sim.config.world import Grid, Origin, WorldFile
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.world.geodesy import Geodesy
from usv_sim.world.importer import soundings
from usv_sim.world.importer.raster import Raster
from usv_sim.world.importer.source import Hints, Layer, Source, Target
from usv_sim.world.world import MAX_NODES, World

MAX_SIZE = 1_000_000.0  # m
MIN_CELL = 0.01  # m
SHELF_SLOPE = 0.05
_USUAL_NODES = 4500**2  # unless a cell size is given
_FEW_NODES = 1000**2  # up to here a source is sampled twice as finely, so that resampling rounds off less


@dataclass(frozen=True)
class Options:
    center: tuple[float, float] | None = None
    size: float | None = None
    cell: float | None = None
    shelf_depth: float = 20.0
    credit: str = ""


@dataclass
class Imported:
    world: World
    notes: list[str] = field(default_factory=list)


def is_soundings(location: str) -> bool:
    return location.lower().endswith(soundings.SUFFIXES)


def _open(location: str, hints: Hints) -> Source:
    if "://" not in location and not os.path.isfile(location):
        raise ConfigError(f"There is no file {location}.")
    return soundings.Soundings(location, hints) if is_soundings(location) else Raster(location, hints)


def _choose_grid(sources: Sequence[Source], options: Options) -> Target:
    latitude, longitude = (
        np.concatenate(parts) for parts in zip(*(source.outline() for source in sources), strict=True)
    )
    longitude = longitude[0] + (longitude - longitude[0] + 180) % 360 - 180
    center = options.center or ((latitude.min() + latitude.max()) / 2, (longitude.min() + longitude.max()) / 2)
    if abs(center[0]) > 89:
        raise ConfigError(f"The centre is at latitude {center[0]:g}; it must be within 89° of the equator.")
    geodesy = Geodesy(round(center[0], 7), round(math.remainder(center[1], 360), 7))
    if options.size:
        if options.size > MAX_SIZE:
            raise ConfigError(f"--size is {options.size:g} m, but a world may be only {MAX_SIZE:,.0f} m across.")
        low, high = np.full(2, -options.size / 2), np.full(2, options.size / 2)
    else:
        places = np.array(geodesy.to_local(latitude, longitude))
        low, high = places.min(axis=1), places.max(axis=1)
    if not (np.isfinite([low, high]).all() and (high - low).max() <= MAX_SIZE):
        raise ConfigError(
            f"The data spans lat {latitude.min():.2f} to {latitude.max():.2f} and lon {longitude.min():.2f} to "
            f"{longitude.max():.2f}, but a world may be only {MAX_SIZE / 1000:,.0f} km across. Look for a stray point, "
            "such as 0, 0, or choose a part with --center and --size."
        )

    if (high - low).min() < MIN_CELL:
        raise ConfigError(f"The data of {sources[0].name} lies along one line, so it gives no surface. Check --crs.")

    area = float(np.prod(high - low))
    finest = float(np.clip(min(source.resolution(geodesy) for source in sources), 2 * MIN_CELL, MAX_SIZE / 10))
    spacing = finest / 2 if area / finest**2 <= _FEW_NODES else max(finest, math.sqrt(area / _USUAL_NODES))
    spacing = options.cell or float(f"{spacing:.3g}")
    if not MIN_CELL <= spacing <= MAX_SIZE / 10:
        raise ConfigError(f"--cell is {spacing:g} m, but must be from {MIN_CELL:g} to {MAX_SIZE / 10:,.0f} m.")
    if np.prod((high - low) / spacing + 3) > MAX_NODES:
        raise ConfigError(
            f"--cell {spacing:g} gives more than {MAX_NODES:,} nodes. Use a larger cell or a smaller --size."
        )
    north, east = (
        np.arange(math.floor(a / spacing), math.ceil(b / spacing) + 1) * spacing for a, b in zip(low, high, strict=True)
    )
    return Target(geodesy, north, east, spacing)


def fill_holes(heights: Array) -> Array:
    """Continue the surrounding ground smoothly into every NaN, by filling a coarser copy first."""
    holes = np.isnan(heights)
    if not holes.any():
        return heights
    padded = np.pad(heights, [(0, size % 2) for size in heights.shape], constant_values=np.nan)
    corners = [padded[row::2, column::2] for row in (0, 1) for column in (0, 1)]
    with np.errstate(invalid="ignore"):
        coarse = sum(map(np.nan_to_num, corners)) / sum(np.isfinite(corner).astype(np.float32) for corner in corners)
    places = (np.array(np.nonzero(holes), np.float32) - 0.5) / 2
    heights[holes] = ndimage.map_coordinates(fill_holes(np.asarray(coarse)), places, order=1, mode="nearest")
    return heights


def _lay_under(merged: Layer, layer: Layer) -> None:
    """Use a layer where there is nothing yet. A fill value gives way to any measurement that agrees with it."""
    found, empty = np.isfinite(layer.heights), np.isnan(merged.heights)
    measured = found & ~layer.flat_sea & ~layer.flat_land
    better = measured & ((merged.flat_sea & (layer.heights < 0)) | (merged.flat_land & (layer.heights >= 0)))
    taken = better | (empty & found)
    for name, values in vars(layer).items():
        np.copyto(getattr(merged, name), values, where=taken)


def _shelve(heights: Array, sea: Array, spacing: float, depth: float) -> None:
    """Give a flat sea a bottom that slopes down from the shore, or on from the nearest measured depth."""
    stride = max(1, math.ceil(max(sea.shape) / 2000))
    coarse = sea[::stride, ::stride] | np.isnan(heights[::stride, ::stride])  # where the data ends is no shore
    distance, nearest = ndimage.distance_transform_edt(coarse, return_indices=True)
    start = np.minimum(np.nan_to_num(heights[::stride, ::stride][tuple(nearest)]), 0)
    bottom = np.maximum(start - SHELF_SLOPE * spacing * stride * distance, np.minimum(start, -depth))
    places = np.array(np.nonzero(sea), np.float32) / stride
    heights[sea] = np.minimum(ndimage.map_coordinates(bottom, places, order=1, mode="nearest"), -0.1)


def build_world(
    name: str, files: Sequence[tuple[str, Hints]], options: Options, progress: Callable[[str], None] = lambda _: None
) -> Imported:
    """`progress` is told of each stage: two for each file, and one more."""
    with rasterio.Env(
        GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR" if any("://" in at for at, _ in files) else "FALSE", GDAL_CACHEMAX=64
    ):
        sources = []
        for location, hints in files:
            progress("Opening")
            sources.append(_open(location, hints))
        target = _choose_grid(sources, options)
        merged = Layer.empty(target)
        # Finest first. Soundings come last, because their triangles also span the land between them.
        for source in sorted(sources, key=lambda s: (is_soundings(s.location), s.resolution(target.geodesy))):
            progress(f"Reading {source.name}")
            layer = source.layer(target)
            if np.isnan(layer.heights).all():
                source.notes.append("it has no data in this world")
            _lay_under(merged, layer)
            del layer

    progress("Filling gaps")
    heights, notes = merged.heights, [f"{source.name}: {note}." for source in sources for note in source.notes]
    gaps = np.isnan(heights).mean()
    if gaps == 1:
        latitude, longitude = sources[0].outline()
        raise ConfigError(
            f"There is no data there. {sources[0].name} covers latitude {latitude.min():.4f} to {latitude.max():.4f} "
            f"and longitude {longitude.min():.4f} to {longitude.max():.4f}. Check --center, which is LAT,LON."
        )
    if gaps > 0.005:
        notes.append(f"{gaps:.1%} of the world had no data, and continues the ground around it.")
    if merged.flat_sea.any() and options.shelf_depth:
        _shelve(heights, merged.flat_sea, target.spacing, options.shelf_depth)
        notes.append(
            f"{merged.flat_sea.mean():.0%} of the world is a flat sea with no depths. It was given a made-up bottom "
            f"that shelves at 1 in {1 / SHELF_SLOPE:.0f} to {options.shelf_depth:g} m (see --shelf-depth). "
            "If the flat part is land and the values are depths, give --depth-positive."
        )
    heights = fill_holes(heights)
    if heights.min() >= 0:
        level = files[0][1].water_level
        notes.append(
            f"There is no water: the lowest ground is {heights.min() + level:.1f} m and the water level {level:g} m. "
            "Give a higher --water-level or, if the values are depths, --depth-positive."
        )

    keys = {
        "origin": Origin(lat=target.geodesy.latitude, lon=target.geodesy.longitude),
        "grid": Grid(north=target.north[0], east=target.east[0], spacing=target.spacing),
        "source": "; ".join(f"{source.name}, water level {source.hints.water_level:g} m" for source in sources),
        "credit": options.credit,
        "description": " ".join(notes),
    }
    return Imported(World(name, validate(WorldFile, keys, name), heights), notes)
