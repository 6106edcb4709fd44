"""The records of a vessel's controller: a constant PILOT and a mutable INTENT."""

from usv_sim.physics.layout import MAX_PROPULSORS, MAX_SERVOS, record

TABLE_ROWS = 64

# INTENT.mode. In MANUAL the orders stay as they were given; in the others the autopilot gives them.
MANUAL, TURN_RATE, HEADING, HOLD, ROUTE = range(5)

# A servo's order is its table at throttle_share * throttle + rudder_share * rudder.
LEVER = record("throttle_share rudder_share", "rows", levers=("f8", TABLE_ROWS), orders=("f8", TABLE_ROWS))

# A propulsor as the autopilot sees it. A propeller's bollard thrust is `ahead` or `astern` times n |n|.
DRIVE = record(
    "ahead astern",
    "steers",
    allocation=("f8", (2, 3)),  # its force along and across its mount, per unit of X, Y and N
)

PILOT = record(
    "speed_gain heading_gain turn_rate_gain max_turn_rate lookahead top_speed"
    " weak_rudder"  # the moment per radian below which a rudder is not worth turning
    " kick_thrust",  # for turning at rest; 0 where the propulsors can turn the boat by themselves
    "interval can_sway",  # interval is in steps
    masses=("f8", 3),  # surge, sway and yaw
    levers=(LEVER, MAX_SERVOS),
    drives=(DRIVE, MAX_PROPULSORS),
)

INTENT = record(
    "throttle rudder"
    " forward sideways heading turn_rate"
    " north east"  # the place to hold, or where the present leg began
    " route_speed crab final_heading",  # the last is NaN where any will do
    "mode route_start route_end waypoint loops arriving"  # indices are into the fleet's waypoints
    " due waited"  # steps until the autopilot's next turn, and since its last
    " kick",  # see autopilot._back_and_fill
    last_velocity=("f8", 3),
    disturbance=("f8", 3),  # X, Y and N from everything but the actuators
)
