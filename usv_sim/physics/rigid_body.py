"""The equations of motion of a rigid body with added mass (Fossen's form, about the body origin)."""

from usv_sim.physics.compiler import kernel
from usv_sim.physics.frames import cross, dot, minus, plus, times, vector
from usv_sim.physics.layout import Quaternion, Record, Vector3, Vector6


@kernel
def added_momentum(model: Record, velocity: Vector6) -> Vector6:
    m, v = model.added_mass, velocity
    return m[0] * v[0], m[1] * v[1], m[2] * v[2], m[3] * v[3], m[4] * v[4], m[5] * v[5]


@kernel
def _turning_momentum(linear: Vector3, angular: Vector3, velocity: Vector6) -> Vector6:
    """Kirchhoff's terms: how fast a momentum changes when the axes that it is fixed in move."""
    return cross(velocity[3:], linear) + plus(cross(velocity[3:], angular), cross(velocity[:3], linear))


@kernel
def coriolis(model: Record, velocity: Vector6, through_water: Vector6) -> Vector6:
    """C_RB(v) v + C_A(v_r) v_r, in full."""
    spin, lever = velocity[3:], times(vector(model.center_of_gravity), model.mass)
    inertia = model.inertia
    linear = minus(times(velocity[:3], model.mass), cross(lever, spin))
    own = dot(vector(inertia[0]), spin), dot(vector(inertia[1]), spin), dot(vector(inertia[2]), spin)
    body = _turning_momentum(linear, plus(own, cross(lever, velocity[:3])), velocity)
    carried = added_momentum(model, through_water)
    water = _turning_momentum(carried[:3], carried[3:], through_water)
    return plus(body[:3], water[:3]) + plus(body[3:], water[3:])


@kernel
def _row(model: Record, i: int, f: Vector6) -> float:
    m = model.inverse_mass
    return (m[i, 0] * f[0] + m[i, 1] * f[1] + m[i, 2] * f[2]) + (m[i, 3] * f[3] + m[i, 4] * f[4] + m[i, 5] * f[5])


@kernel
def accelerate(model: Record, f: Vector6) -> Vector6:
    return (
        _row(model, 0, f),
        _row(model, 1, f),
        _row(model, 2, f),
        _row(model, 3, f),
        _row(model, 4, f),
        _row(model, 5, f),
    )


@kernel
def attitude_rate(attitude: Quaternion, spin: Vector3) -> Quaternion:
    w, x, y, z = attitude
    p, q, r = times(spin, 0.5)
    return -x * p - y * q - z * r, w * p + y * r - z * q, w * q + z * p - x * r, w * r + x * q - y * p
