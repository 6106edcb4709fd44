"""A vessel's sensors, from its file."""

import math
from collections.abc import Iterable

from usv_sim.config.sensors import IMAGERS
from usv_sim.sensors.gnss import Gnss
from usv_sim.sensors.imager import Imager
from usv_sim.sensors.inertial import Compass, Imu, Magnetometer
from usv_sim.sensors.marine import Ais, Anemometer, EchoSounder, SpeedLog
from usv_sim.sensors.sensor import Rig, Sensor
from usv_sim.vessel.design import Design

_KINDS: dict[str, type[Sensor]] = {
    "imu": Imu,
    "gnss": Gnss,
    "magnetometer": Magnetometer,
    "compass": Compass,
    "speed_log": SpeedLog,
    "echo_sounder": EchoSounder,
    "anemometer": Anemometer,
    "ais": Ais,
    **dict.fromkeys(IMAGERS, Imager),
}
_READ_LATE = 0.04  # s after its arrival, within which ROS publishes a sample


def sensors_of(vessel: str, row: int, rig: Rig) -> dict[str, Sensor]:
    specs = rig.designs[vessel].spec.sensors
    return {name: _KINDS[spec.type](name, spec, vessel, row, rig) for name, spec in specs.items()}


def steps_looked_back(designs: Iterable[Design], time_step: float) -> int:
    """How much history their sensors need: to the newest sample, and for an IMU to the one before."""
    specs = (spec for design in designs for spec in design.spec.sensors.values())
    longest = max((spec.latency + (2 if spec.type == "imu" else 1) / spec.rate for spec in specs), default=0.0)
    return math.ceil((longest + _READ_LATE) / time_step) + 4
