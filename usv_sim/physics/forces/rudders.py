"""Rudders, by the MMG standard method, extended to stall and to sternway."""

import math

from usv_sim.physics.compiler import kernel
from usv_sim.physics.forces.hull import Flow
from usv_sim.physics.forces.propulsors import wetted_share
from usv_sim.physics.frames import NO_WRENCH, plus6, smoothstep, vector, wrench_at
from usv_sim.physics.layout import Record, Vector3, Vector6

STALLED_SLOPE = 1.2  # a flat plate's normal force coefficient, per sine of the angle of attack
STALL_WIDTH = 0.2  # in that sine


@kernel
def rudder_inflow(model: Record, state: Record, rudder: Record, flow: Flow, roll_rate: float) -> Vector3:
    """u_R, v_R and U_R."""
    along, square = flow.u, flow.u * flow.u
    if rudder.propulsor >= 0:
        ahead = state.propulsors[rudder.propulsor]
        entering = max(ahead.inflow, 0.0)
        jet = math.sqrt(max(entering * entering + ahead.loading * (8.0 / math.pi), 0.0))
        inside = ahead.inflow + rudder.slipstream * (jet - entering)
        share = rudder.slipstream_share
        pressure = share * inside * abs(inside) + (1.0 - share) * ahead.inflow * abs(ahead.inflow)
        along = rudder.wake_ratio * math.copysign(math.sqrt(abs(pressure)), pressure)
        square = rudder.wake_ratio**2 * abs(pressure)
    # The method's U beta means sideways speed only at small drift.
    sideways = flow.steady * flow.speed * flow.drift - (1.0 - flow.steady) * flow.v
    across = sideways - rudder.inflow_x * flow.spin + (rudder.position[2] - model.hull.height) * roll_rate
    across *= rudder.straightening_positive if across > 0.0 else rudder.straightening_negative
    return along, across, math.sqrt(square + across * across)


@kernel
def rudder_force(model: Record, state: Record, velocity: Vector6, flow: Flow, depth: float, down: Vector3) -> Vector6:
    """The sum over all of them, with what they induce on the hull. Leaves each one's effect for the autopilot."""
    wrench = NO_WRENCH
    for i in range(model.rudder_count):
        rudder = model.rudders[i]
        angle = state.servos[rudder.servo]
        along, across, speed = rudder_inflow(model, state, rudder, flow, velocity[3])
        through = along * angle.sin - across * angle.cos  # speed times the sine of the angle of attack
        slope = rudder.lift_slope
        if abs(through) > rudder.stall_sin * speed:
            stalled = smoothstep((abs(through) / speed - rudder.stall_sin) / STALL_WIDTH)
            slope += stalled * (min(slope, STALLED_SLOPE) - slope)
        position = vector(rudder.position)
        per_speed = 0.5 * model.density * rudder.area * wetted_share(position, rudder.span, depth, down) * speed
        normal = per_speed * slope * through
        side = -normal * angle.cos
        on_blade = wrench_at(position, (-rudder.drag_share * normal * angle.sin, side, 0.0))
        on_hull = wrench_at((rudder.hull_x, 0.0, model.hull.height), (0.0, rudder.hull_share * side, 0.0))
        wrench = plus6(wrench, plus6(on_blade, on_hull))

        arm = position[0] + rudder.hull_share * rudder.hull_x
        state.rudders[i].moment = arm * side
        state.rudders[i].moment_per_angle = -arm * per_speed * rudder.lift_slope * along
    return wrench
