"""Scattered points from an XYZ or CSV file."""

import math
from pathlib import Path

import numpy as np
from scipy import interpolate, spatial

from usv_sim.config.tables import read_table
from usv_sim.config.units import metres_per
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.world.geodesy import Geodesy
from usv_sim.world.importer.source import HEIGHT_LIMITS, Hints, Layer, Source, Target

SUFFIXES = (".xyz", ".csv", ".tsv", ".txt", ".dat")
_LONGITUDE, _LATITUDE = ("lon", "long", "longitude", "lng"), ("lat", "latitude")
_MAX_NODES_ACROSS = 1000
_NO_DATA = 1e30  # and beyond


class Soundings(Source):
    def __init__(self, location: str, hints: Hints) -> None:
        super().__init__(location, hints)
        self._projected: dict[str, Array] = {}
        table = read_table(Path(location), 3)
        named = [
            table.find(*_LONGITUDE, "x", "easting", "east"),
            table.find(*_LATITUDE, "y", "northing", "north"),
            table.find("z", "elevation", "elev", "height", "depth", "sounding", "bathymetry", "altitude"),
        ]
        columns = [column for column in named if column is not None]
        if len(columns) < 3:
            if sum(bool(cell.strip()) for cell in table.split(table.rows[0])) > 3 or any(
                c not in (None, i) for i, c in enumerate(named)
            ):
                raise ConfigError(
                    f"{self.name}: it is not clear which column is which. Head them lon, lat and depth (or x, y and z)."
                )
            columns = [0, 1, 2]
        points = np.stack([table.numbers(column) for column in columns], axis=1)
        points = points[(np.abs(points) < _NO_DATA).all(axis=1) & (points[:, 2] != -9999)]
        if len(points) < 3:
            raise ConfigError(f"{self.name} has fewer than three points.")
        self.bounds = (*points[:, :2].min(axis=0), *points[:, :2].max(axis=0))
        in_degrees = table.find(*_LONGITUDE) is not None and table.find(*_LATITUDE) is not None
        self.choose_crs("EPSG:4326" if in_degrees and not hints.crs else None)
        if self.crs.is_geographic:  # keep a survey across the date line in one piece
            points[:, 0] = points[0, 0] + (points[:, 0] - points[0, 0] + 180) % 360 - 180
            self.bounds = (*points[:, :2].min(axis=0), *points[:, :2].max(axis=0))

        words = table.words(columns[2])
        is_depth = "depth" in words and np.median(points[:, 2]) > 0
        if is_depth and not hints.depth_positive:
            self.notes.append("its column is headed depth and is mostly positive, so it is taken as downwards")
        scale = self.vertical_scale(next((word for word in words if metres_per(word)), None), bool(is_depth))
        points[:, 2] = points[:, 2] * scale - hints.water_level
        self._points = points[(points[:, 2] > HEIGHT_LIMITS[0]) & (points[:, 2] < HEIGHT_LIMITS[1])]
        if len(self._points) < 3 or not np.ptp(self._points[:, :2], axis=0).any():
            raise ConfigError(f"{self.name} has fewer than three places with heights that are possible on Earth.")

    def _places(self, geodesy: Geodesy) -> Array:
        if geodesy.crs not in self._projected:
            east, north = self.transformer(geodesy.crs).transform(self._points[:, 0], self._points[:, 1])
            self._projected[geodesy.crs] = np.stack([north, east], axis=1)
        if not np.isfinite(self._projected[geodesy.crs]).all():
            raise ConfigError(f"{self.name} has points far round the globe from the world. Check them, and --center.")
        return self._projected[geodesy.crs]

    def resolution(self, geodesy: Geodesy) -> float:
        ordered = np.sort(self._places(geodesy).view(complex), axis=None)  # far quicker than np.unique by rows
        places = ordered[np.append(True, np.diff(ordered) != 0)].view(float).reshape(-1, 2)
        tree = spatial.cKDTree(places, balanced_tree=False)
        gaps = tree.query(places[:: math.ceil(len(places) / 5000)], k=2)[0][:, 1]
        across = np.ptp(places, axis=0).max()
        return float(np.clip(np.median(gaps), across / _MAX_NODES_ACROSS, across / 50))

    def layer(self, target: Target) -> Layer:
        # Points nearer each other than the grid can show are averaged, which also bounds the triangulation.
        places = self._places(target.geodesy)
        cells = np.round(places / target.spacing).astype(np.int64) @ [1 << 31, 1]
        _, group, counts = np.unique(cells, return_inverse=True, return_counts=True)
        north, east, heights = (np.bincount(group, values) / counts for values in (*places.T, self._points[:, 2]))
        try:
            surface = interpolate.LinearNDInterpolator(np.stack([north, east], axis=1), heights)
        except (spatial.QhullError, ValueError):
            raise ConfigError(f"{self.name}: the points lie along one line, so they give no surface.") from None
        layer = Layer.empty(target)
        for heights_of_row, place in zip(layer.heights, target.north, strict=True):
            heights_of_row[:] = surface(place, target.east)

        # The node nearest a point on the rim may be outside every triangle.
        row = np.round((north - target.north[0]) / target.spacing).astype(int)
        column = np.round((east - target.east[0]) / target.spacing).astype(int)
        on_grid = (row >= 0) & (row < target.north.size) & (column >= 0) & (column < target.east.size)
        nodes = row[on_grid], column[on_grid]
        layer.heights[nodes] = np.where(np.isnan(layer.heights[nodes]), heights[on_grid], layer.heights[nodes])
        return layer
