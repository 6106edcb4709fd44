"""The collisions of one step. They are found before the step, for what would touch during it, so nothing tunnels."""

import math

from usv_sim.physics.bodies.floats import cover, place_of, wake
from usv_sim.physics.bodies.impulses import parting_speed, prepare, resolve
from usv_sim.physics.bodies.layout import BEGAN, BLOCK, DRIFTING, ENDED, FIXED, HIT_HARDER, VESSEL
from usv_sim.physics.bodies.neighbours import list_pairs
from usv_sim.physics.bodies.outlines import find_touches, lay_out
from usv_sim.physics.compiler import kernel, subroutine
from usv_sim.physics.frames import rotation, to_world, unpack
from usv_sim.physics.layout import GRAVITY, HARDER, Array, Record, Vector2

_SLOP = 2e-3  # of the smaller body's reach: a gap below this is a touch, and a dent below it is left alone
_LEAST_BOUNCE = 0.02  # as a Froude number of that reach


@kernel
def find_neighbours(
    arena: Record, bodies: Array, pairs: Array, index: Array, states: Array, time: float, step: float
) -> None:
    for i in range(states.size):
        body, motion = bodies[i], states[i].motion
        body.north, body.east, body.stamp = motion[0], motion[1], time
        # Only their size matters, unless the vessel has a neighbour.
        body.speed_north, body.speed_east = motion[7], motion[8]
        cover(arena, body, 1.5 * step)
    if arena.is_stale or arena.has_woken:
        list_pairs(arena, bodies, pairs, index)


@subroutine
def _extent(bodies: Array, states: Array, i: int, level: float) -> tuple[float, float, float]:
    """Its top and bottom in world axes, and the greatest speed of any of its points. Brings a vessel up to date."""
    body = bodies[i]
    down, spin = (0.0 if body.motion == FIXED else -level), 0.0
    if body.motion == VESSEL:
        position, attitude, velocity = unpack(states[i].motion)
        turn = rotation(attitude)
        heading = math.sqrt(turn[0][0] ** 2 + turn[1][0] ** 2)
        body.cos, body.sin = (turn[0][0] / heading, turn[1][0] / heading) if heading > 1e-9 else (1.0, 0.0)
        body.north, body.east, down = position
        body.speed_north, body.speed_east, _ = to_world(turn, velocity[:3])
        spin = abs(velocity[3]) + abs(velocity[5])
    return down + body.top, down + body.bottom, abs(body.speed_north) + abs(body.speed_east) + spin * body.reach


@kernel
def _rounding(body: Record, top: float, bottom: float, shared: Vector2) -> float:
    """Its radius at the widest level that the two bodies share."""
    if not body.is_round:
        return body.radius
    beyond = max(top + body.radius - shared[1], shared[0] - bottom + body.radius, 0.0)
    return math.sqrt(max(body.radius**2 - beyond**2, 0.0))


@kernel
def _shift(bodies: Array, states: Array, i: int, normal: Array, distance: float) -> None:
    if bodies[i].motion == VESSEL:
        states[i].motion[0] += distance * normal[0]
        states[i].motion[1] += distance * normal[1]
    else:
        bodies[i].north += distance * normal[0]
        bodies[i].east += distance * normal[1]


@kernel
def _speeds(first: Record, second: Record) -> float:
    return abs(first.speed_north) + abs(first.speed_east) + abs(second.speed_north) + abs(second.speed_east)


@kernel
def _may_meet(first: Record, second: Record, time: float, step: float) -> bool:
    """By their bounding circles, and then by the sides of the larger obstacle. Most pairs get no further than this."""
    here, there = place_of(first, time), place_of(second, time)
    north, east, reach = here[0] - there[0], here[1] - there[1], first.reach + second.reach
    margin = _SLOP * reach + 1.5 * step * _speeds(first, second)
    if north * north + east * east >= (reach + margin) * (reach + margin):
        return False
    if second.motion == VESSEL:
        return True
    box, other = (first, second) if first.motion != VESSEL and first.reach > second.reach else (second, first)
    along = across = other.reach
    if other.motion != VESSEL:  # an obstacle is a rounded rectangle, with its first corner ahead and to port
        cos, sin = abs(box.cos * other.cos + box.sin * other.sin), abs(box.cos * other.sin - box.sin * other.cos)
        along = other.radius + other.corners[0, 0] * cos - other.corners[0, 1] * sin
        across = other.radius + other.corners[0, 0] * sin - other.corners[0, 1] * cos
    return (
        abs(north * box.cos + east * box.sin) - box.corners[0, 0] - along < box.radius + margin
        and abs(east * box.cos - north * box.sin) + box.corners[0, 1] - across < box.radius + margin
    )


@kernel
def _is_quick(first: Record, second: Record, is_touching: int, duration: float) -> bool:
    """Whether two obstacles could get far into each other in that time, for their size or their thickness."""
    closing = abs(first.speed_north - second.speed_north) + abs(first.speed_east - second.speed_east)
    if is_touching:  # one that shoves another goes at its speed only just after each look
        closing = _speeds(first, second)
    thickness = first.radius + min(first.corners[0, 0], -first.corners[0, 1])
    thickness += second.radius + min(second.corners[0, 0], -second.corners[0, 1])
    return duration * closing > 0.3 * min(first.reach, second.reach, 0.5 * thickness)


