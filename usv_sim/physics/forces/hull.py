"""The hull's resistance to moving through the water. All velocities here are relative to the water."""

import math
from typing import NamedTuple

from usv_sim.physics.compiler import kernel
from usv_sim.physics.frames import NO_WRENCH, plus6, smoothstep, times6
from usv_sim.physics.layout import HEAVE, PITCH, ROLL, SURGE, SWAY, YAW, Record, Vector2, Vector3, Vector6
from usv_sim.physics.trig import angle_of, arc_ratio

# The MMG polynomials hold in full up to the first drift angle and r' of each pair, and not at all from the second.
DRIFT_RANGE = (math.radians(30), math.radians(45))
TURN_RANGE = (1.2, 2.0)


class Flow(NamedTuple):
    """The horizontal flow amidships, in the MMG method's terms."""

    u: float
    v: float
    spin: float  # yaw rate times length
    speed: float
    per_speed: float
    drift: float  # beta
    steady: float  # 1 where the MMG formulas hold; 0 at large drift, at rest and astern


@kernel
def flow_past(model: Record, velocity: Vector6) -> Flow:
    u = velocity[0] + model.hull.height * velocity[4]
    v = velocity[1] - model.hull.height * velocity[3]
    spin = velocity[YAW] * model.length
    speed = math.sqrt(u * u + v * v)
    per_square = 1.0 / (u * u + v * v + 1e-24)
    per_speed = speed * per_square
    if abs(v) < math.tan(DRIFT_RANGE[0]) * u and spin * spin * per_square < TURN_RANGE[0] ** 2:
        drift, steady = -v * per_speed * arc_ratio(v * v * per_square), 1.0
    else:
        drift = angle_of(u, -v, speed)
        steady = smoothstep((DRIFT_RANGE[1] - abs(drift)) / (DRIFT_RANGE[1] - DRIFT_RANGE[0]))
        steady *= smoothstep((TURN_RANGE[1] - abs(spin) * per_speed) / (TURN_RANGE[1] - TURN_RANGE[0]))
    return Flow(u, v, spin, speed, per_speed, drift, steady)


@kernel
def _polynomial(c: Record, flow: Flow) -> Vector3:
    """Yasukawa & Yoshimura (2015), as X', Y' and N' times the speed squared."""
    v, r = flow.v, flow.spin
    vv, rr = v * v, r * r
    x = -c.r0 * flow.speed**2 + c.x_vv * vv + c.x_vr * v * r + c.x_rr * rr + c.x_vvvv * (vv * flow.per_speed) ** 2
    y_cubic = vv * (c.y_vvv * v + c.y_vvr * r) + rr * (c.y_vrr * v + c.y_rrr * r)
    n_cubic = vv * (c.n_vvv * v + c.n_vvr * r) + rr * (c.n_vrr * v + c.n_rrr * r)
    return (
        x,
        flow.speed * (c.y_v * v + c.y_r * r) + y_cubic * flow.per_speed,
        flow.speed * (c.n_v * v + c.n_r * r) + n_cubic * flow.per_speed,
    )


@kernel
def _slow_lift(c: Record, flow: Flow) -> Vector3:
    """The terms of Yoshimura's low-speed model that are not cross-flow drag; scaled as `_polynomial`."""
    u, v, r = flow.u, flow.v, flow.spin
    resistance = c.r0 + (c.astern_r0 - c.r0) * abs(flow.drift) / math.pi
    return (
        -resistance * u * flow.speed + c.x_vr * v * r,
        c.slow_y_v * v * abs(u) + c.slow_y_r * r * u,
        c.slow_n_v * v * u + c.slow_n_r * r * abs(u),
    )


@kernel
def crossflow_integrals(v: float, spin: float) -> Vector2:
    """The integrals of s|s| and x s|s| over x from -1/2 to 1/2, where s = v + spin x, in closed form."""
    end = 0.5 * spin
    if abs(v) >= abs(end):
        return math.copysign(v * v + end * end / 3.0, v), abs(v) * end / 3.0
    ratio = (v / end) ** 2
    return v * abs(end) * (1.0 + ratio / 3.0), end * abs(end) * (0.125 + 0.25 * ratio - ratio * ratio / 24.0)


@kernel
def manoeuvring_force(model: Record, flow: Flow) -> Vector3:
    """X, Y and N as the MMG method defines them. With the derivatives, N holds the Munk moment."""
    hull = model.hull
    steady = flow.steady if hull.has_mmg else 0.0
    x = y = n = 0.0
    if steady < 1.0:
        side, turning = crossflow_integrals(flow.v, flow.spin)
        x, y, n = _slow_lift(hull.mmg, flow)
        slow = 1.0 - steady
        x, y, n = slow * x, slow * (y - hull.crossflow * side), slow * (n - hull.crossflow * turning)
    if steady > 0.0:
        fast = _polynomial(hull.mmg, flow)
        x, y, n = x + steady * fast[0], y + steady * fast[1], n + steady * fast[2]
    return hull.force_scale * x, hull.force_scale * y, hull.force_scale * model.length * n


@kernel
def _damping(hull: Record, axis: int, speed: float) -> float:
    return -(hull.linear[axis] + hull.quadratic[axis] * abs(speed)) * speed


@kernel
def hull_force(model: Record, velocity: Vector6, flow: Flow, wet: float) -> Vector6:
    """`wet` is the share of the drag that acts, which is less for a hull that is mostly out of the water."""
    hull = model.hull
    u, v, w, p, q, r = velocity
    x, y, n = manoeuvring_force(model, flow)
    x += _damping(hull, SURGE, flow.u)
    y += _damping(hull, SWAY, flow.v)
    z = _damping(hull, HEAVE, w)
    k = _damping(hull, ROLL, p) - hull.height * y
    m = _damping(hull, PITCH, q) + hull.height * x
    n += _damping(hull, YAW, r)
    x, y, z, k, m, n = times6((x, y, z, k, m, n), wet)
    # These offset the Coriolis matrix, which does not know how wet the hull is. That supplies the Munk moment, so it
    # must not come from the derivatives as well.
    m -= hull.stern_lift * u * w
    if hull.has_mmg:
        n += (model.added_mass[SWAY] - model.added_mass[SURGE]) * u * v
    wrench = (x, y, z, k, m, n)

    # Fitted coefficients, used far from where they were measured, can drive a boat. Water only ever takes energy.
    power = x * u + y * v + z * w + k * p + m * q + n * r
    if power > 0.0:
        arm = model.length**2 / 16.0
        direction = (u, v, w, arm * p, arm * q, arm * r)
        size = u * u + v * v + w * w + arm * (p * p + q * q + r * r)
        return plus6(wrench, times6(direction, -power / size)) if size > 0.0 else NO_WRENCH
    return wrench
