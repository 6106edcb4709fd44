"""The one sampler for whatever varies over the map: flow, shelter, and forecast current and wind."""

from usv_sim.physics.compiler import kernel
from usv_sim.physics.frames import clamp
from usv_sim.physics.layout import Array, Record, Vector2


@kernel
def _index(c: Array, north: float, east: float, size: int) -> tuple[int, float]:
    place = c[0] + north * (c[1] + c[3] * north + c[5] * east) + east * (c[2] + c[4] * east)
    place = clamp(place, 0.0, size - 1.0)
    whole = min(int(place), size - 2)
    return whole, place - whole


@kernel
def _in_frame(fields: Array, at: int, stride: int, a: float, b: float) -> float:
    first = fields[at] + b * (fields[at + 2] - fields[at])
    return first + a * (fields[at + stride] + b * (fields[at + stride + 2] - fields[at + stride]) - first)


@kernel
def sample_grid(grid: Record, fields: Array, north: float, east: float, frame: float) -> Vector2:
    """Linear in place and between frames, and held beyond the ends of both."""
    row, a = _index(grid.row, north, east, grid.rows)
    column, b = _index(grid.column, north, east, grid.columns)
    frame = clamp((frame - grid.first_frame) * grid.frames_per_unit, 0.0, grid.frames - 1.0)
    stride, share = 2 * grid.columns, frame - int(frame)
    at = grid.offset + (int(frame) * grid.rows + row) * stride + 2 * column
    first, second = _in_frame(fields, at, stride, a, b), _in_frame(fields, at + 1, stride, a, b)
    if share > 0.0:
        at += grid.rows * stride
        first += share * (_in_frame(fields, at, stride, a, b) - first)
        second += share * (_in_frame(fields, at + 1, stride, a, b) - second)
    return first, second
