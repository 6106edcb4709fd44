"""The marine frames (NED, forward-starboard-down) to and from ROS's (ENU, forward-left-up).

Nothing else converts between them. Each function is its own inverse.
"""

import math
from collections.abc import Sequence

from usv_sim.physics.layout import Quaternion, Vector3

MAP_FRAME = "map"
_ROOT_HALF = math.sqrt(0.5)


def world_vector(vector: Sequence[float]) -> Vector3:
    return vector[1], vector[0], -vector[2]


def body_vector(vector: Sequence[float]) -> Vector3:
    return vector[0], -vector[1], -vector[2]


def attitude(quaternion: Sequence[float]) -> Quaternion:
    """w, x, y, z. Both the world's axes and the body's are changed."""
    w, x, y, z = quaternion
    return _ROOT_HALF * (w + z), _ROOT_HALF * (x + y), _ROOT_HALF * (x - y), _ROOT_HALF * (w - z)
