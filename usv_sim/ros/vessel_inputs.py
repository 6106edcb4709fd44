"""The topics that command one vessel."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from geometry_msgs.msg import Pose, PoseStamped, PoseWithCovarianceStamped, Twist, TwistStamped, WrenchStamped
from nav_msgs.msg import Path
from rclpy.qos import QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Header, String

from usv_sim.config.commands import OperatorCommand
from usv_sim.errors import CommandError
from usv_sim.physics.attitude import angles_from
from usv_sim.recording.fields import JOINT_FIELDS, model_of, wxyz, xyz
from usv_sim.ros import frames
from usv_sim.ros.messages import COMMANDS, STREAM
from usv_sim.simulation.authority import Authority

Listen = Callable[[type, str, Callable[[Any], None], QoSProfile], Any]
MAX_PATH = 100_000
_WORLD_FRAMES = ("map", "world")


def _place_of(header: Header, pose: Pose, with_heading: bool = True) -> tuple[float, float, float]:
    """North, east and heading."""
    if header.frame_id.removesuffix("_ned") not in ("", frames.MAP_FRAME, "world"):
        raise CommandError(f"frame_id is '{header.frame_id}'; use map or map_ned.")
    position, quaternion = xyz(pose.position), wxyz(pose.orientation)
    if with_heading and not abs(math.hypot(*quaternion) - 1) < 0.01:
        raise CommandError("The orientation is not a unit quaternion.")
    if not header.frame_id.endswith("_ned"):
        position, quaternion = frames.world_vector(position), frames.attitude(quaternion)
    return position[0], position[1], angles_from(quaternion)[2] if with_heading else 0.0


class VesselInputs:
    def __init__(self, authority: Authority, listen: Listen, warn: Callable[[str, str], None], is_vrx: bool) -> None:
        self._authority, self._boat, self._warn = authority, authority.boat, warn
        topics: list[tuple[type, str, Callable[[Any], None]]] = [
            (Float64, "cmd/throttle", lambda message: authority.helm(throttle=message.data)),
            (Float64, "cmd/rudder", lambda message: authority.helm(rudder=message.data)),
            (JointState, "cmd/actuators", self._on_actuators),
            (WrenchStamped, "cmd/wrench", self._on_wrench),
            (Twist, "cmd_vel", self._on_twist),
            (TwistStamped, "cmd_vel_stamped", lambda message: self._on_twist(message.twist)),
            (PoseStamped, "cmd/goal", lambda message: self._follow(message.header, [message.pose])),
            (Path, "cmd/path", lambda message: self._follow(message.header, [point.pose for point in message.poses])),
        ]
        for name, propulsor in self._boat.design.spec.propulsors.items():
            topics.append((Float64, f"thrusters/{name}/thrust", partial(self._on_thrust, name)))
            if propulsor.steering:
                topics.append((Float64, f"thrusters/{name}/pos", partial(self._on_angle, f"{name}_angle")))
        self.commands = [f"/{self._boat.name}/{topic}" for _, topic, _ in topics]
        for (kind, _, handle), topic in zip(topics, self.commands, strict=True):
            # What is sent only once must not be lost. A VRX controller need not repeat anything.
            listen(kind, topic, handle, STREAM if is_vrx or kind in (PoseStamped, Path) else COMMANDS)
        listen(PoseWithCovarianceStamped, f"/{self._boat.name}/set_pose", self._on_pose, STREAM)
        listen(String, f"/{self._boat.name}/teleop/command", self._on_operator, STREAM)

    def _actuate(self, orders: dict[str, float]) -> None:
        """A controller that asks for too much gets all there is, as it would on a real boat, and is told."""
        for name, order in orders.items():
            servo = self._boat.servos.get(name)
            if servo and math.isfinite(order) and not servo.low <= order <= servo.high:
                orders[name] = min(max(order, servo.low), servo.high)
                problem = f"{order:g} {servo.unit} is out of range, and was limited to {orders[name]:g}."
                self._warn(f"{self._boat.name}: {name}", problem)
        self._authority.actuate(**orders)

    def _on_thrust(self, name: str, message: Float64) -> None:
        self._actuate({name: self._boat.design.order_for_thrust(name, message.data)})

    def _on_angle(self, name: str, message: Float64) -> None:
        self._actuate({name: message.data})

    def _on_actuators(self, message: JointState) -> None:
        orders = {}
        for i, name in enumerate(message.name):
            servo = self._boat.servos.get(name)
            field, factor = JOINT_FIELDS[servo.unit] if servo else ("position", 1.0)
            values = getattr(message, field)
            if servo and i >= len(values):
                raise CommandError(f"'{name}' is ordered through {field}[{i}], which is missing.")
            orders[name] = values[i] / factor if servo else 0.0  # `actuate` names the unknown one
        self._actuate(orders)

    def _on_twist(self, message: Twist) -> None:
        speed, sideways, _ = frames.body_vector(xyz(message.linear))
        self._authority.steer(speed, sideways, frames.body_vector(xyz(message.angular))[2])

    def _on_wrench(self, message: WrenchStamped) -> None:
        frame = message.header.frame_id.rsplit("/", 1)[-1]
        name = frame.removesuffix("_ned")
        if name not in ("", "base_link", *_WORLD_FRAMES):
            raise CommandError(f"frame_id is '{message.header.frame_id}'; use base_link or map, with or without _ned.")
        in_world = name in _WORLD_FRAMES
        convert: Any = tuple if frame != name else frames.world_vector if in_world else frames.body_vector
        force, torque = convert(xyz(message.wrench.force)), convert(xyz(message.wrench.torque))
        self._authority.push(force, torque, "world" if in_world else "body")

    def _on_pose(self, message: PoseWithCovarianceStamped) -> None:
        self._boat.place(*_place_of(message.header, message.pose.pose))

    def _follow(self, header: Header, poses: list[Pose]) -> None:
        if len(poses) > MAX_PATH:
            raise CommandError(f"A path has up to {MAX_PATH:,} poses.")
        if not poses:
            return self._authority.hold()
        # A planner gives a pose every few centimetres, and the autopilot needs legs that it can turn onto.
        points, gap = [_place_of(header, poses[0], False)[:2]], self._boat.design.spec.length
        for pose in poses[1:-1]:
            if not math.dist(place := _place_of(header, pose, False)[:2], points[-1]) < gap:
                points.append(place)
        north, east, heading = _place_of(header, poses[-1])
        is_at_start = math.dist(points[0], self._boat.state.position[:2]) < gap
        self._authority.follow([*points[is_at_start or len(poses) == 1 :], (north, east)], heading)

    def _on_operator(self, message: String) -> None:
        self._authority.operate(model_of(OperatorCommand, message), time.monotonic())
