"""A Python controller for `usv-sim check slalom --controller examples/line_of_sight.py:steer`."""

import math

SPEED, ARRIVED = 3.5, 6.0


def steer(sim):
    """Heads for each point of the route in turn, by GNSS. Each `yield` lets one control period pass."""
    boat = sim.vessels["usv"]
    for point in sim.scenario.vessels["usv"].route.points:
        distance = math.inf
        while distance > ARRIVED:
            fix = boat.sensors["gps"].read()
            if fix and fix.has_fix:
                north, east = sim.world.geodesy.to_local(fix.latitude, fix.longitude)
                distance = math.hypot(point.north - north, point.east - east)
                boat.steer(SPEED, heading=math.atan2(point.east - east, point.north - north))
            yield
    boat.hold()
