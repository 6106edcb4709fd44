"""The names of one vessel's frames and sensor topics, ours or VRX's, and how the frames hang together."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from usv_sim.config.scenario import Scenario
from usv_sim.ros import frames

# By a sensor's type: where VRX puts its topics, and its frame.
_VRX = {
    "imu": ("sensors/imu/{}", "{0}_wamv_link/{0}_wamv_sensor"),
    "gnss": ("sensors/gps/{}", "{}_wamv_link/navsat"),
    "lidar": ("sensors/lidars/{}_wamv_sensor", "base_link/{}_wamv_sensor"),
    "camera": ("sensors/cameras/{}_sensor", "base_link/{}_sensor"),
}
_STILL = (0.0, 0.0, 0.0)
_SAME, _UPSIDE_DOWN, _OPTICAL = (1.0, 0.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0), (0.5, -0.5, 0.5, -0.5)
_LOOKING_DOWN = (math.sqrt(0.5), 0.0, math.sqrt(0.5), 0.0)


class Link(NamedTuple):
    """A fixed transform, in ROS's axes."""

    parent: str
    child: str
    position: tuple[float, ...]
    rotation: tuple[float, ...]  # w, x, y, z


class Names:
    def __init__(self, scenario: Scenario, vessel: str, sensors: dict[str, Any]) -> None:
        self.vessel, self.sensors, self.is_vrx = vessel, sensors, scenario.preset == "vrx"
        self._prefix = scenario.frame_prefix(vessel)
        self.odom, self.base = f"{self._prefix}odom", f"{self._prefix}base_link"

    def _patterns(self, sensor: str) -> tuple[str, str]:
        return _VRX.get(self.sensors[sensor].type, ("{}", "{}_link")) if self.is_vrx else ("{}", "{}_link")

    def topic(self, sensor: str, suffix: str = "") -> str:
        stem = self.sensors[sensor].topic or self._patterns(sensor)[0].format(sensor)
        return f"/{self.vessel}/{stem}/{suffix}".rstrip("/")

    def frame(self, sensor: str, suffix: str = "") -> str:
        return self._prefix + self._patterns(sensor)[1].format(sensor) + suffix

    def imager_topics(self, sensor: str) -> dict[str, str]:
        """By what each carries."""
        kind = self.sensors[sensor].type
        if kind == "planar_lidar":
            return {"scan": self.topic(sensor)}
        suffixes = (
            ["points", "scan"] if kind == "lidar" else ["image_raw", "camera_info", "depth", "labels", "label_names"]
        )
        suffixes += ["optical/image_raw", "optical/camera_info"] * (kind == "camera" and self.is_vrx)
        return {suffix: self.topic(sensor, suffix) for suffix in suffixes}

    def links(self) -> Iterator[Link]:
        from usv_sim.sensors.sensor import turn_of

        yield Link(self.base, f"{self.base}_ned", _STILL, _UPSIDE_DOWN)
        yield Link(self.base, f"{self._prefix}base_footprint", _STILL, _SAME)
        twins = {
            "imu": ("_ned", _UPSIDE_DOWN),
            "camera": ("_optical", _OPTICAL),
            "echo_sounder": ("_beam", _LOOKING_DOWN),
        }
        for name, spec in self.sensors.items():
            yield Link(self.base, self.frame(name), frames.body_vector(spec.position), frames.body_turn(turn_of(spec)))
            if spec.type in twins:
                yield Link(self.frame(name), self.frame(name, twins[spec.type][0]), _STILL, twins[spec.type][1])
