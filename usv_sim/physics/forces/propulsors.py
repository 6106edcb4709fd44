"""Propellers, which are given a shaft speed, and thrusters, which are given a thrust."""

import math

from usv_sim.physics.compiler import kernel
from usv_sim.physics.forces.hull import Flow
from usv_sim.physics.frames import NO_WRENCH, clamp, dot, plus6, times, vector, velocity_at, wrench_at
from usv_sim.physics.layout import CONSTANT_WAKE, MMG_WAKE, THRUST_TABLE, Record, Vector3, Vector6


@kernel
def wetted_share(position: Vector3, size: float, depth: float, down: Vector3) -> float:
    return clamp(0.5 + (depth + dot(down, position)) / size, 0.0, 1.0)


@kernel
def inflow_share(propulsor: Record, flow: Flow) -> float:
    """1 - w_P: how much of the ship's speed reaches a propeller behind its hull, going ahead."""
    straight = 1.0 - propulsor.wake
    if propulsor.wake_law == CONSTANT_WAKE or flow.steady == 0.0:
        return straight
    drift = flow.drift - propulsor.wake_x * flow.spin * flow.per_speed
    if propulsor.wake_law == MMG_WAKE:
        limit = propulsor.wake_c2_positive if drift > 0.0 else propulsor.wake_c2_negative
        gain = straight * (1.0 - math.exp(-propulsor.wake_c1 * abs(drift))) * (limit - 1.0)
    else:
        gain = propulsor.wake * (1.0 - math.exp(-4.0 * drift * drift))
    return straight + flow.steady * gain


@kernel
def propeller_thrust(propulsor: Record, shaft_speed: float, inflow: float) -> float:
    """Thrust over rho D², in all four quadrants.

    Ordinary running ahead uses K_T(J) itself. The rest is a table for each direction of the shaft, against
    inflow / (|inflow| + |nD|), which unlike J is finite everywhere.
    """
    blade = shaft_speed * propulsor.diameter
    if 0.0 <= inflow <= propulsor.advance_limit * blade:
        return blade * (propulsor.k0 * blade + propulsor.k1 * inflow) + propulsor.k2 * inflow * inflow
    total = abs(blade) + abs(inflow)
    place = clamp(0.5 + 0.5 * inflow / total, 0.0, 1.0 - 1e-12) * (THRUST_TABLE - 1)
    row, i = int(blade < 0.0), int(place)
    low, high = propulsor.thrust_table[row, i], propulsor.thrust_table[row, i + 1]
    return total * total * (low + (place - i) * (high - low))


@kernel
def propulsor_force(
    model: Record, state: Record, velocity: Vector6, flow: Flow, depth: float, down: Vector3
) -> Vector6:
    """The sum over all of them. Leaves each one's flow in the state, for the rudders and the autopilot."""
    wrench = NO_WRENCH
    for i in range(model.propulsor_count):
        propulsor, working = model.propulsors[i], state.propulsors[i]
        forward, starboard = propulsor.yaw_cos, propulsor.yaw_sin
        if propulsor.steering_servo >= 0:
            # As with a rudder, a positive angle is anticlockwise from above, and at the stern turns to starboard.
            angle = state.servos[propulsor.steering_servo]
            forward, starboard = (
                forward * angle.cos + starboard * angle.sin,
                starboard * angle.cos - forward * angle.sin,
            )
        axis = (forward * propulsor.tilt_cos, starboard * propulsor.tilt_cos, -propulsor.tilt_sin)
        position = vector(propulsor.position)
        inflow = dot(velocity_at(position, velocity), axis)
        drive = state.servos[propulsor.servo].acting
        disc = model.density * propulsor.diameter**2
        if propulsor.is_propeller:
            if inflow > 0.0 or propulsor.wake == 1.0:  # going astern, the hull is not upstream
                inflow *= inflow_share(propulsor, flow)
            loading = propeller_thrust(propulsor, drive, inflow)
            thrust = disc * loading
            # A propeller that merely drags astern throws no water at the rudder.
            loading = min(loading, propulsor.k0 * (max(drive, 0.0) * propulsor.diameter) ** 2)
        else:
            thrust, loading = drive, drive / disc
        wet = wetted_share(position, propulsor.diameter, depth, down)
        thrust *= wet * propulsor.efficiency
        working.inflow, working.thrust, working.loading = inflow, thrust, wet * loading
        working.forward, working.starboard = axis[0], axis[1]
        wrench = plus6(wrench, wrench_at(position, times(axis, thrust)))
    return wrench
