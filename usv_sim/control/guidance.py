"""Where to head and how fast: along a route, or to hold a place. Both set the intent's speeds and heading."""

import math

from usv_sim.control.layout import HOLD
from usv_sim.physics.compiler import kernel
from usv_sim.physics.frames import clamp, wrap
from usv_sim.physics.layout import ROUTE_FINISHED, Array, Record, Vector2, Vector3

_ARRIVAL_RADIUS = 1.5  # in lengths


@kernel
def _leg(intent: Record, waypoints: Array, position: Vector3) -> tuple[float, float, float, float]:
    """Its bearing and length, the distance left along it, and the offset to starboard of it."""
    north, east = waypoints[intent.waypoint, 0], waypoints[intent.waypoint, 1]
    length = math.hypot(north - intent.north, east - intent.east)
    cos, sin = ((north - intent.north) / length, (east - intent.east) / length) if length > 0.0 else (1.0, 0.0)
    left = (north - position[0]) * cos + (east - position[1]) * sin if length > 0.0 else 0.0
    return math.atan2(sin, cos), length, left, (north - position[0]) * sin - (east - position[1]) * cos


@kernel
def follow_route(
    model: Record, pilot: Record, intent: Record, waypoints: Array, position: Vector3, speeds: Vector2, elapsed: float
) -> None:
    """Line-of-sight guidance. `speeds` are over the ground, forward and sideways."""
    bearing, length, left, offset = _leg(intent, waypoints, position)
    pace = min(intent.route_speed / pilot.top_speed, 1.0)
    lookahead = max(2.0 * model.length, pilot.lookahead * pace)
    following = intent.waypoint + 1 if intent.waypoint + 1 < intent.route_end else intent.route_start
    is_last = following == intent.route_start and not intent.loops

    lead, intent.forward = 0.5 * model.length, intent.route_speed
    if is_last:
        intent.forward = min(intent.route_speed, max(0.3 * pilot.speed_gain * left, 0.15 * pilot.top_speed))
    else:
        # Begin the turn early enough to come out of it on the next leg.
        north = waypoints[following, 0] - waypoints[intent.waypoint, 0]
        east = waypoints[following, 1] - waypoints[intent.waypoint, 1]
        turn = min(abs(wrap(math.atan2(east, north) - bearing)), 0.5 * math.pi)
        lead = min(max(lead, 0.8 * lookahead * math.tan(0.5 * turn)), 0.5 * length)

    # Current and wind set the boat sideways; head up by the angle that they have been doing it.
    crab = math.atan2(speeds[1], max(speeds[0], 0.5 * intent.forward))
    intent.crab += min(1.0, 0.5 * elapsed * intent.route_speed / lookahead) * (clamp(crab, -1.0, 1.0) - intent.crab)
    intent.heading = bearing - math.atan(offset / lookahead) - intent.crab
    intent.forward *= math.cos(intent.crab)

    if left <= lead:
        intent.north, intent.east = waypoints[intent.waypoint, 0], waypoints[intent.waypoint, 1]
        intent.waypoint = following
        if is_last:
            intent.mode, intent.arriving = HOLD, True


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
    if not pilot.can_sway and distance > 0.5 * model.length:
        # It cannot move sideways, so it points at the place, and ends up facing whatever pushes it away.
        intent.heading = math.atan2(east, north)
