"""GeoTIFF, NetCDF, ESRI ASCII, SRTM and whatever else GDAL reads, from a file or a URL."""

import math
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
import rasterio
from rasterio.enums import Resampling
from rasterio.windows import Window
from scipy import interpolate, ndimage

from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.world.geodesy import Geodesy
from usv_sim.world.importer.datasets import check_grid, check_whole, columns_round_globe, reading
from usv_sim.world.importer.source import HEIGHT_LIMITS, Hints, Layer, Source, Target

MAX_CELLS = 400_000_000  # in the window that is read
_HEIGHT_NAMES = ("elevation", "z", "band1", "topo", "height", "bathymetry", "depth", "altitude")
_UNDECLARED_NODATA = (-9999.0, -32767.0, -32768.0, -99999.0)
_LATTICE = 65  # the projection is exact at this many points a side, and a spline between them
_STRIP = 256  # rows at a time, to bound the memory
_FLAT_SHARE = 0.02  # of the cells at one value make it a fill and not a measurement
_FLAT_REACH = 1.0  # m from the water level


class Raster(Source):
    def __init__(self, location: str, hints: Hints) -> None:
        super().__init__(location, hints)
        with self._reading():
            self._open()

    def _reading(self) -> AbstractContextManager[None]:
        return reading(self.location, self.name, "elevation data")

    def _open(self) -> None:
        hints = self.hints
        if "://" not in self.location:
            check_whole(Path(self.location))
        self._dataset = data = rasterio.open(self.location)
        if data.subdatasets:
            names = {path.rsplit(":", 1)[-1].lstrip("/").lower(): path for path in data.subdatasets}
            wanted = [hints.variable.lower()] if hints.variable else _HEIGHT_NAMES
            found = [name for name in wanted if name in names]
            if len(found) != 1:
                raise ConfigError(f"{self.name} has the variables {', '.join(names)}. Choose one with --variable.")
            self._dataset = data = rasterio.open(names[found[0]])
        check_grid(data)
        if data.count >= 3 and data.dtypes[0] == "uint8":
            raise ConfigError(f"{self.name} is a colour picture, not a grid of heights.")
        x, y = zip(
            *(data.transform @ (column, row) for column in (0, data.width) for row in (0, data.height)), strict=True
        )
        self.bounds = min(x), min(y), max(x), max(y)
        in_degrees = any(value == "degrees_north" for value in data.tags().values())
        self.choose_crs(data.crs.to_wkt() if data.crs else "EPSG:4326" if in_degrees and not hints.crs else None)
        tags = {key.lower(): value for key, value in data.tags(1).items()}
        self._scale = self.vertical_scale(
            data.units[0] or tags.get("units"), tags.get("positive", "").lower() == "down"
        )

    def _cells_at(self, geodesy: Geodesy, north: Array, east: Array) -> tuple[Array, Array]:
        """Fractional rows and columns; whole numbers are at the centres of cells."""
        x, y = self.transformer(geodesy.crs).transform(east, north, direction="INVERSE")
        if not np.isfinite([x, y]).all():
            raise ConfigError(f"{self.name} is too far round the globe from the world. Check --crs and --center.")
        if self.crs.is_geographic:  # longitudes as the file counts them, be that 0 to 360 or across the date line
            middle = (self.bounds[0] + self.bounds[2]) / 2
            x = x.flat[0] + (x - x.flat[0] + 180) % 360 - 180
            x -= 360 * np.round((x.mean() - middle) / 360)
        inverse = ~self._dataset.transform
        return inverse.d * x + inverse.e * y + inverse.f - 0.5, inverse.a * x + inverse.b * y + inverse.c - 0.5

    def _cells_per_metre(self, geodesy: Geodesy) -> list[float]:
        """Of rows and of columns. At 80° north, a cell that is square in degrees is six times as long as it is wide."""
        lattice = self._cells_at(geodesy, np.array([0.0, 1.0, 0.0]), np.array([0.0, 0.0, 1.0]))
        return [math.hypot(*(cells[1:] - cells[0])) for cells in lattice]

    def resolution(self, geodesy: Geodesy) -> float:
        return 1 / max(*self._cells_per_metre(geodesy), 1e-9)

    def _read(self, window: Window, thinning: list[int]) -> Array:
        data = self._dataset
        shape = (math.ceil(window.height / thinning[0]), math.ceil(window.width / thinning[1]))
        # GDAL reads the coarsest overview that is fine enough both ways.
        overview = max((factor for factor in data.overviews(1) if factor <= min(thinning)), default=1)
        if window.width * window.height / overview**2 > MAX_CELLS:
            raise ConfigError(
                f"{self.name} has {window.width:,} by {window.height:,} cells there, and the limit is {MAX_CELLS:,}. "
                "Choose a part with --center LAT,LON and --size M."
            )
        raw = data.read(1, window=window, out_shape=shape, masked=True, resampling=Resampling.average)
        with np.errstate(over="ignore", invalid="ignore"):
            heights = raw.data.astype(np.float32, copy=False)
            missing = np.ma.getmaskarray(raw) | np.isin(heights, _UNDECLARED_NODATA)
            heights *= data.scales[0] * self._scale
            heights += data.offsets[0] * self._scale - self.hints.water_level
        heights[missing | (heights < HEIGHT_LIMITS[0]) | (heights > HEIGHT_LIMITS[1])] = np.nan
        return heights

    def _flat_part(self, heights: Array) -> tuple[Array, bool] | None:
        """The cells that hold one fill value near the water level, and whether that stands for water."""
        sample = heights.ravel()[:: max(1, heights.size // 1_000_003)]
        level = self.hints.water_level
        values, counts = np.unique(
            sample[(np.abs(sample) < _FLAT_REACH) | (sample == np.float32(-level))], return_counts=True
        )
        if not counts.size or counts.max() < _FLAT_SHARE * np.isfinite(sample).sum():
            return None
        fill = values[counts.argmax()]
        below, above = (sample < fill).sum(), (sample > fill).sum()
        if below < 0.05 * counts.max() and above:
            # A meadow that happens to be at that height is not sea: keep only patches of some size.
            return ndimage.binary_opening(heights == fill, border_value=1) & (heights == fill), True
        return (heights == fill, False) if not above and below else None

    def layer(self, target: Target) -> Layer:
        layer = Layer.empty(target)
        knots = [np.linspace(axis[0], axis[-1], _LATTICE) for axis in (target.north, target.east)]
        rows, columns = self._cells_at(target.geodesy, *np.meshgrid(*knots, indexing="ij"))
        with self._reading():
            # A grid of the whole globe has a seam, and the world may lie on both sides of it.
            for turns in (0, -1, 1) if self.crs.is_geographic else (0,):
                self._sample(layer, target, knots, (rows, columns + turns * columns_round_globe(self._dataset)))
        return layer

    def _sample(self, layer: Layer, target: Target, knots: list[Array], lattice: tuple[Array, Array]) -> None:
        first = [max(0, math.floor(cells.min()) - 1) for cells in lattice]
        last = [min(size, math.ceil(cells.max()) + 2) for cells, size in zip(lattice, self._dataset.shape, strict=True)]
        if first[0] >= last[0] or first[1] >= last[1]:
            return
        span = np.subtract(last, first)
        thinning = [max(1, int(target.spacing * cells)) for cells in self._cells_per_metre(target.geodesy)]
        heights = self._read(Window(first[1], first[0], span[1], span[0]), thinning)
        flat, is_sea = self._flat_part(heights) or (None, False)
        mask = layer.flat_sea if is_sea else layer.flat_land

        splines = [
            interpolate.RectBivariateSpline(*knots, (cells - start + 0.5) * size / length - 0.5)
            for cells, start, size, length in zip(lattice, first, heights.shape, span, strict=True)
        ]
        for top in range(0, target.north.size, _STRIP):
            strip = slice(top, top + _STRIP)
            cells = np.array([spline(target.north[strip], target.east) for spline in splines])
            inside = ((cells >= -0.5) & (cells <= np.reshape(heights.shape, (2, 1, 1)) - 0.5)).all(axis=0)
            np.copyto(
                layer.heights[strip], ndimage.map_coordinates(heights, cells, order=1, mode="nearest"), where=inside
            )
            if flat is not None:
                mask[strip] |= inside & ndimage.map_coordinates(flat, cells, order=0, mode="nearest")
