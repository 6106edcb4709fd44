"""Filling and reading message fields, and the QoS of our topics."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import String

from usv_sim.config.files import validate
from usv_sim.config.section import S
from usv_sim.errors import CommandError
from usv_sim.physics.layout import Array, Quaternion, Vector3

# Reliable publishers and best-effort subscriptions connect with either kind of peer.
STREAM = QoSProfile(depth=100)
COMMANDS = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
EVENTS = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)
MAX_JSON = 10_000_000  # characters

# By an actuator's unit: the field of a JointState that holds it, and the factor into that field's unit.
JOINT_FIELDS = {"rad": ("position", 1.0), "rev/s": ("velocity", math.tau), "N": ("effort", 1.0)}
# Joy messages whose frame_id starts so are in the standard game-controller layout, whatever the profile is.
OWN_JOY_FRAME = "usv_sim/"


def stamp_at(seconds: float) -> Time:
    sec, nanosec = divmod(round(seconds * 1e9), 1_000_000_000)
    return Time(sec=sec, nanosec=nanosec)


def seconds_of(stamp: Time) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


def xyz(field: Any) -> Vector3:
    return field.x, field.y, field.z


def wxyz(field: Any) -> Quaternion:
    return field.w, field.x, field.y, field.z


def set_xyz(field: Any, values: Sequence[float]) -> None:
    field.x, field.y, field.z = values


def set_wxyz(field: Any, values: Sequence[float]) -> None:
    field.w, field.x, field.y, field.z = values


def motion_of(odometry: Any) -> Array:
    """Position, quaternion and velocity, in the message's own frames."""
    pose, twist = odometry.pose.pose, odometry.twist.twist
    return np.array([*xyz(pose.position), *wxyz(pose.orientation), *xyz(twist.linear), *xyz(twist.angular)])


def json_of(message: String) -> dict[str, Any]:
    if len(message.data) > MAX_JSON:
        raise CommandError(f"it is longer than {MAX_JSON:,} characters")
    try:
        data = json.loads(message.data)
    except (ValueError, RecursionError) as error:
        raise CommandError(f"it is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise CommandError("it is not a JSON object")
    return data


def model_of(model: type[S], message: String) -> S:
    return validate(model, json_of(message), "the message")
