"""The sky, as a picture on a dome."""

import math
from functools import cache

import numpy as np

from usv_sim.physics.compiler import entry, kernel
from usv_sim.physics.frames import clamp, dot, smoothstep
from usv_sim.physics.layout import Array
from usv_sim.physics.trig import angle_of
from usv_sim.scene.light import SUN, TILE, as_tile, mix, noise_at, sky_color, tiling_noise
from usv_sim.vessel.lines import Mesh, grid_faces

_WHITE, _CLOUD_SHADE = (1.0, 1.0, 0.99), (0.60, 0.67, 0.76)


def _heights(rows: int) -> Array:
    """Angles above the horizon. They crowd there, where most of what is seen lies."""
    return np.linspace(0, 1, rows) ** 2 * math.pi / 2


@kernel
def _cloud(clouds: Array, north: float, east: float) -> float:
    return noise_at(clouds, north, east, 12.0)[0] + 0.22 * noise_at(clouds, north, east, 2.9)[1]


@entry
def _paint(heights: Array, bearings: Array, clouds: Array, picture: Array) -> None:
    for row in range(heights.size):
        up, level = math.sin(heights[row]), math.cos(heights[row])
        for column in range(bearings.shape[0]):
            north, east = level * bearings[column, 0], level * bearings[column, 1]
            to_sun = max(dot((north, east, -up), SUN), 0.0)
            color = mix(sky_color(up), _WHITE, 0.3 * to_sun**10 + 0.5 * to_sun**150)

            # A flat layer of cloud, lit where there is less of it towards the sun.
            north, east = north / (up + 0.09), east / (up + 0.09)
            cloud = _cloud(clouds, north, east)
            sunward = _cloud(clouds, north + 0.07 * SUN[0], east + 0.07 * SUN[1])
            light = clamp(0.85 + 0.3 * (cloud - sunward) - 0.3 * max(cloud - 1.1, 0.0), 0.0, 1.0)
            cover = 0.95 * smoothstep((cloud - 0.4) / 0.9) * smoothstep(up / 0.12)
            color = mix(
                mix(color, mix(_CLOUD_SHADE, _WHITE, light), cover), _WHITE, clamp((to_sun - 0.9995) * 4000, 0.0, 1.0)
            )
            for channel in range(3):
                picture[row, column, channel] = 255.0 * color[channel] + 0.5


@cache
def sky_picture(columns: int) -> Array:
    """Row 0 is the horizon, and column 0 is north."""
    bearings = np.linspace(0, math.tau, columns)
    picture = np.empty((columns // 5, columns, 3), np.uint8)
    layers = [tiling_noise(5, TILE, 1.9, 1 / 3, 1 / 100), tiling_noise(6, TILE, 1.3, 1 / 8, 1 / 100)]
    _paint(
        _heights(len(picture)),
        np.column_stack([np.cos(bearings), np.sin(bearings)]),
        as_tile([*layers, layers[0]]),
        picture,
    )
    return picture


@entry
def _look_up(picture: Array, rays: Array, colors: Array) -> None:
    rows, columns, _ = picture.shape
    for i in range(len(rays)):
        north, east, up = rays[i, 0], rays[i, 1], max(-rays[i, 2], 0.0)
        level = math.sqrt(north * north + east * east)
        row = math.sqrt(abs(angle_of(level, up, 1.0)) * 2.0 / math.pi) * (rows - 1)
        column = angle_of(north, east, level) / math.tau
        column = (column + (column < 0.0)) * (columns - 1)
        for channel in range(3):
            colors[i, channel] = (
                picture[int(clamp(row + 0.5, 0, rows - 1)), int(clamp(column + 0.5, 0, columns - 1)), channel] / 255
            )


def sky_colors(rays: Array) -> Array:
    """Along unit vectors."""
    colors = np.empty_like(rays)
    _look_up(sky_picture(3072), rays, colors)
    return colors


def sky_dome() -> tuple[Mesh, Array]:
    """Of unit radius, and where each vertex is in the picture, across and up."""
    rows, columns = 17, 49
    places = np.stack(np.meshgrid(np.linspace(0.0005, 0.9995, columns), np.linspace(0.003, 0.997, rows)), axis=-1)
    height, bearing = np.meshgrid(_heights(rows), np.linspace(0, math.tau, columns), indexing="ij")
    directions = np.stack(
        [np.cos(height) * np.cos(bearing), np.cos(height) * np.sin(bearing), -np.sin(height)], axis=-1
    )
    return Mesh(directions.reshape(-1, 3), grid_faces(rows, columns)), places.reshape(-1, 2)
