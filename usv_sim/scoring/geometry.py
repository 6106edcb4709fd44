"""Angles, and distances in plan, for rows of motions. Points are north and east."""

import math

import numpy as np

from usv_sim.physics.compiler import entry, kernel, subroutine
from usv_sim.physics.frames import clamp, rotation, unpack, wrap
from usv_sim.physics.layout import Array, Vector2
from usv_sim.physics.probe import clearance_of
from usv_sim.physics.terrain import highest_near
from usv_sim.physics.trig import angle_of

_BLOCK = 64  # rows, for which what is far away is ruled out together


@kernel
def _point(rows: Array, i: int) -> Vector2:
    return rows[i, 0], rows[i, 1]


@kernel
def _squared_gap(p: Vector2, a: Vector2, b: Vector2) -> float:
    north, east, x, y = b[0] - a[0], b[1] - a[1], p[0] - a[0], p[1] - a[1]
    along = clamp((x * north + y * east) / (north * north + east * east + 1e-300), 0.0, 1.0)
    return (x - along * north) ** 2 + (y - along * east) ** 2


@kernel
def _side(p: Vector2, a: Vector2, b: Vector2) -> float:
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])


@kernel
def _do_cross(a: Vector2, b: Vector2, c: Vector2, d: Vector2) -> bool:
    return _side(a, c, d) * _side(b, c, d) < 0.0 and _side(c, a, b) * _side(d, a, b) <= 0.0


@subroutine
def _segment_gap(a: Vector2, b: Vector2, c: Vector2, d: Vector2) -> float:
    if _do_cross(a, b, c, d):
        return 0.0
    return math.sqrt(min(_squared_gap(a, c, d), _squared_gap(b, c, d), _squared_gap(c, a, b), _squared_gap(d, a, b)))


@kernel
def _spread(motions: Array, first: int, last: int) -> float:
    """How far these rows are from the first of them, at most."""
    most = 0.0
    for i in range(first, last):
        most = max(most, abs(motions[i, 0] - motions[first, 0]) + abs(motions[i, 1] - motions[first, 1]))
    return most


@entry
def _angles(motions: Array, is_roll: bool, zero: float, out: Array) -> None:
    for i in range(out.size):
        turn = rotation(unpack(motions[i])[1])
        x, y = (turn[2][2], turn[2][1]) if is_roll else (turn[0][0], turn[1][0])
        out[i] = abs(wrap(angle_of(x, y, math.sqrt(x * x + y * y)) - zero))


def rolls(motions: Array) -> Array:
    """Either way."""
    _angles(motions, True, 0.0, out := np.empty(len(motions)))
    return out


def heading_errors(motions: Array, heading_deg: float) -> Array:
    _angles(motions, False, math.radians(heading_deg), out := np.empty(len(motions)))
    return out


@entry
def passing_distances(motions: Array, north: float, east: float, out: Array) -> None:
    """The least from a place, on the way to each row from the one before."""
    for i in range(out.size):
        out[i] = math.sqrt(_squared_gap((north, east), _point(motions, max(i - 1, 0)), _point(motions, i)))


@entry
def path_distances(motions: Array, path: Array, is_zone: bool, out: Array) -> None:
    """From each row to a line of points. For a zone, which must be closed, it is negative inside and on a crossing."""
    for first in range(0, out.size, _BLOCK):
        before, last = max(first - 1, 0), min(first + _BLOCK, out.size)
        start, nearest, spread = _point(motions, before), math.inf, _spread(motions, before, last)
        for j in range(len(path) - 1):
            nearest = min(nearest, _squared_gap(start, _point(path, j), _point(path, j + 1)))
        reach = (math.sqrt(nearest) + 2.0 * spread) ** 2
        for i in range(first, last):
            out[i] = math.inf
        crossed = inside = 0  # a bit for each row
        for j in range(len(path) - 1):
            a, b = _point(path, j), _point(path, j + 1)
            if _squared_gap(start, a, b) <= reach:
                for i in range(first, last):
                    out[i] = min(out[i], _squared_gap(_point(motions, i), a, b))
                    if is_zone and _do_cross(_point(motions, max(i - 1, 0)), _point(motions, i), a, b):
                        crossed |= 1 << (i - first)
            if is_zone and min(a[1], b[1]) - spread <= start[1] <= max(a[1], b[1]) + spread:
                for i in range(first, last):  # a ray to the north from inside meets an odd number of edges
                    now = _point(motions, i)
                    if (a[1] > now[1]) != (b[1] > now[1]) and (_side(now, a, b) > 0.0) == (b[1] > a[1]):
                        inside ^= 1 << (i - first)
        for i in range(first, last):
            out[i] = math.sqrt(out[i])
            if (inside | crossed) >> (i - first) & 1:
                out[i] = -out[i] * (inside >> (i - first) & 1) - 1e-9


@kernel
def _keel_line(motion: Array, half: float) -> tuple[Vector2, Vector2]:
    position, attitude, _ = unpack(motion)
    turn = rotation(attitude)
    north, east = half * turn[0][0], half * turn[1][0]
    return (position[0] - north, position[1] - east), (position[0] + north, position[1] + east)


@entry
def hull_gaps(motions: Array, row: int, others: Array, hulls: Array, out: Array, nearest: Array) -> None:
    """From one vessel to the nearest of some others. A hull is a half length and a radius: its ends are round."""
    for i in range(out.size):
        a, b = _keel_line(motions[i, row], hulls[row, 0])
        out[i] = math.inf
        for other in others:
            apart = math.sqrt(
                (motions[i, other, 0] - motions[i, row, 0]) ** 2 + (motions[i, other, 1] - motions[i, row, 1]) ** 2
            )
            rounding = hulls[row, 1] + hulls[other, 1]
            if apart - hulls[row, 0] - hulls[other, 0] - rounding < out[i]:
                c, d = _keel_line(motions[i, other], hulls[other, 0])
                gap = max(_segment_gap(a, b, c, d) - rounding, 0.0)
                if gap < out[i]:
                    out[i], nearest[i] = gap, other


@entry
def clearances(
    terrains: Array, heights: Array, points: Array, motions: Array, limit: float, least: float, out: Array
) -> None:
    """Under the hull at each row. Where that is surely above both the limit and the least so far, it is infinite."""
    reach = lowest = 0.0
    for j in range(len(points)):
        reach = max(reach, math.sqrt(points[j, 0] ** 2 + points[j, 1] ** 2 + points[j, 2] ** 2))
        lowest = max(lowest, points[j, 2])
    for first in range(0, out.size, _BLOCK):
        last = min(first + _BLOCK, out.size)
        ceiling = highest_near(
            terrains[0], heights, motions[first, 0], motions[first, 1], reach + _spread(motions, first, last)
        )
        for i in range(first, last):
            tilt = 2.0 * math.sqrt(motions[i, 4] ** 2 + motions[i, 5] ** 2)
            is_safe = -motions[i, 2] - lowest - tilt * reach - ceiling > max(limit, least)
            out[i] = math.inf if is_safe else clearance_of(terrains[0], heights, points, motions[i])
            least = min(least, out[i])
