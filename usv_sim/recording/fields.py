"""Reading ROS messages, whether they came from rclpy or from a recording."""

import json
import math
from typing import Any

import numpy as np

from usv_sim.config.files import validate
from usv_sim.config.section import S
from usv_sim.errors import CommandError
from usv_sim.physics.layout import Array, Quaternion, Vector3

MAX_JSON = 10_000_000  # characters

# By an actuator's unit: the field of a JointState that holds it, and the factor into that field's unit.
JOINT_FIELDS = {"rad": ("position", 1.0), "rev/s": ("velocity", math.tau), "N": ("effort", 1.0)}


def seconds_of(stamp: Any) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


def xyz(field: Any) -> Vector3:
    return field.x, field.y, field.z


def wxyz(field: Any) -> Quaternion:
    return field.w, field.x, field.y, field.z


def motion_of(odometry: Any) -> Array:
    """Position, quaternion and velocity, in the message's own frames."""
    pose, twist = odometry.pose.pose, odometry.twist.twist
    return np.array([*xyz(pose.position), *wxyz(pose.orientation), *xyz(twist.linear), *xyz(twist.angular)])


def fleet_of(message: Any, size: int) -> tuple[float, Array]:
    """The clock, and each vessel's motion."""
    data = np.array(message.data, float)
    if data.size != 1 + 13 * size or not np.abs(data).max() < 1e9 or data[0] < 0:
        raise CommandError("It is not this scenario's fleet.")
    return data.item(0), data[1:].reshape(size, 13)


def json_of(message: Any) -> dict[str, Any]:
    if len(message.data) > MAX_JSON:
        raise CommandError(f"it is longer than {MAX_JSON:,} characters")
    try:
        data = json.loads(message.data)
    except (ValueError, RecursionError) as error:
        raise CommandError(f"it is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise CommandError("it is not a JSON object")
    return data


def model_of(model: type[S], message: Any) -> S:
    return validate(model, json_of(message), "the message")
