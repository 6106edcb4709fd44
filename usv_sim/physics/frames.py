"""Small vectors and rotations, as tuples, which numba keeps in registers."""

import math

from usv_sim.physics.compiler import kernel
from usv_sim.physics.layout import Array, Matrix3, Quaternion, Vector3, Vector6

NO_WRENCH = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@kernel
def vector(a: Array) -> Vector3:
    return a[0], a[1], a[2]


@kernel
def plus(a: Vector3, b: Vector3) -> Vector3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def minus(a: Vector3, b: Vector3) -> Vector3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def times(a: Vector3, factor: float) -> Vector3:
    return a[0] * factor, a[1] * factor, a[2] * factor


@kernel
def dot(a: Vector3, b: Vector3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector3, b: Vector3) -> Vector3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def plus6(a: Vector6, b: Vector6) -> Vector6:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5]


@kernel
def times6(a: Vector6, factor: float) -> Vector6:
    return a[0] * factor, a[1] * factor, a[2] * factor, a[3] * factor, a[4] * factor, a[5] * factor


@kernel
def wrench_at(point: Vector3, force: Vector3) -> Vector6:
    return force + cross(point, force)


@kernel
def velocity_at(point: Vector3, velocity: Vector6) -> Vector3:
    return plus(velocity[:3], cross(velocity[3:], point))


@kernel
def rotation(q: Quaternion) -> Matrix3:
    """The rows of the matrix that turns body axes into world axes. `q` may be a little off unit length."""
    w, x, y, z = q
    s = 4.0 - 2.0 * ((w * w + x * x) + (y * y + z * z))  # 2 / |q|², without waiting for a division
    return (
        (1.0 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)),
        (s * (x * y + w * z), 1.0 - s * (x * x + z * z), s * (y * z - w * x)),
        (s * (x * z - w * y), s * (y * z + w * x), 1.0 - s * (x * x + y * y)),
    )


@kernel
def to_world(turn: Matrix3, a: Vector3) -> Vector3:
    return dot(turn[0], a), dot(turn[1], a), dot(turn[2], a)


@kernel
def to_body(turn: Matrix3, a: Vector3) -> Vector3:
    return plus(plus(times(turn[0], a[0]), times(turn[1], a[1])), times(turn[2], a[2]))


@kernel
def unpack(motion: Array) -> tuple[Vector3, Quaternion, Vector6]:
    """Position, attitude and velocity."""
    m = motion
    return (m[0], m[1], m[2]), (m[3], m[4], m[5], m[6]), (m[7], m[8], m[9], m[10], m[11], m[12])


@kernel
def clamp(value: float, low: float, high: float) -> float:
    value = value if value > low else low
    return value if value < high else high


@kernel
def smoothstep(value: float) -> float:
    """0 up to 0 and 1 from 1, with no kink."""
    t = clamp(value, 0.0, 1.0)
    return t * t * (3.0 - 2.0 * t)


@kernel
def wrap(angle: float) -> float:
    return angle - math.tau * math.floor(angle / math.tau + 0.5)
