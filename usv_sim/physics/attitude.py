"""Roll, pitch and heading (z-y-x Euler angles) to and from the quaternion that the state holds."""

import math
from collections.abc import Callable, Sequence
from math import cos, sin
from typing import Any

import numpy as np

from usv_sim.physics.frames import rotation
from usv_sim.physics.layout import Array, Quaternion, Vector3


def quaternion_from(roll: float, pitch: float, heading: float) -> Quaternion:
    cr, sr = cos(roll / 2), sin(roll / 2)
    cp, sp = cos(pitch / 2), sin(pitch / 2)
    ch, sh = cos(heading / 2), sin(heading / 2)
    return (
        cr * cp * ch + sr * sp * sh,
        sr * cp * ch - cr * sp * sh,
        cr * sp * ch + sr * cp * sh,
        cr * cp * sh - sr * sp * ch,
    )


def angles_from(q: Sequence[float] | Array, atan2: Callable[[Any, Any], Any] = math.atan2) -> Vector3:
    """Roll and heading are within ±pi. With numpy's `atan2`, it takes four arrays."""
    w, x, y, z = q
    north, east = 1 - 2 * (y * y + z * z), 2 * (x * y + w * z)
    return (
        atan2(2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
        atan2(2 * (w * y - x * z), (north * north + east * east) ** 0.5),
        atan2(east, north),
    )


def product(a: Sequence[float], b: Sequence[float]) -> Quaternion:
    """The rotation `b`, within the axes that `a` turns to."""
    return (
        a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
        a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
        a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
        a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
    )


def rotation_matrix(q: Quaternion | Array) -> Array:
    """Turns body axes into world axes."""
    return np.array(rotation.py_func(q))  # type: ignore[attr-defined]


def down_in_body(roll: float, pitch: float) -> Vector3:
    return -sin(pitch), sin(roll) * cos(pitch), cos(roll) * cos(pitch)
