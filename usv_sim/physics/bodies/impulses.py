"""What two bodies do to each other where they touch. A vessel answers with its whole mass matrix."""

import math

from usv_sim.physics.bodies.layout import VESSEL
from usv_sim.physics.compiler import kernel, subroutine
from usv_sim.physics.frames import clamp, dot, minus, rotation, to_body, unpack, wrench_at
from usv_sim.physics.layout import Array, Record, Vector2, Vector3
from usv_sim.physics.rigid_body import accelerate

_ROUNDS = 6


@subroutine
def _strike(
    bodies: Array, models: Array, states: Array, i: int, point: Vector3, way: Vector2, impulse: float
) -> Vector2:
    """Apply a level impulse. Returns the speed of that point along `way` before it, and what a unit impulse adds."""
    body = bodies[i]
    if body.motion != VESSEL:
        speed = body.speed_north * way[0] + body.speed_east * way[1]
        body.speed_north += impulse * body.inverse_mass * way[0]
        body.speed_east += impulse * body.inverse_mass * way[1]
        return speed, body.inverse_mass
    position, attitude, velocity = unpack(states[i].motion)
    turn = rotation(attitude)
    wrench = wrench_at(to_body(turn, minus(point, position)), to_body(turn, (way[0], way[1], 0.0)))
    change = accelerate(models[i], wrench)
    for axis in range(6):
        states[i].motion[7 + axis] += impulse * change[axis]
    return dot(wrench[:3], velocity[:3]) + dot(wrench[3:], velocity[3:]), dot(wrench[:3], change[:3]) + dot(
        wrench[3:], change[3:]
    )


@kernel
def _between(
    bodies: Array, models: Array, states: Array, pair: Record, point: Vector3, way: Vector2, impulse: float
) -> Vector2:
    """`_strike` on the first, and its opposite on the second."""
    first = _strike(bodies, models, states, pair.first, point, way, impulse)
    second = _strike(bodies, models, states, pair.second, point, way, -impulse)
    return first[0] - second[0], first[1] + second[1]


@kernel
def parting_speed(bodies: Array, models: Array, states: Array, pair: Record, contact: Record, down: float) -> float:
    point, normal = (contact.point[0], contact.point[1], down), (contact.normal[0], contact.normal[1])
    return _between(bodies, models, states, pair, point, normal, 0.0)[0]


@subroutine
def resolve(
    bodies: Array, models: Array, states: Array, pair: Record, contacts: Array, down: float, bounces: bool
) -> None:
    """Stop each contact from closing faster than its `target`, with friction; then give back a share of that impulse.

    Taking the share of the impulse (Poisson), and not of the speed, cannot add energy.
    """
    first, second = bodies[pair.first], bodies[pair.second]
    friction = math.sqrt(first.friction * second.friction)
    for contact in contacts:
        contact.pressed = contact.rubbed = 0.0
    for turn in range(_ROUNDS + int(bounces)):
        for contact in contacts:
            point = contact.point[0], contact.point[1], down
            for is_normal in (True, False):
                way = (contact.normal[0], contact.normal[1]) if is_normal else (-contact.normal[1], contact.normal[0])
                if not is_normal and contact.pressed == 0.0 and contact.rubbed == 0.0:
                    continue
                speed, give = _between(bodies, models, states, pair, point, way, 0.0)
                if not is_normal:
                    most = friction * contact.pressed
                    impulse = clamp(contact.rubbed - speed / give, -most, most) - contact.rubbed
                    contact.rubbed += impulse
                else:
                    impulse = max((contact.target - speed) / give, -contact.pressed)
                    if turn == _ROUNDS:
                        impulse = max(first.restitution, second.restitution) * contact.pressed
                    contact.pressed += impulse
                _between(bodies, models, states, pair, point, way, impulse)
