"""The records that kernels read and write.

A vessel is one constant MODEL and one mutable STATE. Both have a fixed size and hold no pointers, so a fleet is two
flat arrays, a kernel call costs the same for any fleet, and a copy of the bytes is a snapshot.
"""

from typing import Any

import numpy as np

from usv_sim.physics.limits import CONSTITUENTS, MAX_LAYERS, MAX_PATCHES

GRAVITY = 9.81
AIR_DENSITY = 1.224
SEA_ROUGHNESS = 2e-4  # m, in the logarithmic profile of the wind

Record = Any  # one element of a structured array; kernels read its fields as attributes
Array = np.ndarray[Any, Any]
Vector2 = tuple[float, float]
Vector3 = tuple[float, float, float]
Vector6 = tuple[float, float, float, float, float, float]  # surge, sway, heave, roll, pitch, yaw
Quaternion = tuple[float, float, float, float]  # w, x, y, z
Matrix3 = tuple[Vector3, Vector3, Vector3]

SURGE, SWAY, HEAVE, ROLL, PITCH, YAW = range(6)
CAUSES = ("gravity", "buoyancy", "waves", "hull", "propeller", "rudder", "wind", "contact", "external")

# Loops of a constant length vectorise with no remainder.
CELLS = 40  # in the starboard half of a hull
WAVES_PER_BLOCK = 64
GUSTS = 32
THRUST_TABLE = 129
MAX_POINTS = 64
MAX_PROPULSORS = 8
MAX_RUDDERS = 4
MAX_SERVOS = 2 * MAX_PROPULSORS + MAX_RUDDERS

CONSTANT_WAKE, MMG_WAKE, EXPONENTIAL_WAKE = range(3)

BOTTOMS = ("sand", "mud", "rock")
ROCK = 2

# Bits of STATE.events.
CONTACT_BEGAN, CONTACT_ENDED, LEFT_MAP, ROUTE_FINISHED, DIVERGED, STRUCK = (1 << bit for bit in range(6))
HARDER = 0.005  # m/s by which a blow must outdo those of the same contact to be reported


def record(floats: str = "", integers: str = "", /, **others: Any) -> np.dtype[Any]:
    """A structured dtype: float64 and int64 fields by name, then others as name=dtype or name=(dtype, shape)."""
    fields = [(name, "f8") for name in floats.split()] + [(name, "i8") for name in integers.split()]
    return np.dtype(fields + list(others.items()), align=True)


def blank(dtype: np.dtype[Any], count: int = 1) -> Array:
    return np.zeros(count, dtype)


def fill(record: Record, **values: object) -> None:
    for name, value in values.items():
        record[name] = value


# Boxes that fill the hull: centre, squared half sizes and volume.
HULL_CELLS = record(**dict.fromkeys(("x", "y", "z", "xx", "yy", "zz", "volume"), ("f4", CELLS)))

# Non-dimensional, in the notation of the MMG standard method.
MMG = record(
    "r0 x_vv x_vr x_rr x_vvvv y_v y_r y_vvv y_vvr y_vrr y_rrr n_v n_r n_vvv n_vvr n_vrr n_rrr"
    " astern_r0 slow_y_v slow_y_r slow_n_v slow_n_r"
)

HULL = record(
    "force_scale"  # rho L d / 2
    " crossflow"  # drag coefficient
    " height"  # z of the horizontal forces
    " stern_lift",  # pitch moment per u w
    "has_mmg",
    mmg=MMG,
    linear=("f8", 6),
    quadratic=("f8", 6),
)

WINDAGE = record("front_area side_area center_x center_height transverse bow stern cross_force heel exposure")

# Whatever follows an order: a shaft, a thrust or an angle.
SERVO = record("low high rate response", "is_angle")  # response is 1 / lag

PROPULSOR = record(
    "diameter efficiency"  # efficiency is 1 - thrust deduction
    " yaw_cos yaw_sin tilt_cos tilt_sin"
    " wake wake_x wake_c1 wake_c2_positive wake_c2_negative"
    " k0 k1 k2 advance_limit",  # K_T(J), and the J up to which it holds
    "servo steering_servo is_propeller wake_law",  # steering_servo is -1 on a fixed one
    position=("f8", 3),
    thrust_table=("f4", (2, THRUST_TABLE)),  # see forces.propulsors.propeller_thrust
)

RUDDER = record(
    "area span lift_slope stall_sin drag_share hull_share hull_x"  # 1 - t_R, a_H and x_H
    " wake_ratio slipstream slipstream_share inflow_x straightening_positive straightening_negative",
    "servo propulsor",  # propulsor is -1 with none ahead
    position=("f8", 3),
)

CONTACT_SHAPE = record(
    "stiffness stick_time soft_speed"  # see contact.ground_force
    " release_time"  # a contact ends after this long without a touch
    " radius rate",
    "count",
    half_size=("f8", 3),  # x and y of the bounding box, and its lowest z
    top="f8",  # its highest z
    points=("f8", (MAX_POINTS, 3)),
)

