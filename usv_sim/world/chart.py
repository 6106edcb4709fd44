"""A world drawn as a chart, with tracks on it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import BoundaryNorm, LightSource, LinearSegmentedColormap
from matplotlib.figure import Figure

from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.world.obstacles import Placed
from usv_sim.world.world import World

_PIXELS = 900
_LAND = LinearSegmentedColormap.from_list("land", [(0, "#eadfb4"), (0.06, "#cfd3a0"), (0.5, "#a9b583"), (1, "#b7a487")])
_WATER = LinearSegmentedColormap.from_list("water", ["#5aa7d6", "#a5d2ec", "#f3f9fd"])
_DEPTHS = np.array([0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000, 12000.0])
_TRACK_COLORS = ["#c2185b", "#e65100", "#4527a0", "#00695c"]
_NAMED_TRACKS = 8


@dataclass
class Track:
    """Rows of north and east."""

    name: str
    points: Any
    route: Any = field(default_factory=list)
    contacts: Any = field(default_factory=list)
    color: str | None = None  # for one of many, which is drawn thin


def _window(world: World, tracks: Sequence[Track]) -> tuple[float, float, float, float]:
    """South, north, west and east: the whole world, or a square around the tracks."""
    if not tracks:
        return (-500, 500, -500, 500) if world.endless else (world.south, world.north, world.west, world.east)
    points = np.concatenate([np.reshape(part, (-1, 2)) for track in tracks for part in (track.points, track.route)])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    half = max(0.7 * np.ptp(points, axis=0).max(), 20 * world.scale if world.endless else 30 * world.spacing)
    return middle[0] - half, middle[0] + half, middle[1] - half, middle[1] + half


def _draw_ground(figure: Figure, axes: Any, world: World, window: tuple[float, float, float, float]) -> None:
    south, north, west, east = window
    pixel = max(north - south, east - west) / _PIXELS
    rows, columns = np.arange(south, north + pixel, pixel), np.arange(west, east + pixel, pixel)
    heights: Array = world.height_at(rows[:, None], columns)
    extent = (columns[0], columns[-1], rows[0], rows[-1])
    depths = _DEPTHS * world.scale
    depths = depths[: max(3, int(np.searchsorted(depths, -heights.min())) + 1)]
    bands = BoundaryNorm(depths, _WATER.N, clip=True)

    # Rows run north, where LightSource expects them to run south, so this sun is in the north-west.
    shade = LightSource(225, 50).hillshade(heights, vert_exag=1.5, dx=pixel, dy=pixel)[..., None]
    land = _LAND(heights / max(heights.max(), 30 * world.scale))[..., :3] * (0.55 + 0.5 * shade)
    colors = np.where(heights[..., None] < 0, _WATER(bands(-heights))[..., :3], land.clip(0, 1))
    axes.imshow(colors, origin="lower", extent=extent)
    if heights.min() < 0 < heights.max():
        axes.contour(columns, rows, heights, [0], colors="#3b3b30", linewidths=0.7)
    if heights.min() < 0:
        bar = figure.colorbar(axes.imshow([[np.nan]], _WATER, bands, extent=extent), ax=axes, shrink=0.6, ticks=depths)
        bar.set_label("depth (m)")
        bar.ax.invert_yaxis()


def draw_chart(
    world: World,
    path: Path,
    tracks: Sequence[Track] = (),
    obstacles: Iterable[Placed] | None = None,
    marks: Sequence[tuple[Array, str]] = (),
) -> None:
    """The obstacles are the world's own unless others are given."""
    try:
        chart_of(world, tracks, obstacles, marks).savefig(path)
    except (OSError, ValueError) as error:
        raise ConfigError(f"The chart cannot be written to {path}: {error}") from None


def chart_of(
    world: World, tracks: Sequence[Track], obstacles: Iterable[Placed] | None, marks: Sequence[tuple[Array, str]]
) -> Figure:
    figure = Figure(figsize=(10, 8.8), dpi=110, layout="constrained")
    axes = figure.subplots()
    window = _window(world, [*tracks, *(Track("", line) for line, _ in marks)])
    if world.endless:
        axes.set_facecolor("#e3f1fa")
    else:
        _draw_ground(figure, axes, world, window)

    items = [Placed.of(spec, world) for spec in world.spec.obstacles.values()] if obstacles is None else list(obstacles)
    outlines, colors = [item.outline()[:, ::-1] for item in items], [item.color for item in items]
    fills = [item.color if item.spec.responses.vessel == "block" else "#00000000" for item in items]
    axes.add_collection(
        PolyCollection(outlines, facecolors=fills, edgecolors=colors, linewidths=2.5, joinstyle="round", zorder=3)
    )
    for line, color in marks:
        axes.plot(*line.T[::-1], "--", color=color, linewidth=1.4, zorder=4)
    for number, track in enumerate(tracks):
        color, named = (
            track.color or _TRACK_COLORS[number % len(_TRACK_COLORS)],
            track.name and (track.color or number < _NAMED_TRACKS),
        )
        north, east = np.reshape(track.points, (-1, 2)).T
        axes.plot(east, north, color=color, linewidth=0.8 if track.color else 1.8, label=track.name if named else None)
        axes.plot(east[:1], north[:1], "o", color=color)
        for points, style, what in (
            (track.route, "+:", "route"),
            (track.contacts, "x", "where" if track.color else "contact"),
        ):
            if len(points):
                label = f"{track.name}: {what}" if named else None
                axes.plot(
                    *np.transpose(points)[::-1],
                    style,
                    linewidth=0.8,
                    markersize=8,
                    label=label,
                    color="#222",
                )
    if tracks:
        axes.legend()

    latitude, longitude = world.geodesy.latitude, math.remainder(world.geodesy.longitude, 360)
    origin = f"{abs(latitude):.4f}°{'NS'[latitude < 0]} {abs(longitude):.4f}°{'EW'[longitude < 0]}"
    axes.set_title(f"{world.name}: origin at {origin}. Not for navigation.", parse_math=False)
    axes.set(xlabel="east (m)", ylabel="north (m)", ylim=window[:2], xlim=window[2:], aspect="equal")
    axes.grid(alpha=0.25)
    if world.spec.credit:
        figure.supxlabel(world.spec.credit[:160], fontsize=8, parse_math=False)
    return figure
