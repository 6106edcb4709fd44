"""The marine frames (NED, forward-starboard-down) to and from ROS's (ENU, forward-left-up).

Nothing else converts between them. Each function is its own inverse.
"""

import math
from collections.abc import Sequence

from usv_sim.physics.layout import Array, Quaternion, Vector3

MAP_FRAME = "map"
_ROOT_HALF = math.sqrt(0.5)
NED_AXES = (0.0, _ROOT_HALF, _ROOT_HALF, 0.0)  # as a rotation within ENU


def world_vector(vector: Sequence[float]) -> Vector3:
    return vector[1], vector[0], -vector[2]


def body_vector(vector: Sequence[float]) -> Vector3:
    return vector[0], -vector[1], -vector[2]


def attitude(quaternion: Sequence[float]) -> Quaternion:
    """w, x, y, z. Both the world's axes and the body's are changed."""
    w, x, y, z = quaternion
    return _ROOT_HALF * (w + z), _ROOT_HALF * (x + y), _ROOT_HALF * (x - y), _ROOT_HALF * (w - z)


def motion(values: Sequence[float]) -> tuple[float, ...]:
    """Position, attitude, then linear and angular velocity in body axes."""
    return world_vector(values) + attitude(values[3:7]) + body_vector(values[7:10]) + body_vector(values[10:])


def body_turn(quaternion: Sequence[float]) -> Quaternion:
    """Of one set of body axes within another."""
    return quaternion[0], *body_vector(quaternion[1:])


def world_covariance(matrix: Array) -> list[float]:
    """Row by row."""
    columns = [world_vector(row) for row in matrix.tolist()]
    return [value for row in zip(*columns, strict=True) for value in world_vector(row)]
