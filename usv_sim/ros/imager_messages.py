"""Scans and pictures as messages."""

import array
import json
from typing import Any

import numpy as np
from sensor_msgs.msg import CameraInfo, Image, LaserScan, PointCloud2, PointField
from std_msgs.msg import Header, String

from usv_sim.ros import frames

_POINT = np.dtype({"names": ["x", "y", "z", "ring"], "formats": ["<f4", "<f4", "<f4", "<u2"], "itemsize": 16})


def _cloud(header: Header, scan: Any, _: Any) -> PointCloud2:
    returns = np.flatnonzero(np.isfinite(scan.ranges))
    points = np.zeros(returns.size, _POINT)
    places = scan.directions.reshape(-1, 3).take(returns, axis=0).T * scan.ranges.take(returns)
    points["x"], points["y"], points["z"] = frames.body_vector(places)
    points["ring"] = returns // scan.ranges.shape[1]
    fields = [
        PointField(
            name=name, offset=4 * i, datatype=PointField.UINT16 if name == "ring" else PointField.FLOAT32, count=1
        )
        for i, name in enumerate(_POINT.names or ())
    ]
    message = PointCloud2(header=header, height=1, width=points.size, fields=fields, is_dense=True)
    message.point_step, message.row_step, message.data = (
        _POINT.itemsize,
        points.nbytes,
        array.array("B", points.tobytes()),
    )
    return message


def _scan(header: Header, scan: Any, spec: Any) -> LaserScan:
    """Of the ring that is nearest to level."""
    angles, ring = (-scan.bearings[[0, 1, -1]]).tolist(), np.abs(scan.directions[:, 0, 2]).round(9).argmin()
    message = LaserScan(header=header, angle_min=angles[0], angle_max=angles[2], angle_increment=angles[1] - angles[0])
    message.scan_time, message.range_min, message.range_max = 1 / spec.rate, spec.min_range, spec.max_range
    message.ranges = array.array("f", scan.ranges[ring].tobytes())
    return message


def _image(header: Header, pixels: Any, encoding: str) -> Image:
    message = Image(
        header=header, height=pixels.shape[0], width=pixels.shape[1], encoding=encoding, step=pixels[0].nbytes
    )
    message.data = array.array("B", pixels.tobytes())
    return message


def _camera_info(header: Header, _: Any, spec: Any) -> CameraInfo:
    f, x, y = spec.focal_length, (spec.width - 1) / 2, (spec.height - 1) / 2
    return CameraInfo(
        header=header,
        width=spec.width,
        height=spec.height,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=[f, 0.0, x, 0.0, f, y, 0.0, 0.0, 1.0],
        r=np.eye(3).ravel(),
        p=[f, 0.0, x, 0.0, 0.0, f, y, 0.0, 0.0, 0.0, 1.0, 0.0],
    )


# By the last part of a topic's name: its type, and what makes one from a header, a reading and the sensor's figures.
CARRIED: dict[str, tuple[type, Any]] = {
    "points": (PointCloud2, _cloud),
    "scan": (LaserScan, _scan),
    "image_raw": (Image, lambda header, picture, _: _image(header, picture.color, "rgb8")),
    "depth": (Image, lambda header, picture, _: _image(header, picture.depth, "32FC1")),
    "labels": (Image, lambda header, picture, _: _image(header, picture.labels, "mono16")),
    "label_names": (String, lambda _, picture, __: String(data=json.dumps(picture.names))),
    "camera_info": (CameraInfo, _camera_info),
}
