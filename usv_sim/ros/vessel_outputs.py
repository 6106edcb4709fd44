"""The topics that tell of one vessel. Messages are kept and refilled, which costs a fifth of making them."""

from collections.abc import Callable
from typing import Any

from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry
from rclpy.qos import QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from usv_sim.recording.fields import JOINT_FIELDS
from usv_sim.ros import frames
from usv_sim.ros.messages import LATCHED, STREAM, set_wxyz, set_xyz
from usv_sim.simulation.authority import Authority

Advertise = Callable[[type, str, QoSProfile], Callable[[Any], None]]


def _odometry(frame: str, child: str) -> Odometry:
    message = Odometry(child_frame_id=child)
    message.header.frame_id = frame
    return message


def _fill(message: Odometry, stamp: Time, position: Any, attitude: Any, linear: Any, angular: Any) -> Odometry:
    message.header.stamp = stamp
    pose, twist = message.pose.pose, message.twist.twist
    set_xyz(pose.position, position)
    set_wxyz(pose.orientation, attitude)
    set_xyz(twist.linear, linear)
    set_xyz(twist.angular, angular)
    return message


class VesselOutputs:
    def __init__(self, authority: Authority, advertise: Advertise) -> None:
        self._authority, self.boat = authority, authority.boat
        name = self.boat.name
        self._send_odom = advertise(Odometry, f"{name}/odom", STREAM)
        self._send_odom_ned = advertise(Odometry, f"{name}/odom_ned", STREAM)
        self._send_joints = advertise(JointState, f"{name}/joint_states", STREAM)
        self._send_orders = advertise(JointState, f"{name}/joint_orders", LATCHED)
        self._send_source = advertise(String, f"{name}/control/source", LATCHED)
        self._send_mode = advertise(String, f"{name}/control/mode", LATCHED)
        self._odom = _odometry(frames.MAP_FRAME, f"{name}/base_link")
        self._odom_ned = _odometry(f"{frames.MAP_FRAME}_ned", f"{name}/base_link_ned")
        zeros = [0.0] * len(self.boat.servos)
        self._joints = JointState(name=list(self.boat.servos), position=zeros, velocity=zeros, effort=zeros)
        fields = (JOINT_FIELDS[servo.unit] for servo in self.boat.servos.values())
        self._joint_slots = [(getattr(self._joints, field), factor) for field, factor in fields]
        self._orders: dict[str, float] | None = None
        self._control: tuple[str, str] | None = None

    def _joint_message(self, stamp: Time, values: dict[str, float]) -> JointState:
        self._joints.header.stamp = stamp
        for i, ((field, factor), value) in enumerate(zip(self._joint_slots, values.values(), strict=True)):
            field[i] = value * factor
        return self._joints

    def publish_state(self, stamp: Time) -> None:
        state = self.boat.state
        position, attitude, velocity = state.position.tolist(), state.quaternion.tolist(), state.velocity.tolist()
        linear, angular = velocity[:3], velocity[3:]
        self._send_odom_ned(_fill(self._odom_ned, stamp, position, attitude, linear, angular))
        position, attitude = frames.world_vector(position), frames.attitude(attitude)
        self._send_odom(
            _fill(self._odom, stamp, position, attitude, frames.body_vector(linear), frames.body_vector(angular))
        )
        self._send_joints(self._joint_message(stamp, self.boat.actuators))
        self.publish_control(stamp)

    def publish_control(self, stamp: Time) -> None:
        """Whatever has changed."""
        control = self._authority.source, self._authority.operator_mode or self.boat.mode
        if control != self._control:
            self._control = control
            self._send_source(String(data=control[0]))
            self._send_mode(String(data=control[1]))
        orders = self.boat.orders
        if orders != self._orders:
            self._orders = orders
            self._send_orders(self._joint_message(stamp, orders))
