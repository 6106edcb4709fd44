"""The simulator as a stack meets it: in other processes, over DDS."""

import json
import re
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Image, PointCloud2

from usv_sim.testing.graph import Graph

PEER = [sys.executable, str(Path(__file__).with_name("peers.py"))]
WEATHER = {"wind": {"speed": 6, "gusts": True}, "waves": {"height": 0.5, "period": 4, "from_deg": 200}}
HEAVY = re.compile(r"/(lidar|camera)/|/scan$|/map$|markers$")


@contextmanager
def graph_of(**scenario):
    with tempfile.TemporaryDirectory() as folder, Graph.open(Path(folder)) as graph:
        graph.patience, graph.path = 300, graph.folder / "scenario.yaml"
        graph.path.write_text(json.dumps({"world": "harbor", "weather": WEATHER} | scenario))
        yield graph


def run(graph, *arguments):
    return graph.spawn(
        "run", [sys.executable, "-m", "usv_sim", "run", graph.path, "--headless", *arguments], graph.folder
    )


def said(graph, name, pattern):
    while not (found := re.search(pattern, graph.log(name))):
        assert graph.processes[name].poll() is None or re.search(pattern, graph.log(name)), graph.explain()
        time.sleep(0.2)
    return [float(number) for number in found.groups()]


def circling(north=-1500, east=-500):
    points = [{"north": north + a, "east": east + b} for a, b in ((60, 0), (60, 60), (0, 60), (0, 0))]
    return {"start": {"north": north, "east": east}, "route": {"points": points, "loop": True}}


def light_topics(graph):
    """Everything that the vessels publish but for scans, pictures and maps, as TOPIC:TYPE."""
    said(graph, "run", "helm")
    time.sleep(4)  # for discovery
    topics = graph.node.get_topic_names_and_types()
    wanted = (pair for pair in topics if graph.node.count_publishers(pair[0]) and not HEAVY.search(pair[0]))
    return [
        f"{topic}:{kinds[0]}"
        for topic, kinds in wanted
        if topic.startswith(("/usv", "/clock", "/tf")) and topic != "/usv/odom"
    ]


def usage(process, seconds):
    """The share of one core, and megabytes, of it and its children."""
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    before = sum(sum(member.cpu_times()[:2]) for member in family)
    time.sleep(seconds)
    used = sum(sum(member.cpu_times()[:2]) for member in family) - before
    return used / seconds, sum(member.memory_info().rss for member in family) / 1e6


def drained(is_subscribed_to_all):
    with graph_of(vessels={"usv": circling()}) as graph:
        run(graph, "--speed", "max")
        graph.spawn("peer", [*PEER, "drain", "1200", *light_topics(graph) * is_subscribed_to_all])
        pace, lost = said(graph, "peer", r"pace (\S+) lost (\S+)")
    return f"{pace:.0f} times real time, {lost:.0f} lost"


def lockstep():
    with graph_of() as graph:
        graph.spawn("peer", [*PEER, "answer"])
        graph.spawn("bare", [*PEER, "serve"])
        (bare,) = said(graph, "bare", r"rate (\S+)")
    with graph_of(vessels={"usv": {"start": circling()["start"]}}, lockstep={"period": 0.02}, duration=200) as graph:
        graph.spawn("peer", [*PEER, "answer"])
        run(graph)
        (wall,) = said(graph, "run", r"Simulated \S+ s in (\S+) s")
    return f"{10_000 / wall:.0f} a second, {10_000 / wall / bare:.2f} of {bare:.0f}"


def real_time(boats, taken):
    """`taken` is a pattern of the light topics that are, besides one odom."""
    vessels = {f"usv{i or ''}": circling(-1800 + 100 * (i // 5), -800 + 100 * (i % 5)) for i in range(boats)}
    with graph_of(vessels=vessels) as graph:
        process = run(graph)
        graph.spawn("peer", [*PEER, "drain", "15", *filter(re.compile(taken).search, light_topics(graph))])
        time.sleep(5)
        share, megabytes = usage(process, 8)
        pace, _ = said(graph, "peer", r"pace (\S+) lost (\S+)")
    return f"{share:.0%} of a core, {megabytes:.0f} MB, at {pace:.2f} times"


def first_odom():
    times = []
    for _ in range(5):
        with graph_of() as graph:
            graph.path, heard, began = "harbor_tour", graph.watch(Odometry, "/usv/odom"), time.monotonic()
            run(graph)
            graph.until(lambda heard=heard: heard)
            times.append(time.monotonic() - began)
    return f"{statistics.median(times):.2f} s; at most {max(times):.2f} s"


def lidar_time(start):
    from usv_sim.ros.node import ros_session
    from usv_sim.ros.perception import Perception

    with graph_of(vessels={"usv": {"start": start}}) as graph:
        graph.spawn(
            "dynamics", [sys.executable, "-m", "usv_sim.ros.dynamics", "--ros-args", "-p", f"scenario:={graph.path}"]
        )
        clouds, times = graph.watch(PointCloud2, "/usv/lidar/points"), set()
        with ros_session(["--ros-args", "-p", f"scenario:={graph.path}"], graph.domain) as spinner:
            node = spinner.add(Perception())
            spinner.spin(lambda: node.catch_up() or times.add(node.work_time) or len(times) > 60)
        graph.until(lambda: clouds)
    return f"{statistics.median(times) * 1e3:.1f} ms, {clouds[-1].width:,} returns"


def camera_rate(start):
    model = {"base": "patrol", "sensors": {"camera": {"rate": 30}}}
    with graph_of(vessels={"usv": {"model": model, "start": start}}) as graph:
        run(graph)
        images = graph.watch(Image, "/usv/camera/image_raw")
        graph.until(lambda: len(images) > 5)
        began = time.monotonic()
        graph.until(lambda: len(images) > 85)
        return f"{80 / (time.monotonic() - began):.1f} frames/s"


def measure():
    yield "usv-sim run to the first odom", first_odom(), "1.5 s"
    usual = "/(odom|joint_states|imu/data|gps/fix):|/clock|/tf"
    yield "one boat in real time, odom taken", real_time(1, "^$"), "10%, 400 MB"
    yield "the same with joints, IMU, GNSS and clock", real_time(1, usual), ""
    yield "20 boats with all topics, and those taken of each", real_time(20, usual), "50%"
    yield "the same with all 20 light topics of each taken", real_time(20, ""), ""
    yield "one boat at --speed max, odom drained", drained(False), "100 times, none lost"
    yield "the same with all its light topics taken", drained(True), ""
    yield "lockstep round trips, and a bare ping-pong's", lockstep(), "0.5"
    for place, start in (
        ("by the piers", {"north": 140, "east": 20}),
        ("under a cliff", {"north": -1100, "east": 160, "heading_deg": 90}),
    ):
        yield f"16 by 1,875 lidar, pose to cloud, {place}", lidar_time(start), "8 ms"
        yield f"640 by 360 camera, as received, {place}", camera_rate(start), "10 frames/s"
