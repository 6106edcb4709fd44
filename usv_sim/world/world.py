"""A world: heights on a grid, placed on the globe."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from usv_sim.config.files import locate, read_yaml, validate
from usv_sim.config.places import Place
from usv_sim.config.scenario import Scenario, VesselEntry
from usv_sim.config.world import Grid, WorldFile
from usv_sim.errors import CommandError, ConfigError
from usv_sim.physics.layout import BOTTOMS, TERRAIN, Array, Vector3, blank, fill
from usv_sim.physics.terrain import ranges_to_ground, sample_many
from usv_sim.world.geodesy import Geodesy

OPEN_SEA_DEPTH = 1000.0
MAX_NODES = 100_000_000
HEIGHTS_FILE = "elevation.npy"


def as_places(first: Any, second: Any) -> tuple[Array, Array]:
    """Two coordinates, each a number or an array, as arrays of one shape."""
    try:
        first, second = (np.array(values, float, order="C") for values in np.broadcast_arrays(first, second))
    except (TypeError, ValueError):
        raise CommandError("A place is two numbers, or two arrays of numbers whose shapes agree.") from None
    return first, second


class World:
    """`heights` are metres above the water datum; their rows run north and their columns east."""

    def __init__(self, name: str, spec: WorldFile, heights: Array, scale: float = 1.0) -> None:
        self.name, self.spec, self.scale = name, spec, scale
        self.heights = np.ascontiguousarray(heights if scale == 1.0 else heights * scale, np.float32)
        self.geodesy = Geodesy(spec.origin.lat, spec.origin.lon)
        self.endless = spec.grid is None
        grid = spec.grid or Grid(north=0, east=0, spacing=1)
        self.spacing = grid.spacing * scale
        self.south, self.west = grid.north * scale, grid.east * scale
        self.north = self.south + (heights.shape[0] - 1) * self.spacing
        self.east = self.west + (heights.shape[1] - 1) * self.spacing
        self.terrain = blank(TERRAIN)
        fill(self.terrain, north=self.south, east=self.west, spacing=self.spacing, endless=self.endless)
        fill(self.terrain, bottom=BOTTOMS.index(spec.bottom), patch_count=len(spec.patches))
        for record, patch in zip(self.terrain["patches"][0], spec.patches, strict=False):
            fill(record, north=patch.north * scale, east=patch.east * scale, radius=patch.radius * scale)
            record["bottom"] = BOTTOMS.index(patch.bottom)

    @classmethod
    def load(cls, source: str | os.PathLike[str], folder: Path = Path()) -> "World":
        path = locate("world", source, folder)
        spec = validate(WorldFile, read_yaml(path), str(path))
        heights = _read_heights(path.with_name(HEIGHTS_FILE)) if spec.grid else np.full((2, 2), -OPEN_SEA_DEPTH)
        return cls(path.resolve().parent.name, spec, heights)

    @classmethod
    def of(cls, scenario: Scenario, scale: float | None = None) -> "World":
        """The scenario's world, at its origin, and at its scale unless another is given."""
        world = cls.load(scenario.world, scenario.folder)
        if scenario.origin and not world.endless:
            raise ConfigError(f"{scenario.label}: 'origin' places open_sea, but '{world.name}' has its own place.")
        spec = world.spec.model_copy(update={"origin": scenario.origin or world.spec.origin})
        return cls(world.name, spec, world.heights, scale or scenario.scale)

    def height_at(self, north: Any, east: Any) -> Any:
        """Metres above the water datum, negative under water. Takes numbers or arrays."""
        north, east = as_places(north, east)
        heights = np.empty(north.shape)
        sample_many(self.terrain, self.heights, north.ravel(), east.ravel(), heights.reshape(-1))
        heights[~np.isfinite(north + east)] = np.nan
        return heights if heights.ndim else float(heights)

    def elevation_at(self, latitude: Any, longitude: Any) -> Any:
        """As `height_at`, by degrees."""
        return self.height_at(*self.geodesy.to_local(*as_places(latitude, longitude)))

    @cached_property
    def highest(self) -> float:
        return float(self.heights.max())

    def ranges(self, start: Vector3, rays: Array, reach: float) -> Array:
        """From a place to the ground, along each row of unit vectors. Infinite beyond `reach`."""
        out = np.empty(len(rays))
        ranges_to_ground(self.terrain, self.heights, start, np.ascontiguousarray(rays), float(reach), out)
        return out

    @property
    def extent(self) -> str:
        return f"which runs from north {self.south:.0f} to {self.north:.0f} and east {self.west:.0f} to {self.east:.0f}"

    def contains(self, north: float, east: float) -> bool:
        return self.endless or (self.south <= north <= self.north and self.west <= east <= self.east)

    def position_of(self, place: Place) -> tuple[float, float]:
        """North and east of a place as a scenario gives it, which is before scaling."""
        north, east = (place.north, place.east) if place.lat is None else self.geodesy.to_local(place.lat, place.lon)
        if not abs(north) + abs(east) < 3e6:
            raise ConfigError(
                f"lat {place.lat}, lon {place.lon} is thousands of kilometres from the world's origin, which is at "
                f"lat {self.geodesy.latitude:.4f}, lon {self.geodesy.longitude:.4f}. On open_sea, set 'origin'."
            )
        return north * self.scale, east * self.scale

    def route_of(self, entry: VesselEntry) -> Array:
        """Rows of north and east, from its start. Empty if it has no route."""
        return np.array(
            [self.position_of(place) for place in (entry.start, *entry.route.points)] if entry.route else []
        )


def _read_heights(path: Path) -> Array:
    try:
        heights = np.load(path, mmap_mode="r")
    except Exception as error:  # a damaged header fails in any way
        raise ConfigError(f"{path} cannot be read: {error}. Import the world again.") from None
    if heights.ndim != 2 or min(heights.shape) < 2 or heights.size > MAX_NODES or heights.dtype.kind not in "fiu":
        raise ConfigError(f"{path} should be a 2-D grid of numbers, from 2 by 2 up to {MAX_NODES:,} of them.")
    if not -1e5 < heights.min() <= heights.max() < 1e5:
        raise ConfigError(f"{path} has gaps (NaN or infinity) or impossible heights. Import the world again.")
    return np.array(heights, np.float32)
