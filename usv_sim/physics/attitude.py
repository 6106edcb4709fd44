"""Roll, pitch and heading (z-y-x Euler angles) to and from the quaternion that the state holds."""

from math import atan2, cos, hypot, sin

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


def angles_from(q: Quaternion) -> Vector3:
    """Roll and heading are within ±pi."""
    w, x, y, z = q
    north, east = 1 - 2 * (y * y + z * z), 2 * (x * y + w * z)
    return (
        atan2(2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
        atan2(2 * (w * y - x * z), hypot(north, east)),
        atan2(east, north),
    )


def rotation_matrix(q: Quaternion | Array) -> Array:
    """Turns body axes into world axes."""
    return np.array(rotation.py_func(q))  # type: ignore[attr-defined]
