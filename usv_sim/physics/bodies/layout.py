"""The records of collisions. The first bodies are the vessels, in the fleet's order; the rest are obstacles."""

from usv_sim.physics.layout import record

MAX_CORNERS = 16
MAX_CONTACTS = 2 * MAX_CORNERS + 1

CHANNELS = ("static", "dynamic", "vessel")
RESPONSES = ("ignore", "overlap", "block")  # two bodies get the weaker of their responses to each other
IGNORE, OVERLAP, BLOCK = range(3)
MOTIONS = ("removed", "vessel", "fixed", "moored", "drifting")
REMOVED, VESSEL, FIXED, MOORED, DRIFTING = range(5)
BEGAN, ENDED, HIT_HARDER = 1, 2, 3

# What is read of every body or pair is in the middle, together, so that a crowd costs few cache misses.
BODY = record(
    "top bottom"  # z: from the datum if it is fixed, from the water if it floats, and from a vessel's origin
    " radius"  # by which the outline is rounded
    " home_north home_east scope inverse_mass drag_rate leeway restitution friction release_time cos sin"
    " north east speed_north speed_east stamp"  # an obstacle goes on at that speed from the time `stamp`
    " reach skin"  # its bounding circle, and how far beyond that neighbours are listed
    " listed_north listed_east",
    "motion"
    " next_in_bucket"  # of the roamers' hash table, or -1
    " seen searched"  # the last query that met it, and its own last
    " kept"  # one more than the first of a chain of the touching pairs that the last listing kept
    " channel corner_count is_round is_awake touching",  # is_round: narrower towards top and bottom
    responses=("i8", 3),
    corners=("f8", (MAX_CORNERS, 2)),  # clockwise seen from above
)

# Two bodies that are near each other. The normal points from the second to the first.
PAIR = record(
    "clear_time closing_speed",
    "first second response is_touching event next_kept"
    " quick",  # not of this pair: this column lists the pairs that are looked at every step
    point=("f8", 3),
    normal=("f8", 2),
)

# For a unit impulse along the normal, and one across it: the loads on the two bodies, and their change of velocity.
CONTACT = record(
    "gap target pressed rubbed", point=("f8", 2), normal=("f8", 2), wrench=("f8", (2, 12)), change=("f8", (2, 12))
)

# `index` holds, end to end: where each cell's list starts, those lists, the bodies that roam, the first body in each of
# their buckets, and the bodies that are awake.
ARENA = record(
    "south west cell",
    "rows columns roamers roamer_count buckets awake awake_count pair_count is_stale is_full query"
    " listed_at has_woken"  # the query at the last whole listing, and whether a body has woken since any
    " quick_count is_stirred"  # after a hard blow or a whole listing, other pairs may be quick
    " float_interval drift_interval drifter_count",
    outlines=("f8", (2, MAX_CORNERS, 4)),  # working space: two bodies' corners and edge normals, in world axes
    velocities=("f8", 12),
    contacts=(CONTACT, MAX_CONTACTS),
)
