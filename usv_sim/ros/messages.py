"""Filling messages, and the QoS of our topics."""

from collections.abc import Sequence
from typing import Any

from builtin_interfaces.msg import Time
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Joy
from std_msgs.msg import Header

from usv_sim.teleop.gamepad import Reading

# Reliable publishers and best-effort subscriptions connect with either kind of peer.
STREAM = QoSProfile(depth=100)
COMMANDS = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
EVENTS = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Joy messages whose frame_id starts so are in the standard game-controller layout, whatever the profile is.
OWN_JOY_FRAME = "usv_sim/"


def split_seconds(seconds: float) -> tuple[int, int]:
    return divmod(round(seconds * 1e9), 1_000_000_000)


def stamp_at(seconds: float) -> Time:
    sec, nanosec = split_seconds(seconds)
    return Time(sec=sec, nanosec=nanosec)


def header(stamp: Time, frame: str) -> Header:
    return Header(stamp=stamp, frame_id=frame)


def set_xyz(field: Any, values: Sequence[float]) -> None:
    field.x, field.y, field.z = values


def set_wxyz(field: Any, values: Sequence[float]) -> None:
    field.w, field.x, field.y, field.z = values


def joy_message(device: str, reading: Reading) -> Joy:
    message = Joy(axes=reading.axes, buttons=reading.buttons)
    message.header.frame_id = OWN_JOY_FRAME + device
    return message
