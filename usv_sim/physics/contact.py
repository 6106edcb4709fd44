"""Contact between points of the hull and the ground.

The ground under each point is looked up once a step and kept as a plane; the force is evaluated in every stage.
"""

import math

from usv_sim.physics.compiler import kernel
from usv_sim.physics.frames import (
    NO_WRENCH,
    clamp,
    dot,
    minus,
    plus,
    plus6,
    rotation,
    times,
    to_body,
    to_world,
    unpack,
    vector,
    velocity_at,
    wrench_at,
)
from usv_sim.physics.layout import (
    CONTACT_BEGAN,
    CONTACT_ENDED,
    HARDER,
    LEFT_MAP,
    ROCK,
    STRUCK,
    Array,
    Matrix3,
    Record,
    Vector3,
    Vector6,
)
from usv_sim.physics.terrain import bottom_at, highest_near, is_on_map, sample

# Estimates for sand, mud and rock. A hull slides on wet rock, ploughs in sand, and sinks into mud.
FRICTION = (0.5, 0.35, 0.25)
HARDNESS = (0.6, 0.05, 1.0)
STEEPEST_SEDIMENT = math.radians(35)  # sand and mud do not lie on anything steeper, so that is rock


@kernel
def _along_ground(a: Vector3, normal: Vector3) -> Vector3:
    return minus(a, times(normal, dot(a, normal)))


@kernel
def _store(target: Array, a: Vector3) -> None:
    target[0], target[1], target[2] = a


@kernel
def ground_force(shape: Record, ground: Record, position: Vector3, turn: Matrix3, velocity: Vector6) -> Vector6:
    """A spring that gives back a tenth of what it takes, and Coulomb friction that sticks instead of creeping."""
    wrench = NO_WRENCH
    for slot in range(ground.near_count):
        i = ground.near[slot]
        touch, point = ground.touches[i], vector(shape.points[i])
        place, normal = plus(position, to_world(turn, point)), vector(touch.normal)
        depth = touch.offset - dot(normal, place)
        if depth <= 0.0:
            continue
        moving = to_world(turn, velocity_at(point, velocity))
        pressing = touch.stiffness * depth * clamp(1.0 - dot(moving, normal) / shape.soft_speed, 0.1, 2.0)
        strain = _along_ground(plus(minus(place, vector(touch.anchor)), times(moving, shape.stick_time)), normal)
        grip = min(touch.stiffness, touch.friction * pressing / math.sqrt(dot(strain, strain) + 1e-100))
        wrench = plus6(wrench, wrench_at(point, to_body(turn, minus(times(normal, pressing), times(strain, grip)))))
    return wrench


@kernel
def _ceiling(terrain: Record, heights: Array, shape: Record, state: Record, position: Vector3) -> float:
    """The highest ground that the hull could reach, found anew whenever it has moved half its radius."""
    ground = state.ground
    margin = 0.5 * shape.radius
    if not max(abs(position[0] - ground.ceiling_north), abs(position[1] - ground.ceiling_east)) < margin:
        ground.ceiling_north, ground.ceiling_east = position[0], position[1]
        ground.ceiling = highest_near(terrain, heights, position[0], position[1], shape.radius + margin)
        ground.bottom = bottom_at(terrain, position[0], position[1])
        off_map = not is_on_map(terrain, heights, position[0], position[1])
        if off_map and not ground.off_map:
            state.events |= LEFT_MAP
        ground.off_map = off_map
    return ground.ceiling


@kernel
def _bottom_under(ground: Record, normal: Vector3) -> int:
    return ROCK if -normal[2] < math.cos(STEEPEST_SEDIMENT) else ground.bottom


@kernel
def _follow_ground(terrain: Record, heights: Array, shape: Record, ground: Record, i: int, place: Vector3) -> float:
    """Update one point's plane and anchor, and return how deep it is in the ground."""
    # Ask for the ground where the point would come out. Straight above a point in a wall lies the wall's top,
    # which would throw the boat upwards.
    touch = ground.touches[i]
    north, east = place[0] + touch.escape[0], place[1] + touch.escape[1]
    height, slope_north, slope_east = sample(terrain, heights, north, east)
    normal = times((slope_north, slope_east, 1.0), -1.0 / math.sqrt(1.0 + slope_north**2 + slope_east**2))
    _store(touch.normal, normal)
    bottom = _bottom_under(ground, normal)
    touch.friction, touch.stiffness = FRICTION[bottom], HARDNESS[bottom] * shape.stiffness
    touch.offset = dot(normal, (north, east, -height))
    depth = touch.offset - dot(normal, place)
    sunk = max(depth, 0.0)
    touch.escape[0], touch.escape[1] = sunk * normal[0], sunk * normal[1]

    # The anchor is dragged along once its spring pulls harder than friction can hold.
    strain = _along_ground(minus(place, vector(touch.anchor)), normal)
    held = min(1.0, touch.friction * sunk / math.sqrt(dot(strain, strain) + 1e-100))
    _store(touch.anchor, minus(place, times(strain, held)))
    return depth


@kernel
def find_contacts(terrain: Record, heights: Array, shape: Record, state: Record, step: float, elapsed: float) -> None:
    """List the points that may touch within the next `step`, and note when a contact begins or ends."""
    ground = state.ground
    position, attitude, velocity = unpack(state.motion)
    turn = rotation(attitude)
    u, v, w, p, q, r = velocity
    reach = 1.5 * step * (abs(u) + abs(v) + abs(w) + shape.radius * (abs(p) + abs(q) + abs(r))) + 1e-3 * shape.radius
    clear_above = -_ceiling(terrain, heights, shape, state, position) - reach
    down, size = turn[2], shape.half_size
    lowest = abs(down[0]) * size[0] + abs(down[1]) * size[1] + max(down[2] * size[2], down[2] * shape.top)

    ground.near_count = 0
    deepest = 0.0
    if position[2] + lowest > clear_above:
        for i in range(shape.count):
            point = vector(shape.points[i])
            if position[2] + dot(down, point) < clear_above:
                continue
            place = plus(position, to_world(turn, point))
            depth = _follow_ground(terrain, heights, shape, ground, i, place)
            if depth > -reach:
                ground.near[ground.near_count] = i
                ground.near_count += 1
            if depth > 0.0 and state.reports_blows:
                normal = vector(ground.touches[i].normal)
                blow = 1.0 + max(-dot(to_world(turn, velocity_at(point, velocity)), normal), 0.0)
                if blow > ground.hardest[_bottom_under(ground, normal)] + HARDER:
                    ground.hardest[_bottom_under(ground, normal)] = blow
                    state.events |= STRUCK
            if depth > deepest:
                deepest, normal = depth, vector(ground.touches[i].normal)
                _store(ground.point, place)
                _store(ground.normal, normal)
                ground.touched_bottom = _bottom_under(ground, normal)
                ground.closing_speed = -dot(to_world(turn, velocity_at(point, velocity)), normal)

    if deepest > 0.0:
        ground.clear_time = 0.0
        if not ground.aground:
            ground.aground = True
            state.events |= CONTACT_BEGAN
    elif ground.aground:
        ground.clear_time += elapsed
        if ground.clear_time >= shape.release_time:
            ground.aground = False
            state.events |= CONTACT_ENDED
            _store(ground.hardest, (0.0, 0.0, 0.0))
