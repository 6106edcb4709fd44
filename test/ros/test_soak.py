"""Floods, nonsense and restarts. `make bench BENCH=soak` does the same for long enough to see the memory."""

import json
import math
import signal
from pathlib import Path

import psutil
from geometry_msgs.msg import Vector3Stamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from nonsense import nonsense
from usv_sim.recording.fields import seconds_of
from usv_sim.ros.messages import LATCHED

NODES = ("environment", "collision", "teleop", "perception")


def test_the_rest_carry_on_through_nonsense_and_a_restarted_node_catches_up(graph):
    scenario = graph.scenario()
    for name in ("dynamics", *NODES):
        graph.start(name, scenario)
    odom = graph.watch(Odometry, "/usv/odom")
    graph.watch(LaserScan, "/usv/scan")
    graph.until_latest("/usv/scan")
    assert graph.set_parameter("environment", "wind.speed", 9.0).successful
    graph.send(
        "/collision/edit", String(data=json.dumps({"add": {"ball": {"shape": "sphere", "radius": 9, "north": 60}}}))
    )
    graph.until_latest("/usv/scan", lambda scan: min(scan.ranges) < 100)

    began = seconds_of(graph.until_latest("/usv/odom").header.stamp)
    messages = nonsense(graph.node)
    while seconds_of(odom[-1].header.stamp) < began + 2:
        for _ in range(300):
            next(messages)
        graph.until_latest("/usv/odom", lambda message, last=odom[-1]: message is not last)
    messages.close()
    assert all(process.poll() is None for process in graph.processes.values()), graph.explain()

    for name in NODES:
        graph.processes[name].kill()
        graph.processes[name].wait()
        graph.start(name, scenario)
    graph.heard["/usv/scan"].clear()
    graph.watch(Vector3Stamped, "/environment/wind")
    graph.watch(MarkerArray, "/collision/markers", LATCHED)
    graph.until_latest("/environment/wind", lambda message: message.vector.y == -9)
    graph.until_latest("/collision/markers", lambda message: message.markers[-1].ns == "ball")
    graph.until_latest("/usv/scan", lambda scan: min(scan.ranges) < 100)

    graph.processes["dynamics"].kill()
    graph.start("dynamics", scenario)
    graph.until_latest("/collision/markers", lambda message: len(message.markers) == 1)
    graph.until_latest("/usv/scan", lambda scan: min(scan.ranges) == math.inf)


def test_a_normal_end_leaves_no_process_and_no_shared_memory(graph):
    run = graph.run("open_water", "--headless")
    graph.until(lambda: graph.node.count_publishers("/usv/scan") and "helm" in graph.log("run"))
    family = [psutil.Process(run.pid), *psutil.Process(run.pid).children()]
    # Each participant locks a file of its own for each segment and port that it owns.
    locks = {file.path for process in family for file in process.open_files() if file.path.endswith("_el")}
    assert len(family) == 2 <= len(locks)
    run.send_signal(signal.SIGINT)
    assert run.wait(60) == 0
    assert not any(process.is_running() for process in family)
    assert not [path for path in locks if Path(path).exists()]
