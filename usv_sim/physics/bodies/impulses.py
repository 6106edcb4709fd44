"""What two bodies do to each other where they touch. A vessel answers with its whole mass matrix.

The pair's velocities are twelve numbers, six for each: a vessel's in its own axes, and an obstacle's north and east.
"""

import math

from usv_sim.physics.bodies.layout import VESSEL
from usv_sim.physics.compiler import kernel, subroutine, vector_kernel
from usv_sim.physics.frames import clamp, minus, rotation, to_body, unpack, wrench_at
from usv_sim.physics.layout import Array, Record
from usv_sim.physics.rigid_body import accelerate

_ROUNDS = 6
_SETTLED = 1e-9  # m/s: after a round that changes less, the rest would change nothing


@subroutine
def prepare(arena: Record, bodies: Array, models: Array, states: Array, pair: Record, count: int, down: float) -> None:
    """Gather the velocities, and find what a unit impulse at each contact does to them."""
    for side in range(2):
        i, sign = (pair.first, 1.0) if side == 0 else (pair.second, -1.0)
        body = bodies[i]
        for row in range(2 * count):
            contact = arena.contacts[row >> 1]
            north, east = sign * contact.normal[0], sign * contact.normal[1]
            if row & 1:
                north, east = -east, north
            if body.motion == VESSEL:
                position, attitude, velocity = unpack(states[i].motion)
                turn, point = rotation(attitude), (contact.point[0], contact.point[1], down)
                wrench = wrench_at(to_body(turn, minus(point, position)), to_body(turn, (north, east, 0.0)))
                change = accelerate(models[states[i].kind], wrench)
            else:
                velocity = body.speed_north, body.speed_east, 0.0, 0.0, 0.0, 0.0
                wrench = north, east, 0.0, 0.0, 0.0, 0.0
                change = body.inverse_mass * north, body.inverse_mass * east, 0.0, 0.0, 0.0, 0.0
            for axis in range(6):
                at = 6 * side + axis
                arena.velocities[at] = velocity[axis]
                contact.wrench[row & 1, at], contact.change[row & 1, at] = wrench[axis], change[axis]


@vector_kernel
def parting_speed(arena: Record, contact: Record, way: int) -> tuple[float, float]:
    """Along the normal (0) or across it (1), and what a unit impulse adds to it."""
    speed = give = 0.0
    for at in range(12):
        speed += contact.wrench[way, at] * arena.velocities[at]
        give += contact.wrench[way, at] * contact.change[way, at]
    return speed, give


@kernel
def _scatter(arena: Record, bodies: Array, states: Array, pair: Record) -> None:
    for side in range(2):
        i = pair.first if side == 0 else pair.second
        if bodies[i].motion == VESSEL:
            for axis in range(6):
                states[i].motion[7 + axis] = arena.velocities[6 * side + axis]
        else:
            bodies[i].speed_north, bodies[i].speed_east = arena.velocities[6 * side], arena.velocities[6 * side + 1]


@subroutine
def resolve(arena: Record, bodies: Array, states: Array, pair: Record, count: int, bounces: bool) -> None:
    """Stop each contact from closing faster than its `target`, with friction; then give back a share of that impulse.

    Taking the share of the impulse (Poisson), and not of the speed, cannot add energy. Call `prepare` first.
    """
    first, second = bodies[pair.first], bodies[pair.second]
    friction, turn = math.sqrt(first.friction * second.friction), 0
    while turn < _ROUNDS + int(bounces):
        changed = 0.0
        for row in range(2 * count):
            contact, way = arena.contacts[row >> 1], row & 1
            speed, give = parting_speed(arena, contact, way)
            if way:
                most = friction * contact.pressed
                impulse = clamp(contact.rubbed - speed / give, -most, most) - contact.rubbed
                contact.rubbed += impulse
            else:
                impulse = max((contact.target - speed) / give, -contact.pressed)
                if turn == _ROUNDS:
                    impulse = max(first.restitution, second.restitution) * contact.pressed
                contact.pressed += impulse
            for at in range(12):
                arena.velocities[at] += impulse * contact.change[way, at]
            changed += abs(impulse) * give
        turn = max(turn + 1, _ROUNDS if changed < _SETTLED else 0)
    _scatter(arena, bodies, states, pair)