MODEL = record(
    "density length mass"
    " wetting"  # times the displaced volume, the share of the hull's drag that acts, up to 1
    " rate rate_per_speed"  # a bound on the fastest mode, 1/s
    " waterplane_x waterplane_half_length waterplane_half_beam mean_draft",  # the rectangle that feels the waves
    "servo_count propulsor_count rudder_count",
    center_of_gravity=("f8", 3),
    inertia=("f8", (3, 3)),  # about the origin
    added_mass=("f8", 6),
    inverse_mass=("f8", (6, 6)),
    cells=HULL_CELLS,
    hull=HULL,
    windage=WINDAGE,
    servos=(SERVO, MAX_SERVOS),
    propulsors=(PROPULSOR, MAX_PROPULSORS),
    rudders=(RUDDER, MAX_RUDDERS),
    shape=CONTACT_SHAPE,
)

# `acting` is the value halfway through the step, which the forces use; cos and sin are of that.
# One that has failed goes to `forced`, whatever its order.
SERVO_STATE = record("order value acting cos sin forced", "has_failed")
PROPULSOR_STATE = record("inflow thrust loading forward starboard")  # the last two are its direction
RUDDER_STATE = record("moment moment_per_angle")

# A hull point near the ground: the ground's plane there, where friction holds it, and its way to the surface.
TOUCH = record("offset friction stiffness", normal=("f8", 3), anchor=("f8", 3), escape=("f8", 2))

GROUND = record(
    "ceiling ceiling_north ceiling_east"  # the highest ground within reach of this place
    " clear_time closing_speed",
    "aground off_map near_count bottom touched_bottom",  # around the vessel, and at the deepest touch
    point=("f8", 3),  # of the deepest touch
    normal=("f8", 3),
    hardest=("f8", len(BOTTOMS)),  # closing speeds on each in this contact, plus 1; 0 on one that it has not touched
    near=("i4", MAX_POINTS),
    touches=(TOUCH, MAX_POINTS),
)

STATE = record(
    "",
    "kind events reports_blows is_pushed push_is_in_world",  # kind is the row of its MODEL, which those like it share
    motion=("f8", 13),  # position, quaternion, then body velocity over the ground
    push=("f8", (2, 3)),  # an outside force and torque
    servos=(SERVO_STATE, MAX_SERVOS),
    propulsors=(PROPULSOR_STATE, MAX_PROPULSORS),
    rudders=(RUDDER_STATE, MAX_RUDDERS),
    ground=GROUND,
    phases=("f4", WAVES_PER_BLOCK),  # working space for the sea
)

# Pairs of float32 in an array of fields, by frame, row and column. With no frames there is no grid.
GRID = record(
    "first_frame frames_per_unit",
    "offset frames rows columns",
    row=("f8", 6),  # the index, as a sum of 1, north, east, north², east² and north east
    column=("f8", 6),
)

# Phases are in turns and float64, so that they stay exact far from the origin and late in a run.
WAVE_BLOCK = record(
    "weight_before weight_after sea_height peak_k",  # the last two are of the whole sea that it is a part of
    shelter=GRID,
    **dict.fromkeys(("turns_north", "turns_east", "frequency", "phase"), ("f8", WAVES_PER_BLOCK)),
    **dict.fromkeys(("amplitude", "k_north", "k_east", "k", "omega", "g_over_omega"), ("f4", WAVES_PER_BLOCK)),
)

WEATHER = record(
    "weight_before weight_after",
    "gusty",
    wind=("f8", 2),  # the velocity of the air, north and east
    current=("f8", 2),
    gust_frequency=("f8", GUSTS),
    gust_phase=("f8", GUSTS),
    gust_along=("f4", GUSTS),  # amplitudes, as fractions of the mean wind
    gust_across=("f4", GUSTS),
)

# Levels at even intervals in the array of fields, or else a mean and constituents.
TIDE = record(
    "mean start interval",
    "offset rows is_harmonic",
    frequency=("f8", CONSTITUENTS),
    phase=("f8", CONSTITUENTS),
    amplitude=("f4", CONSTITUENTS),
)

# Row 0, column 0 of the heights is at (north, east); rows run north and columns east.
TERRAIN = record(
    "north east spacing",
    "endless bottom patch_count",
    patches=(record("north east radius", "bottom"), MAX_PATCHES),
)

SCENE = record(
    "step blend_start blend_time shore_depth",  # the flow dies away in water shallower than this
    "steps layer_count has_flow",
    drift=("f8", 2),  # how far the current had carried the sea at blend_start
    layers=(WEATHER, MAX_LAYERS),
    tide=TIDE,
    terrain=TERRAIN,
    **dict.fromkeys(("offshore_flow", "flood", "ebb", "current_forecast", "wind_forecast"), GRID),
)
