"""The other end of the ROS benchmarks, as a user's process would be: `python peers.py ROLE`."""

import importlib
import struct
import sys
import time
from contextlib import suppress

import rclpy
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.qos import HistoryPolicy, QoSProfile

from usv_sim.ros.waiter import Waiter

PING_PONGS = 10_000


def answer(node):
    """To each odom, at once."""
    publisher, command = node.create_publisher(TwistStamped, "/usv/cmd_vel_stamped", 10), TwistStamped()
    command.twist.linear.x, command.twist.angular.z = 2.0, 0.1

    def on_odom(odom):
        command.header = odom.header
        publisher.publish(command)

    node.create_subscription(Odometry, "/usv/odom", on_odom, 10)


def serve(node):
    """The simulator's part of a bare ping-pong, with the same messages."""
    publisher, odom, times = node.create_publisher(Odometry, "/usv/odom", 10), Odometry(), []

    def on_command(_):
        times.append(time.monotonic())
        if len(times) == PING_PONGS:
            print(f"rate {(PING_PONGS - 1) / (times[-1] - times[0])}", flush=True)
        else:
            publisher.publish(odom)

    node.create_subscription(TwistStamped, "/usv/cmd_vel_stamped", on_command, 10)
    while not (publisher.get_subscription_count() and node.count_publishers("/usv/cmd_vel_stamped")):
        time.sleep(0.1)
    time.sleep(0.5)
    publisher.publish(odom)


def drain(node, seconds, *others):
    """Takes every odom, and the other topics given as TOPIC:TYPE, until that much simulated time has passed."""
    heard = []

    def on_odom(data):
        sec, nanosec = struct.unpack_from("<iI", data, 4)
        heard.append((sec + nanosec * 1e-9, time.monotonic()))
        if heard[-1][0] - heard[0][0] >= float(seconds):
            simulated, wall = (last - first for first, last in zip(heard[0], heard[-1], strict=True))
            print(f"pace {simulated / wall} lost {round(simulated * 50) + 1 - len(heard)}", flush=True)
            raise KeyboardInterrupt

    everything = QoSProfile(history=HistoryPolicy.KEEP_ALL, depth=0)
    node.create_subscription(Odometry, "/usv/odom", on_odom, everything, raw=True)
    for topic, kind in (other.split(":") for other in others):
        package, _, name = kind.split("/")
        node.create_subscription(
            getattr(importlib.import_module(f"{package}.msg"), name), topic, lambda _: None, 100, raw=True
        )


if __name__ == "__main__":
    rclpy.init()
    globals()[sys.argv[1]](peer := rclpy.create_node(sys.argv[1]), *sys.argv[2:])
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        if sys.argv[1] == "drain":  # rclpy's executor cannot keep up with hundreds of topics; a C++ node would
            waiter = Waiter(peer.context, peer.subscriptions)
            while rclpy.ok():
                waiter.wait(0.1)
        (executor := SingleThreadedExecutor()).add_node(peer)
        executor.spin()
