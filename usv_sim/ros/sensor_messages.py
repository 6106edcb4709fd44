"""The readings of the light sensors as messages."""

import json
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from builtin_interfaces.msg import Time
from geometry_msgs.msg import TwistWithCovarianceStamped
from sensor_msgs.msg import Imu, MagneticField, NavSatFix, NavSatStatus, Range
from std_msgs.msg import String

from usv_sim.physics.attitude import quaternion_from
from usv_sim.ros import frames
from usv_sim.ros.messages import header, set_wxyz, set_xyz, stamp_at
from usv_sim.ros.naming import Names
from usv_sim.ros.stencil import Stencil

_UNKNOWN = 1e6  # the variance of what a sensor does not measure
Encode = Callable[[float, Any], Any]  # from the clock at a reading, and the reading


class Output(NamedTuple):
    kind: type
    suffix: str
    prepare: Callable[[], Encode]  # put off until it has a subscriber


def _diagonal(variance: float) -> tuple[float, ...]:
    return variance, 0.0, 0.0, 0.0, variance, 0.0, 0.0, 0.0, variance


def _imu(frame: str, in_ros_axes: bool) -> Encode:
    def build(stamp: Time, v: list[float]) -> Imu:
        message = Imu(header=header(stamp, frame))
        set_wxyz(message.orientation, v[:4])
        set_xyz(message.angular_velocity, v[4:7])
        set_xyz(message.linear_acceleration, v[7:10])
        message.orientation_covariance[::4], message.angular_velocity_covariance[::4] = v[10:13], v[13:16]
        message.linear_acceleration_covariance[::4] = v[16:]
        return message

    def encode(clock: float, reading: Any) -> bytes:
        _, attitude, spin, force, (a, b, c) = reading
        if in_ros_axes:
            attitude, spin, force = frames.attitude(attitude), frames.body_vector(spin), frames.body_vector(force)
        return stencil.fill(clock, (*attitude, *spin, *force, a, a, a, b, b, b, c, c, c))

    stencil = Stencil(build, 19)
    return encode


def _compass(frame: str) -> Encode:
    def build(stamp: Time, v: list[float]) -> Imu:
        message = Imu(header=header(stamp, frame))
        set_wxyz(message.orientation, v[:4])
        message.orientation_covariance[::4] = _UNKNOWN, _UNKNOWN, v[4]
        message.angular_velocity_covariance[0] = message.linear_acceleration_covariance[0] = -1.0
        return message

    stencil = Stencil(build, 5)
    return lambda clock, r: stencil.fill(clock, (*frames.attitude(quaternion_from(0.0, 0.0, r.heading)), r.variance))


def _vector_encoder(build: Callable[[Time, list[float]], Any]) -> Encode:
    stencil = Stencil(build, 12)
    return lambda clock, r: stencil.fill(clock, (*frames.body_vector(r.vector), *_diagonal(r.variance)))


def _field(frame: str, stamp: Time, v: list[float]) -> MagneticField:
    message = MagneticField(header=header(stamp, frame), magnetic_field_covariance=v[3:])
    set_xyz(message.magnetic_field, v[:3])
    return message


def _twist(frame: str, stamp: Time, v: list[float]) -> TwistWithCovarianceStamped:
    message = TwistWithCovarianceStamped(header=header(stamp, frame))
    set_xyz(message.twist.twist.linear, v[:3])
    message.twist.covariance[::7] = _UNKNOWN
    message.twist.covariance[[0, 1, 2, 6, 7, 8, 12, 13, 14]] = v[3:]
    return message


def _fix(frame: str) -> Encode:
    def build(has_fix: bool, stamp: Time, v: list[float]) -> NavSatFix:
        message = NavSatFix(header=header(stamp, frame), latitude=v[0], longitude=v[1], altitude=v[2])
        message.status.status = NavSatStatus.STATUS_FIX if has_fix else NavSatStatus.STATUS_NO_FIX
        message.status.service = NavSatStatus.SERVICE_GPS
        if has_fix:
            message.position_covariance, message.position_covariance_type = v[3:], NavSatFix.COVARIANCE_TYPE_KNOWN
        return message

    def encode(clock: float, fix: Any) -> bytes:
        place = fix.latitude, fix.longitude, fix.altitude
        return (
            found.fill(clock, (*place, *frames.world_covariance(fix.covariance)))
            if fix.has_fix
            else lost.fill(clock, place)
        )

    found, lost = Stencil(partial(build, True), 12), Stencil(partial(build, False), 3)
    return encode


def _ground_velocity(in_ros_axes: bool) -> Encode:
    def encode(clock: float, fix: Any) -> bytes | None:
        if not fix.has_fix:
            return None
        if in_ros_axes:
            return stencil.fill(
                clock, (*frames.world_vector(fix.velocity), *frames.world_covariance(fix.velocity_covariance))
            )
        return stencil.fill(clock, (*fix.velocity, *fix.velocity_covariance.ravel().tolist()))

    stencil = Stencil(partial(_twist, frames.MAP_FRAME + "_ned" * (not in_ros_axes)), 12)
    return encode


def _sounding(frame: str, spec: Any) -> Encode:
    message = Range(radiation_type=Range.ULTRASOUND, field_of_view=math.radians(1), max_range=spec.max_range)
    if hasattr(message, "variance"):  # not in Humble
        message.variance = spec.noise**2

    def encode(clock: float, reading: Any) -> Range:
        message.header, message.range = header(stamp_at(clock), frame), reading.range
        return message

    return encode


def _targets(clock: float, reading: Any) -> String:
    vessels = [target._asdict() for target in reading.vessels]
    return String(data=json.dumps({"time": clock, "variance": reading.variance, "vessels": vessels}))


def outputs_of(names: Names, sensor: str) -> Iterator[Output]:
    spec, frame = names.sensors[sensor], names.frame(sensor)
    if spec.type == "imu":
        yield Output(Imu, "data", partial(_imu, frame, True))
        yield Output(Imu, "data_ned", partial(_imu, names.frame(sensor, "_ned"), False))
    elif spec.type == "gnss":
        yield Output(NavSatFix, "fix", partial(_fix, frame))
        yield Output(TwistWithCovarianceStamped, "velocity", partial(_ground_velocity, True))
        yield Output(TwistWithCovarianceStamped, "velocity_ned", partial(_ground_velocity, False))
    elif spec.type == "magnetometer":
        yield Output(MagneticField, "", partial(_vector_encoder, partial(_field, frame)))
    elif spec.type == "compass":
        yield Output(Imu, "", partial(_compass, frame))
    elif spec.type in ("speed_log", "anemometer"):
        yield Output(TwistWithCovarianceStamped, "", partial(_vector_encoder, partial(_twist, frame)))
    elif spec.type == "echo_sounder":
        yield Output(Range, "", partial(_sounding, names.frame(sensor, "_beam"), spec))
    elif spec.type == "ais":
        yield Output(String, "", lambda: _targets)
