"""The ground: a grid of heights above the water datum, bilinear between nodes. Beyond the map, its edge continues."""

import math

from usv_sim.physics.compiler import entry, kernel
from usv_sim.physics.frames import clamp
from usv_sim.physics.layout import Array, Record, Vector3


@kernel
def grid_index(terrain: Record, north: float, east: float) -> tuple[float, float]:
    per_metre = 1.0 / terrain.spacing
    return (north - terrain.north) * per_metre, (east - terrain.east) * per_metre


@kernel
def is_on_map(terrain: Record, heights: Array, north: float, east: float) -> bool:
    row, column = grid_index(terrain, north, east)
    return terrain.endless != 0 or (0.0 <= row <= heights.shape[0] - 1 and 0.0 <= column <= heights.shape[1] - 1)


@kernel
def sample(terrain: Record, heights: Array, north: float, east: float) -> Vector3:
    """The height, and its slope to the north and to the east."""
    free_row, free_column = grid_index(terrain, north, east)
    row = clamp(free_row, 0.0, heights.shape[0] - 1.0)
    column = clamp(free_column, 0.0, heights.shape[1] - 1.0)
    i, j = min(int(row), heights.shape[0] - 2), min(int(column), heights.shape[1] - 2)
    a, b = row - i, column - j
    corner = 1.0 * heights[i, j]
    rise_north, rise_east = heights[i + 1, j] - corner, heights[i, j + 1] - corner
    twist = heights[i + 1, j + 1] - corner - rise_north - rise_east
    per_metre = 1.0 / terrain.spacing
    return (
        corner + a * rise_north + b * (rise_east + a * twist),
        (rise_north + b * twist) * per_metre if row == free_row else 0.0,
        (rise_east + a * twist) * per_metre if column == free_column else 0.0,
    )


@kernel
def highest_near(terrain: Record, heights: Array, north: float, east: float, reach: float) -> float:
    south_row, west_column = grid_index(terrain, north - reach, east - reach)
    north_row, east_column = grid_index(terrain, north + reach, east + reach)
    last_row, last_column = heights.shape[0] - 1.0, heights.shape[1] - 1.0
    highest = -math.inf
    for i in range(int(clamp(south_row, 0.0, last_row)), int(clamp(north_row + 1.0, 0.0, last_row)) + 1):
        for j in range(int(clamp(west_column, 0.0, last_column)), int(clamp(east_column + 1.0, 0.0, last_column)) + 1):
            highest = max(highest, heights[i, j])
    return highest


@kernel
def bottom_at(terrain: Record, north: float, east: float) -> int:
    bottom = terrain.bottom
    for i in range(terrain.patch_count):
        patch = terrain.patches[i]
        if (north - patch.north) ** 2 + (east - patch.east) ** 2 <= patch.radius**2:
            bottom = patch.bottom
    return bottom


@entry
def ranges_to_ground(terrains: Array, heights: Array, start: Vector3, rays: Array, reach: float, out: Array) -> None:
    """Along each unit vector, or infinity if that is beyond `reach`. Distant ground is sampled more coarsely."""
    terrain = terrains[0]
    for i in range(out.size):
        north, east, down = rays[i, 0], rays[i, 1], rays[i, 2]
        level, distance, stride, last = math.sqrt(north * north + east * east) + 1e-9, 0.0, 0.0, 0.0
        out[i] = math.inf
        while True:
            ground = sample(terrain, heights, start[0] + north * distance, start[1] + east * distance)[0]
            gap = -start[2] - down * distance - ground
            if gap <= 0.0:
                out[i] = distance + stride * gap / (last - gap) if stride else 0.0
            if not gap > 0.0 or distance >= reach:
                break
            stride = min(max(0.25 * terrain.spacing / level, 0.02 * distance), reach - distance + 1e-9 * reach)
            distance, last = distance + stride, gap


@entry
def sample_many(terrains: Array, heights: Array, north: Array, east: Array, out: Array) -> None:
    for i in range(out.size):
        out[i] = sample(terrains[0], heights, north[i], east[i])[0]
