"""Obstacles and traffic as RViz markers."""

import math

from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from usv_sim.config.vessel import VesselFile
from usv_sim.physics.attitude import quaternion_from
from usv_sim.physics.layout import Vector3
from usv_sim.ros import frames
from usv_sim.ros.messages import set_wxyz, set_xyz
from usv_sim.world.obstacles import Placed

_TYPES = {"box": Marker.CUBE, "sphere": Marker.SPHERE, "capsule": Marker.CYLINDER}


def marker_of(name: str, item: Placed, position: Vector3) -> Marker:
    """Its namespace is the obstacle's name."""
    spec, marker = item.spec, Marker(ns=name, type=_TYPES[item.spec.shape])
    marker.header.frame_id = frames.MAP_FRAME
    lies = spec.shape == "capsule" and spec.lying  # a marker's cylinder stands on its z axis
    set_xyz(marker.pose.position, frames.world_vector(position))
    set_wxyz(marker.pose.orientation, frames.attitude(quaternion_from(0.0, lies * math.pi / 2, item.heading)))
    set_xyz(marker.scale, spec.extent[::-1] if lies else spec.extent)
    marker.color.r, marker.color.g, marker.color.b = (value / 255 for value in bytes.fromhex(item.color[1:]))
    marker.color.a = 1.0 if spec.responses.vessel == "block" else 0.3
    return marker


def traffic_marker(name: str, spec: VesselFile, motion: list[float]) -> Marker:
    marker = Marker(ns=name, type=Marker.CUBE, color=ColorRGBA(r=0.42, g=0.25, b=0.71, a=1.0))
    marker.header.frame_id = frames.MAP_FRAME
    set_xyz(marker.pose.position, frames.world_vector(motion))
    set_wxyz(marker.pose.orientation, frames.attitude(motion[3:7]))
    set_xyz(marker.scale, (spec.length, spec.beam, 2 * spec.freeboard))
    return marker
