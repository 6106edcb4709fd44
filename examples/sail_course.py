"""A stack that sails buoy_course.yaml from GNSS and the IMU, and keeps clear of what its lidar sees.

It imports nothing of usv_sim. It answers a period only when it has that period's readings, so a run repeats exactly.
"""

import math
from contextlib import suppress

import numpy as np
import rclpy
from geometry_msgs.msg import TwistStamped
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import Imu, LaserScan, NavSatFix, NavSatStatus

COURSE = [(0.0, 90.0), (30.0, 120.0)]  # east and north of the world's origin, m
SPEED, ARRIVED, LOOK_AHEAD, BERTH = 3.0, 6.0, 25.0, 5.0
METRES_PER_DEGREE = 111_320.0


class Skipper(Node):
    def __init__(self):
        super().__init__("skipper", namespace="usv")
        self.origin, self.place, self.course = None, np.zeros(2), list(COURSE)
        self.periods = {}  # readings, by stamp and type
        self.command = self.create_publisher(TwistStamped, "cmd_vel_stamped", 10)
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.create_subscription(NavSatFix, "/sim/origin", self.on_origin, latched)

    def on_origin(self, origin):
        if self.origin is None:
            for kind, topic in ((NavSatFix, "gps/fix"), (Imu, "imu/data"), (LaserScan, "scan")):
                self.create_subscription(kind, topic, self.on_reading, 50)
        self.origin = origin

    def on_reading(self, message):
        stamp = message.header.stamp.sec, message.header.stamp.nanosec
        readings = self.periods.setdefault(stamp, {})
        readings[type(message)] = message
        if len(readings) == 3:
            self.periods = {later: found for later, found in self.periods.items() if later > stamp}
            self.steer(readings[NavSatFix], readings[Imu].orientation, readings[LaserScan])

    def steer(self, fix, q, scan):
        if fix.status.status >= NavSatStatus.STATUS_FIX:
            east = (fix.longitude - self.origin.longitude) * math.cos(math.radians(self.origin.latitude))
            self.place = np.array([east, fix.latitude - self.origin.latitude]) * METRES_PER_DEGREE
        if self.course and math.dist(self.course[0], self.place) < ARRIVED:
            self.course.pop(0)
        answer = TwistStamped()
        answer.header.stamp = fix.header.stamp
        if self.course:
            east, north = self.course[0] - self.place
            yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))
            turn = self.clear_of(scan, math.remainder(math.atan2(north, east) - yaw, math.tau))
            answer.twist.linear.x, answer.twist.angular.z = SPEED, min(max(0.8 * turn, -0.4), 0.4)
        self.command.publish(answer)

    def clear_of(self, scan, turn):
        """The wanted turn, or one to starboard that gives everything in the way a berth."""
        ranges = np.array(scan.ranges)
        near = np.flatnonzero((ranges > 0) & (ranges < LOOK_AHEAD))
        bearings = scan.angle_min + scan.angle_increment * near
        berths = np.arcsin(np.minimum(BERTH / ranges[near], 1.0))
        return float((bearings - berths)[np.abs(bearings - turn) < berths].min(initial=turn))


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Skipper())
