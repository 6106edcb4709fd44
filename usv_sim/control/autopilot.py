"""Holds a forward speed, a sideways speed and a heading or turn rate, on any vessel.

Each axis asks for an acceleration. An observer finds what else has been pushing the boat (hull, wind, current, tow
line) from its motion and the force that the actuators really gave. So there is no integrator to wind up, and no
gain depends on the hull's coefficients.
"""

import math

from usv_sim.control.allocation import delivered, order_propulsors, order_rudders
from usv_sim.control.guidance import follow_route, hold_position
from usv_sim.control.layout import HOLD, ROUTE, TURN_RATE
from usv_sim.physics.compiler import kernel
from usv_sim.physics.frames import clamp, dot, rotation, to_world, unpack, wrap
from usv_sim.physics.layout import Array, Record, Vector3

_STEADY, _KICKING, _BACKING = range(3)


@kernel
def _observe(model: Record, pilot: Record, intent: Record, state: Record, velocity: Vector3, elapsed: float) -> None:
    given = delivered(model, state)
    for axis in range(3):
        if elapsed > 0.0:
            total = pilot.masses[axis] * (velocity[axis] - intent.last_velocity[axis]) / elapsed
            rate = pilot.turn_rate_gain if axis == 2 else 3.0 * pilot.speed_gain
            intent.disturbance[axis] += min(1.0, rate * elapsed) * (total - given[axis] - intent.disturbance[axis])
        intent.last_velocity[axis] = velocity[axis]


@kernel
def _back_and_fill(pilot: Record, intent: Record, speed: float, starved: bool, thrust: float) -> float:
    """A rudder needs flow. Near rest, do as a helmsman does: a burst ahead to turn, then astern to take the way off."""
    swing = 0.06 * pilot.top_speed
    if abs(intent.forward) > 3.0 * swing or pilot.kick_thrust == 0.0:
        intent.kick = _STEADY
    elif intent.kick == _KICKING and speed > intent.forward + swing:
        intent.kick = _BACKING
    elif intent.kick == _BACKING and speed < intent.forward - 0.5 * swing:
        intent.kick = _STEADY
    elif intent.kick == _STEADY and starved and speed < intent.forward + 0.5 * swing:
        intent.kick = _KICKING
    if intent.kick == _STEADY:
        return thrust
    return thrust + pilot.kick_thrust * (1.0 if intent.kick == _KICKING else -1.0)


@kernel
def run_autopilot(
    model: Record, pilot: Record, intent: Record, state: Record, waypoints: Array, elapsed: float
) -> None:
    """`elapsed` is the time since it last ran, or 0 when it has just been engaged."""
    position, attitude, body = unpack(state.motion)
    turn = rotation(attitude)
    heading = math.atan2(turn[1][0], turn[0][0])
    # Turned by yaw alone, so that rolling and pitching are not taken for speed.
    north, east, _ = to_world(turn, body[:3])
    cos, sin = math.cos(heading), math.sin(heading)
    velocity = north * cos + east * sin, east * cos - north * sin, dot(turn[2], body[3:])
    _observe(model, pilot, intent, state, velocity, elapsed)

    if intent.mode == ROUTE:
        follow_route(model, pilot, intent, waypoints, position, heading, velocity, elapsed)
    if intent.mode == HOLD:
        hold_position(model, pilot, intent, state, position, heading)
    turn_rate = intent.turn_rate
    if intent.mode != TURN_RATE:
        correction = pilot.heading_gain * wrap(intent.heading - heading)
        turn_rate = clamp(turn_rate + correction, -pilot.max_turn_rate, pilot.max_turn_rate)

    x = pilot.masses[0] * pilot.speed_gain * (intent.forward - velocity[0]) - intent.disturbance[0]
    y = pilot.masses[1] * pilot.speed_gain * (intent.sideways - velocity[1]) - intent.disturbance[1]
    n = pilot.masses[2] * pilot.turn_rate_gain * (turn_rate - velocity[2]) - intent.disturbance[2]
    unmet = order_rudders(model, pilot, state, n)
    starved = abs(unmet) > 0.5 * abs(n) and abs(turn_rate - velocity[2]) > 0.05 * pilot.heading_gain
    x = _back_and_fill(pilot, intent, velocity[0], starved, x)
    order_propulsors(model, pilot, state, (x, y if pilot.can_sway and intent.mode != ROUTE else 0.0, unmet))
