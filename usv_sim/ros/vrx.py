"""The task topics of the Virtual RobotX competition, from a scenario's first station_keeping or wayfinding check."""

import importlib.util
import math
from typing import Any

from geometry_msgs.msg import Pose, PoseArray, PoseStamped
from rclpy.parameter import Parameter
from std_msgs.msg import Float32

from usv_sim.physics.attitude import quaternion_from
from usv_sim.ros import frames
from usv_sim.ros.messages import STREAM, header, set_wxyz, set_xyz, stamp_at
from usv_sim.ros.node import SimNode
from usv_sim.ros.outlets import Outlets
from usv_sim.simulation import Event, Simulation

_TASKS = {"station_keeping": "stationkeeping", "wayfinding": "wayfinding"}
_COLLISION_GAP = 3.0  # s within which another does not count


class Task:
    _collisions: int
    _last_collision: float

    def __init__(self, node: SimNode, sim: Simulation, outlets: Outlets) -> None:
        self._sim = sim
        checks = sim.scenario.checks
        self._number = next((i for i, check in enumerate(checks) if check.kind in _TASKS), None)
        self._check: Any = None if self._number is None else checks[self._number]
        self._name = _TASKS[self._check.kind] if self._check else ""
        topics: dict[str, type] = {"debug/wind/speed": Float32, "debug/wind/direction": Float32}
        if self._name == "stationkeeping":
            topics |= {
                "stationkeeping/goal": PoseStamped,
                "stationkeeping/pose_error": Float32,
                "stationkeeping/mean_pose_error": Float32,
            }
        elif self._name:
            topics |= {"wayfinding/waypoints": PoseArray, "wayfinding/mean_error": Float32}
        if importlib.util.find_spec("ros_gz_interfaces"):
            from ros_gz_interfaces.msg import Float32Array, ParamVec

            topics |= {"task/info": ParamVec} | (
                {"wayfinding/min_errors": Float32Array} if self._name == "wayfinding" else {}
            )
        else:
            node.get_logger().info("ros_gz_interfaces is not installed, so there is no /vrx/task/info.")
        self._kinds = topics
        self._outlets = {
            name: outlets.add(kind, f"/vrx/{name}", STREAM, not kind.__module__.startswith("ros_gz"))
            for name, kind in topics.items()
        }
        self.reset()
        sim.on_event.append(self._on_event)

    def _on_event(self, event: Event) -> None:
        is_ours = event.kind == "contact_begin" and event.vessel == self._sim.scenario.own_vessel
        if is_ours and event.time - self._last_collision > _COLLISION_GAP:
            self._collisions, self._last_collision = self._collisions + 1, event.time

    def reset(self) -> None:
        self._collisions, self._last_collision = 0, -math.inf

    def _send(self, name: str, **fields: Any) -> None:
        if name in self._outlets:
            self._outlets[name].send(self._kinds[name](**fields))

    def _pose(self, place: Any) -> Pose:
        """VRX packs the latitude into x and the longitude into y."""
        world, pose = self._sim.world, Pose()
        degrees = world.geodesy.to_geodetic(*world.position_of(place)) if place.lat is None else (place.lat, place.lon)
        set_xyz(pose.position, (*degrees, 0.0))
        set_wxyz(pose.orientation, frames.attitude(quaternion_from(0.0, 0.0, math.radians(place.heading_deg or 0.0))))
        return pose

    def publish_wind(self) -> None:
        east, north, _ = frames.world_vector((*self._sim.sea.wind(self._sim.time), 0.0))
        self._send("debug/wind/speed", data=math.hypot(east, north))
        self._send("debug/wind/direction", data=math.degrees(math.atan2(north, east)) % 360)

    def publish(self, clock: float) -> None:
        sim, check = self._sim, self._check
        verdict, stamped = sim.verdict(final=False), header(stamp_at(clock), "")
        result = None if self._number is None else verdict.results[self._number]
        running = check.after * sim.time_scale if check else 0.0
        state = (
            "finished"
            if verdict.is_over
            else "running"
            if sim.time >= running
            else "ready"
            if sim.time >= running / 2
            else "initial"
        )
        if check and state != "initial":
            if self._name == "stationkeeping":
                self._send("stationkeeping/goal", header=stamped, pose=self._pose(check))
            else:
                self._send("wayfinding/waypoints", header=stamped, poses=[self._pose(point) for point in check.points])
        if result and result.value is not None:
            self._send("stationkeeping/pose_error", data=result.parts[0])
            self._send("stationkeeping/mean_pose_error", data=result.value)
            self._send("wayfinding/mean_error", data=result.value)
            self._send("wayfinding/min_errors", data=list(result.parts))
        end = sim.duration or 1e9
        info = {
            "name": self._name,
            "state": state,
            "ready_time": running / 2,
            "running_time": running,
            "elapsed_time": min(max(sim.time - running, 0.0), end - running),
            "remaining_time": max(end - max(sim.time, running), 0.0),
            "timed_out": sim.time >= end,
            "num_collisions": self._collisions,
            "score": (result and result.value) or 0.0,
        }
        self._send(
            "task/info",
            header=stamped,
            params=[Parameter(key, value=value).to_parameter_msg() for key, value in info.items()],
        )
