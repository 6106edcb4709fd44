"""The `sensors` of a vessel file. Noise is a standard deviation. Scaling a vessel moves its sensors, and no more."""

import math
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from usv_sim.config.actuators import Point
from usv_sim.config.section import UNSET_VECTOR, Name, Section, any_case, figure

MAX_SENSORS = 64
MAX_RAYS = 2_100_000  # of a scan or an image

Topic = Annotated[str, Field(pattern=r"^[A-Za-z](_?[A-Za-z0-9])*(/[A-Za-z](_?[A-Za-z0-9])*)*$", max_length=128)]
Noise = Annotated[float, Field(ge=0, le=1e4)]
Rate = Annotated[float, Field(ge=0.1, le=10_000)]  # Hz
Range = Annotated[float, Field(gt=0, le=1e5)]  # m

# What a vessel's own topics and frames begin with.
_TAKEN = {
    *("aground", "clearance", "cmd", "cmd_vel", "cmd_vel_stamped", "contacts", "control", "joint_orders"),
    *("joint_states", "joy", "map", "markers", "odom", "odom_ned", "robot_description", "set_pose", "teleop"),
    *("thrusters", "time_to_grounding"),
}
_SUFFIXES = (  # of the topics of sensors that have several
    *("data", "data_ned", "fix", "velocity", "velocity_ned", "points", "scan"),
    *("image_raw", "camera_info", "depth", "labels", "label_names"),
)
IMAGERS = ("lidar", "planar_lidar", "camera")


class Mount(Section):
    position: Point = figure("m", UNSET_VECTOR)
    roll_deg: float = Field(0.0, ge=-180, le=180)
    pitch_deg: float = Field(0.0, ge=-90, le=90)  # upwards
    yaw_deg: float = Field(0.0, ge=-360, le=360)  # to starboard
    rate: Rate = 10.0
    latency: float = Field(0.0, ge=0, le=10)  # s
    topic: Topic | None = None  # its name, unless given


class Imu(Mount):
    """A bias is drawn once for each run. A walk wanders about it, and forgets where it was after `walk_time`."""

    type: Literal["imu"]
    rate: Rate = 100.0
    gyro_noise: Noise = 0.002  # rad/s
    gyro_bias: Noise = 0.0002
    gyro_walk: Noise = 0.0002
    accel_noise: Noise = 0.02  # m/s²
    accel_bias: Noise = 0.003
    accel_walk: Noise = 0.002
    walk_time: float = Field(300.0, ge=0.01)
    attitude_noise_deg: Noise = 0.2


class Gnss(Mount):
    type: Literal["gnss"]
    noise: Noise = 1.0  # m north and east, over a day under an open sky
    vertical_noise: Noise = 2.0
    velocity_noise: Noise = 0.05
    correlation_time: float = Field(60.0, ge=0.01)
    mask_deg: float = Field(5.0, ge=1, le=60)  # lower satellites are not used


class Magnetometer(Mount):
    type: Literal["magnetometer"]
    noise: Noise = 2e-7  # T


class Compass(Mount):
    type: Literal["compass"]
    noise_deg: Noise = 0.5


class SpeedLog(Mount):
    type: Literal["speed_log"]
    noise: Noise = 0.03


class EchoSounder(Mount):
    type: Literal["echo_sounder"]
    noise: Noise = 0.05
    max_range: Range = 200.0


class Anemometer(Mount):
    type: Literal["anemometer"]
    noise: Noise = 0.2


class Ais(Mount):
    type: Literal["ais"]
    rate: Rate = 1.0
    noise: Noise = 2.0
    max_range: Range = 10_000.0


class Scanner(Mount):
    rays: int = Field(ge=2)  # in each ring
    field_deg: float = Field(360.0, gt=0, le=360)
    min_range: float = Field(0.1, ge=0)
    max_range: Range = 130.0
    noise: Noise = 0.01

    @model_validator(mode="after")
    def _is_possible(self) -> "Scanner":
        if self.rays * getattr(self, "rings", 1) > MAX_RAYS or self.min_range >= self.max_range:
            raise ValueError(f"a lidar has up to {MAX_RAYS:,} rays in all, and a min_range below its max_range")
        return self


class Lidar(Scanner):
    type: Literal["lidar"]
    rays: int = Field(1875, ge=2)
    rings: int = Field(16, ge=2, le=256)
    low_deg: float = Field(-15.0, ge=-90, le=90)
    high_deg: float = Field(15.0, ge=-90, le=90)


class PlanarLidar(Scanner):
    type: Literal["planar_lidar"]
    rays: int = Field(720, ge=2)


class Camera(Mount):
    type: Literal["camera"]
    width: int = Field(640, ge=16, le=4096)
    height: int = Field(360, ge=16, le=4096)
    field_deg: float = Field(80.0, ge=1, le=160)  # from side to side
    noise: float = Field(0.007, ge=0, le=1)  # of white

    @property
    def focal_length(self) -> float:
        """In pixels."""
        return self.width / 2 / math.tan(math.radians(self.field_deg) / 2)

    @model_validator(mode="after")
    def _is_possible(self) -> "Camera":
        if self.width * self.height > MAX_RAYS:
            raise ValueError(f"a camera has up to {MAX_RAYS:,} pixels")
        return self


AnySensor = (
    Imu | Gnss | Magnetometer | Compass | SpeedLog | EchoSounder | Anemometer | Ais | Lidar | PlanarLidar | Camera
)


def _topics_are_free(sensors: dict[str, Any]) -> dict[str, Any]:
    topics = [sensor.topic or name for name, sensor in sensors.items()]
    for topic in topics:
        is_anothers = any(topic == f"{other}/{suffix}" for other in topics for suffix in _SUFFIXES)
        if topics.count(topic) > 1 or topic.split("/")[0] in _TAKEN or is_anothers or "base" in sensors:
            raise ValueError(f"the {'name base' if 'base' in sensors else f'topic {topic!r}'} is taken. Choose another")
    return sensors


Sensors = Annotated[
    dict[Name, Annotated[AnySensor, Field(discriminator="type"), any_case("type")]],
    Field(max_length=MAX_SENSORS),
    # One that is null is removed from those of the base.
    BeforeValidator(lambda data: {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data),
    AfterValidator(_topics_are_free),
]

# Those of a vessel whose file names none.
USUAL_SENSORS = {
    "imu": {"type": "imu"},
    "gps": {"type": "gnss"},
    "mag": {"type": "magnetometer", "topic": "imu/mag"},
    "compass": {"type": "compass"},
    "log": {"type": "speed_log"},
    "sounder": {"type": "echo_sounder"},
    "wind": {"type": "anemometer"},
    "ais": {"type": "ais"},
    "lidar": {"type": "lidar"},
    "scan": {"type": "planar_lidar"},
    "camera": {"type": "camera"},
}
