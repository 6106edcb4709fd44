"""The narrow phase: where two convex outlines touch, or are about to."""

import math

from usv_sim.physics.compiler import kernel, subroutine
from usv_sim.physics.frames import clamp
from usv_sim.physics.layout import Array, Record, Vector2, Vector3


@subroutine
def lay_out(body: Record, place: Vector2, outline: Array) -> None:
    """Fill rows of a corner's north and east, and the outward normal of the edge that starts there."""
    count = body.corner_count
    for i in range(count):
        x, y = body.corners[i, 0], body.corners[i, 1]
        outline[i, 0], outline[i, 1] = place[0] + x * body.cos - y * body.sin, place[1] + x * body.sin + y * body.cos
    for i in range(count):
        following = i + 1 if i + 1 < count else 0
        north, east = outline[following, 0] - outline[i, 0], outline[following, 1] - outline[i, 1]
        length = math.sqrt(north * north + east * east)
        outline[i, 2], outline[i, 3] = (east / length, -north / length) if length > 0.0 else (1.0, 0.0)


@kernel
def _beyond(outline: Array, edge: int, other: Array, corner: int) -> float:
    north, east = other[corner, 0] - outline[edge, 0], other[corner, 1] - outline[edge, 1]
    return north * outline[edge, 2] + east * outline[edge, 3]


@subroutine
def _separation(outline: Array, other: Array) -> tuple[float, int, int]:
    """The widest gap beyond any of the first outline's edges; that edge, and the other's corner nearest to it."""
    widest, edge, corner = -math.inf, 0, 0
    for i in range(len(outline)):
        least, nearest = math.inf, 0
        for j in range(len(other)):
            gap = _beyond(outline, i, other, j)
            if gap < least:
                least, nearest = gap, j
        if least > widest:
            widest, edge, corner = least, i, nearest
    return widest, edge, corner


@kernel
def _distance(outline: Array, north: float, east: float) -> Vector3:
    """From an outline to a point, negative inside, and the direction out."""
    depth, edge, least, away = -math.inf, 0, math.inf, (1.0, 0.0)
    for i in range(len(outline)):
        following = i + 1 if i + 1 < len(outline) else 0
        x, y = north - outline[i, 0], east - outline[i, 1]
        if x * outline[i, 2] + y * outline[i, 3] > depth:
            depth, edge = x * outline[i, 2] + y * outline[i, 3], i
        length = (outline[following, 1] - outline[i, 1]) * outline[i, 2] - (
            outline[following, 0] - outline[i, 0]
        ) * outline[i, 3]
        along = clamp(y * outline[i, 2] - x * outline[i, 3], 0.0, length)
        x, y = x + along * outline[i, 3], y - along * outline[i, 2]
        if x * x + y * y < least:
            least, away = x * x + y * y, (x, y)
    if (len(outline) > 2 and depth <= 0.0) or least < 1e-24:
        return min(depth, 0.0), outline[edge, 2], outline[edge, 3]
    distance = math.sqrt(least)
    return distance, away[0] / distance, away[1] / distance


@kernel
def _note(contact: Record, gap: float, corner: Array, radius: float, out: Vector2, sign: float) -> None:
    contact.gap, contact.pressed, contact.rubbed = gap, 0.0, 0.0
    contact.point[0], contact.point[1] = corner[0] - radius * out[0], corner[1] - radius * out[1]
    contact.normal[0], contact.normal[1] = sign * out[0], sign * out[1]


@subroutine
def find_touches(first: Array, second: Array, radii: Vector2, margin: float, contacts: Array) -> int:
    """Fill `contacts` with the places less than `margin` apart, and return how many. Normals point at the first."""
    rounding = radii[0] + radii[1]
    gap, edge, corner = _separation(second, first)
    if gap - rounding > margin:
        return 0
    other_gap, other_edge, other_corner = _separation(first, second)
    if other_gap - rounding > margin:
        return 0
    if max(gap, other_gap) < -margin and len(first) + len(second) > 3:
        # One was put inside the other, where corners may miss or disagree. Take the shortest way out.
        if gap > other_gap:
            _note(contacts[0], gap - rounding, first[corner], radii[0], (second[edge, 2], second[edge, 3]), 1.0)
        else:
            out = first[other_edge, 2], first[other_edge, 3]
            _note(contacts[0], other_gap - rounding, second[other_corner], radii[1], out, -1.0)
        return 1

    count = 0
    for side in range(1 if len(first) + len(second) == 2 else 2):  # two circles touch at one place
        corners, outline, facing = (first, second, edge) if side == 0 else (second, first, other_edge)
        for i in range(len(corners)):
            if _beyond(outline, facing, corners, i) - rounding > margin:
                continue
            distance, north, east = _distance(outline, corners[i, 0], corners[i, 1])
            if distance - rounding < margin:
                _note(contacts[count], distance - rounding, corners[i], radii[side], (north, east), 1.0 - 2.0 * side)
                count += 1
    if count == 0 and max(gap, other_gap) < 0.0 and len(first) + len(second) > 3:  # crossed, and only just
        _note(contacts[0], gap - rounding, first[corner], radii[0], (second[edge, 2], second[edge, 3]), 1.0)
        return 1
    return count