@subroutine
def _meet(
    arena: Record,
    bodies: Array,
    index: Array,
    models: Array,
    states: Array,
    pair: Record,
    level: float,
    time: float,
    step: float,
    float_step: float,
) -> bool:
    """Returns whether they touch."""
    first, second = bodies[pair.first], bodies[pair.second]
    a, b = _extent(bodies, states, pair.first, level), _extent(bodies, states, pair.second, level)
    shared, size = (max(a[0], b[0]), min(a[1], b[1])), min(first.reach, second.reach)
    margin = 1.2 * step * (a[2] + b[2]) + _SLOP * size
    if shared[0] >= shared[1]:
        return False
    lay_out(first, place_of(first, time), arena.outlines[0])
    lay_out(second, place_of(second, time), arena.outlines[1])
    radii = _rounding(first, a[0], a[1], shared), _rounding(second, b[0], b[1], shared)
    count = find_touches(
        arena.outlines[0][: first.corner_count], arena.outlines[1][: second.corner_count], radii, margin, arena.contacts
    )
    if count == 0:
        return False

    down = min(max(-level, shared[0]), shared[1])  # at the waterline, if they meet there
    prepare(arena, bodies, models, states, pair, count, down)
    nearest, soonest, closing, bounces = arena.contacts[0], math.inf, 0.0, False
    least_bounce = _LEAST_BOUNCE * math.sqrt(GRAVITY * max(size, min(first.reach, 30.0 * second.reach)))
    for i in range(count):
        contact = arena.contacts[i]
        speed = -parting_speed(arena, contact, 0)[0]
        left = contact.gap - step * max(speed, 0.0) if pair.response == BLOCK else contact.gap
        is_blow = left < 0.0 and speed > least_bounce
        contact.target, bounces = (0.0 if is_blow else -max(contact.gap, 0.0) / step), bounces or is_blow
        if left < soonest:
            nearest, soonest, closing = contact, left, speed
    if soonest > _SLOP * size:
        return False
    if pair.is_touching and first.motion == VESSEL and closing > pair.closing_speed + HARDER:
        is_watched = states[pair.first].reports_blows or (second.motion == VESSEL and states[pair.second].reports_blows)
        pair.event = HIT_HARDER if is_watched and pair.response == BLOCK else 0
    if not pair.is_touching or pair.event == HIT_HARDER:
        pair.closing_speed = closing
        pair.point[0], pair.point[1], pair.point[2] = nearest.point[0], nearest.point[1], down
        pair.normal[0], pair.normal[1] = nearest.normal[0], nearest.normal[1]
    if pair.response != BLOCK:
        return True

    wake(arena, bodies, index, pair.first, time)
    wake(arena, bodies, index, pair.second, time)
    resolve(arena, bodies, states, pair, count, bounces)
    for body in (first, second):  # a float that is sent off fast cannot wait to be checked against its neighbours
        if bounces and body.motion != VESSEL and _is_quick(body, body, 1, float_step):
            arena.is_stirred = True
    # A dent is undone by moving them, gently, which adds no energy.
    dent = min(-nearest.gap - _SLOP * size, step * math.sqrt(GRAVITY * size) * 0.5)
    if dent > 0.0:
        share = first.inverse_mass / (first.inverse_mass + second.inverse_mass)
        _shift(bodies, states, pair.first, nearest.normal, dent * share)
        _shift(bodies, states, pair.second, nearest.normal, -dent * (1.0 - share))
    return True


@kernel
def collide(
    arena: Record,
    bodies: Array,
    pairs: Array,
    index: Array,
    models: Array,
    states: Array,
    level: float,
    steps: int,
    step: float,
) -> int:
    """Returns whether any vessel's pair has an event."""
    events, time, float_step = 0, steps * step, step * arena.float_interval
    is_due = steps % arena.float_interval == 0
    is_thorough, count = is_due or arena.is_stirred != 0, arena.quick_count
    if is_thorough:
        count, arena.quick_count, arena.is_stirred = arena.pair_count, 0, False
    for at in range(count):
        pair = pairs[at if is_thorough else pairs[at].quick]
        first, second, ahead = bodies[pair.first], bodies[pair.second], step
        if is_thorough:  # slow pairs need be looked at only as often as floats are stepped
            if first.motion == VESSEL or _is_quick(first, second, pair.is_touching, float_step):
                pairs[arena.quick_count].quick = at
                arena.quick_count += 1
            elif is_due:
                ahead = float_step
            else:
                continue
        change = 0
        if _may_meet(first, second, time, ahead) and _meet(
            arena, bodies, index, models, states, pair, level, time, ahead, float_step
        ):
            pair.clear_time, change = 0.0, 1 - pair.is_touching
            events |= pair.event
            for body in (first, second):
                if body.motion == DRIFTING and body.is_awake:
                    cover(arena, body, float_step)
        elif pair.is_touching:
            pair.clear_time += ahead
            change = -int(pair.clear_time >= max(first.release_time, second.release_time))
        if change:
            pair.is_touching += change
            first.touching += change
            second.touching += change
            if first.motion == VESSEL:
                pair.event = events = BEGAN if change > 0 else ENDED
    return events
