"""The topics that tell the truth of one vessel, and who commands it."""

from functools import partial

from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from usv_sim.recording.fields import JOINT_FIELDS
from usv_sim.ros import frames
from usv_sim.ros.messages import LATCHED, STREAM, header, set_wxyz, set_xyz
from usv_sim.ros.naming import Names
from usv_sim.ros.outlets import Outlets
from usv_sim.ros.stencil import Stencil
from usv_sim.simulation.authority import Authority


def _odometry(frame: str, child: str, stamp: Time, motion: list[float]) -> Odometry:
    message = Odometry(header=header(stamp, frame), child_frame_id=child)
    pose, twist = message.pose.pose, message.twist.twist
    set_xyz(pose.position, motion[:3])
    set_wxyz(pose.orientation, motion[3:7])
    set_xyz(twist.linear, motion[7:10])
    set_xyz(twist.angular, motion[10:])
    return message


class VesselOutputs:
    def __init__(self, authority: Authority, names: Names, outlets: Outlets) -> None:
        self._authority, self.boat = authority, authority.boat
        name = self.boat.name
        self._odom = outlets.add(Odometry, f"{name}/odom", STREAM)
        self._odom_ned = outlets.add(Odometry, f"{name}/odom_ned", STREAM)
        self._joints = outlets.add(JointState, f"{name}/joint_states", STREAM)
        self._send_orders = outlets.add(JointState, f"{name}/joint_orders", LATCHED).send
        self._send_source = outlets.add(String, f"{name}/control/source", LATCHED).send
        self._send_mode = outlets.add(String, f"{name}/control/mode", LATCHED).send
        self._enu = Stencil(partial(_odometry, frames.MAP_FRAME, names.base), 13)
        self._ned = Stencil(partial(_odometry, f"{frames.MAP_FRAME}_ned", f"{names.base}_ned"), 13)
        self._fields = [JOINT_FIELDS[servo.unit] for servo in self.boat.servos.values()]
        self._joint_stencil = Stencil(self._joint_state, len(self._fields))
        self._orders: dict[str, float] | None = None
        self._control: tuple[str, str] | None = None

    def _joint_state(self, stamp: Time, values: list[float]) -> JointState:
        zeros = [0.0] * len(values)
        message = JointState(
            header=header(stamp, ""), name=list(self.boat.servos), position=zeros, velocity=zeros, effort=zeros
        )
        for i, (field, _) in enumerate(self._fields):
            getattr(message, field)[i] = values[i]
        return message

    def _joint_message(self, clock: float, values: dict[str, float]) -> bytes:
        pairs = zip(self._fields, values.values(), strict=True)
        return self._joint_stencil.fill(clock, [value * factor for (_, factor), value in pairs])

    def publish_state(self, clock: float) -> None:
        if self._odom.is_wanted or self._odom_ned.is_wanted:
            motion = self.boat.state.motion.tolist()
            if self._odom_ned.is_wanted:
                self._odom_ned.send(self._ned.fill(clock, motion))
            if self._odom.is_wanted:
                self._odom.send(self._enu.fill(clock, frames.motion(motion)))
        if self._joints.is_wanted:
            self._joints.send(self._joint_message(clock, self.boat.actuators))
        self.publish_control(clock)

    def publish_control(self, clock: float) -> None:
        """Whatever has changed."""
        control = self._authority.source, self._authority.operator_mode or self.boat.mode
        if control != self._control:
            self._control = control
            self._send_source(String(data=control[0]))
            self._send_mode(String(data=control[1]))
        orders = self.boat.orders
        if orders != self._orders:
            self._orders = orders
            self._send_orders(self._joint_message(clock, orders))
