"""Where to head and how fast: along a route, or to hold a place. Both set the intent's speeds and heading."""

import math

from usv_sim.control.layout import HOLD
from usv_sim.physics.compiler import kernel
from usv_sim.physics.frames import clamp, smoothstep, wrap
from usv_sim.physics.layout import ROUTE_FINISHED, Array, Record, Vector3

_ARRIVAL_RADIUS, _SWING_RADIUS = 1.5, 0.3  # in lengths


@kernel
def _leg(intent: Record, waypoints: Array, position: Vector3) -> tuple[float, float, float, float]:
    """Its bearing and length, the distance left along it, and the offset to starboard of it."""
    north, east = waypoints[intent.waypoint, 0], waypoints[intent.waypoint, 1]
    length = math.hypot(north - intent.north, east - intent.east)
    cos, sin = ((north - intent.north) / length, (east - intent.east) / length) if length > 0.0 else (1.0, 0.0)
    left = (north - position[0]) * cos + (east - position[1]) * sin if length > 0.0 else 0.0
    return math.atan2(sin, cos), length, left, (north - position[0]) * sin - (east - position[1]) * cos


@kernel
def _speed_for(turn: float, speed: float, turning_speed: float) -> float:
    return speed + (turning_speed - speed) * smoothstep((abs(turn) - 0.15) / 0.5)


@kernel
def follow_route(
    model: Record,
    pilot: Record,
    intent: Record,
    waypoints: Array,
    position: Vector3,
    heading: float,
    speeds: Vector3,
    elapsed: float,
) -> None:
    """Line-of-sight guidance. `speeds` are over the ground: forward, sideways and turning."""
    bearing, length, left, offset = _leg(intent, waypoints, position)
    speed = min(intent.route_speed, pilot.top_speed)
    lookahead = max(2.0 * model.length, pilot.lookahead * speed / pilot.top_speed)
    following = intent.waypoint + 1 if intent.waypoint + 1 < intent.route_end else intent.route_start
    is_last = following == intent.route_start and not intent.loops

    # Current and wind set the boat sideways, so head up by the angle that they do. The skid of a turn does not count.
    crab = clamp(math.atan2(speeds[1], max(speeds[0], 0.5 * speed)), -1.0, 1.0)
    steadiness = 1.0 / (1.0 + (4.0 * speeds[2] / pilot.max_turn_rate * pilot.top_speed / speed) ** 2)
    intent.crab += min(1.0, 0.5 * steadiness * elapsed * speed / lookahead) * (crab - intent.crab)
    intent.heading = bearing - math.atan(offset / lookahead) - intent.crab

    # A boat that turns slowly, as most do by differential thrust, slows down to turn tightly.
    turning_speed = min(speed, 2.0 * model.length * pilot.max_turn_rate)
    lead, at_waypoint = 0.5 * model.length, 0.15 * pilot.top_speed
    if not is_last:
        north = waypoints[following, 0] - waypoints[intent.waypoint, 0]
        east = waypoints[following, 1] - waypoints[intent.waypoint, 1]
        turn = min(abs(wrap(math.atan2(east, north) - bearing)), 0.5 * math.pi)
        # Begin the turn early enough to come out of it on the next leg.
        lead = min(max(lead, lookahead * math.tan(0.5 * turn)), 0.4 * length)
        at_waypoint = _speed_for(turn, speed, turning_speed)
    approach = max(at_waypoint, 0.3 * pilot.speed_gain * (left - lead))
    intent.forward = min(_speed_for(wrap(intent.heading - heading), speed, turning_speed), approach)
    intent.forward *= math.cos(intent.crab)

    if left <= lead:
        intent.north, intent.east = waypoints[intent.waypoint, 0], waypoints[intent.waypoint, 1]
        intent.waypoint = following
        if is_last:
            intent.mode, intent.arriving = HOLD, True
            if not math.isnan(intent.final_heading):
                intent.heading = intent.final_heading


@kernel
def hold_position(
    model: Record, pilot: Record, intent: Record, state: Record, position: Vector3, heading: float
) -> None:
    north, east = intent.north - position[0], intent.east - position[1]
    distance = math.hypot(north, east)
    if intent.arriving and distance < _ARRIVAL_RADIUS * model.length:
        intent.arriving = False
        state.events |= ROUTE_FINISHED
    gain = min(0.3 * pilot.speed_gain, 0.5 * pilot.top_speed / (distance + 1e-100))
    cos, sin = math.cos(heading), math.sin(heading)
    intent.forward, intent.sideways = gain * (north * cos + east * sin), gain * (east * cos - north * sin)
    if not pilot.can_sway and distance > _SWING_RADIUS * model.length:
        # It cannot move sideways, so it lies as if to an anchor: just short of the place, and pointing at it. It then
        # swings round to face whatever pushes it away.
        intent.heading = math.atan2(east, north)
        intent.forward *= 1.0 - 1.2 * _SWING_RADIUS * model.length / distance
