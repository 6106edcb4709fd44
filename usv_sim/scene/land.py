"""The ground around a viewpoint: fine nearby, and coarser with distance."""

import math

import numpy as np

from usv_sim.physics.compiler import entry, kernel
from usv_sim.physics.frames import smoothstep, times
from usv_sim.physics.layout import Array, Record, Vector3
from usv_sim.physics.terrain import sample
from usv_sim.scene.light import SUN, hazed, lit, mix, noise_at, noise_tile, store
from usv_sim.vessel.lines import Mesh, grid_faces
from usv_sim.world.world import World

SAND, WET_SAND, SEABED = (0.80, 0.73, 0.56), (0.52, 0.46, 0.34), (0.20, 0.33, 0.36)
GRASS, DRY_GRASS, WOOD = (0.34, 0.45, 0.20), (0.55, 0.53, 0.30), (0.12, 0.25, 0.13)
PALE_ROCK, DARK_ROCK = (0.66, 0.60, 0.51), (0.33, 0.31, 0.29)
REACH = 9000.0  # m, at scale 1


@kernel
def _sunlight(terrain: Record, heights: Array, north: float, east: float, height: float, unit: float) -> float:
    light, distance = 1.0, 4.0 * unit
    for _ in range(6):
        ground = sample(terrain, heights, north + SUN[0] * distance, east + SUN[1] * distance)[0]
        light = min(light, smoothstep(0.6 + (height - SUN[2] * distance - ground) / (0.3 * distance)))
        distance *= 1.9
    return light


@kernel
def _ground_color(height: float, steepness: float, broad: float, fine: float, grain: float) -> Vector3:
    green = mix(GRASS, DRY_GRASS, smoothstep(0.35 + 0.3 * broad))
    green = mix(
        green, times(WOOD, 1.0 + 0.2 * grain), smoothstep(1.3 * fine - 1.2 * broad - 0.3 + min(height / 40.0, 0.9))
    )
    shore = mix(WET_SAND, times(SAND, 1.0 + 0.025 * grain), smoothstep((height - 0.15 + 0.05 * grain) / 0.45))
    color = mix(shore, times(green, 1.0 + 0.06 * grain), smoothstep((height - 3.3 + 0.5 * fine) / 1.2))
    strata = math.sin(1.3 * height + 2.0 * fine)
    rock = mix(PALE_ROCK, DARK_ROCK, smoothstep(0.4 + 0.26 * grain + 0.12 * strata + max(0.9 - height, 0.0)))
    color = mix(color, rock, smoothstep((steepness + 0.06 * grain - 0.18 - min(height / 40.0, 0.3)) / 0.2))
    return mix(color, SEABED, 1.0 - 4.0 / (2.5 - height)) if height < -1.5 else color


@entry
def _shade(
    terrains: Array,
    heights: Array,
    tile: Array,
    eye: Vector3,
    unit: float,
    growth: float,
    vertices: Array,
    colors: Array,
) -> None:
    terrain = terrains[0]
    for i in range(len(vertices)):
        north, east, height = vertices[i, 0], vertices[i, 1], -vertices[i, 2]
        distance = math.hypot(north - eye[0], east - eye[1]) / unit
        # Slopes over a whole cell hide the creases between cells, and over more than that they suit distant ground.
        step = max(0.7 * terrain.spacing, 0.004 * distance * unit)
        rise_north = sample(terrain, heights, north + step, east)[0] - sample(terrain, heights, north - step, east)[0]
        rise_east = sample(terrain, heights, north, east + step)[0] - sample(terrain, heights, north, east - step)[0]
        steepness = math.hypot(rise_north, rise_east) / (2.0 * step)
        broad, fine = noise_at(tile, north, east, 4100.0 * unit)[2], noise_at(tile, east, north, 730.0 * unit)[2]
        # A cliff takes its texture from its face, or it would be striped from top to bottom.
        across, along = north, east
        if steepness > 0.45:
            across, along = 1.8 * height, east if abs(rise_north) > abs(rise_east) else north
        coarse, close = noise_at(tile, across, along, 140.0 * unit), noise_at(tile, along, across, 33.0 * unit)
        bump_north, bump_east, grain = mix(coarse, close, 0.6 / (1.0 + (distance * growth) ** 2))
        rough = 0.05 + 0.55 * min(steepness, 1.0)
        normal = (rough * bump_north - rise_north / (2.0 * step), rough * bump_east - rise_east / (2.0 * step), -1.0)
        normal = times(normal, 1.0 / math.sqrt(normal[0] ** 2 + normal[1] ** 2 + 1.0))
        color = _ground_color(height / unit, steepness, broad, fine, grain)
        store(colors, i, hazed(lit(color, normal, _sunlight(terrain, heights, north, east, height, unit)), distance))


def _graded_axis(middle: float, start: float, finest: float, growth: float, reach: float) -> Array:
    """Places either side of `middle`. Each is a whole number of its own spacing from `start`, so they stay put."""
    parts, inner, spacing = [], 0.0, finest
    while inner < reach:
        outer = 2 * spacing / growth
        places = start + spacing * np.arange(
            math.ceil((middle - outer - start) / spacing), (middle + outer - start) / spacing
        )
        parts.append(places[np.abs(places - middle) >= inner])
        inner, spacing = outer, 2 * spacing
    return np.sort(np.concatenate(parts))


def ground_around(world: World, eye: Vector3, growth: float, lowest: float, reach: float, finest: float = 0.0) -> Mesh:
    """A cell is about `growth` times as wide as it is far away, and at least `finest`, which is by default the
    world's own spacing. None is wholly below `lowest`."""
    north, east = (
        _graded_axis(middle, start, finest or world.spacing, growth, reach)
        for middle, start in zip(eye, (world.south, world.west), strict=False)
    )
    heights = world.height_at(north[:, None], east)
    faces, shows = grid_faces(*heights.shape), heights.ravel() > lowest
    faces = faces[shows[faces[:, 0]] | shows[faces[:, 1]] | shows[faces[:, 2]]]
    is_used = np.zeros(heights.size, bool)
    is_used[faces] = True
    row, column = np.divmod(np.flatnonzero(is_used), east.size)
    vertices = np.stack([north[row], east[column], -heights[row, column]], axis=1)
    return Mesh(vertices, (np.cumsum(is_used) - 1)[faces])


def land_colors(world: World, eye: Vector3, growth: float, points: Array) -> Array:
    """Of points that are `growth` times as far apart as they are far away."""
    colors = np.empty_like(points)
    _shade(world.terrain, world.heights, noise_tile(), eye, float(world.scale), growth, points, colors)
    return colors


def land_around(world: World, eye: Vector3, growth: float, lowest: float) -> tuple[Mesh, Array]:
    """The mesh, fine enough nearby to carry its colours, and those."""
    finest = world.spacing / 2 ** max(0, round(math.log2(world.spacing / (120 * growth * world.scale))))
    mesh = ground_around(world, eye, growth, lowest, REACH * world.scale, finest)
    return mesh, land_colors(world, eye, growth, mesh.vertices)
