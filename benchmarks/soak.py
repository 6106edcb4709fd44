"""Memory over eight minutes of a recorded run with its viewer, its lidar and camera, and a flood of nonsense."""

import runpy
import sys
import time
from pathlib import Path

import psutil
from sensor_msgs.msg import Image, PointCloud2

from benchmarks.operator import screen
from benchmarks.ros import circling, graph_of, said

nonsense = runpy.run_path(str(Path(__file__).parents[1] / "test/nonsense.py"))["nonsense"]


def measure():
    with screen(), graph_of(vessels={"usv": circling(-60, -30)}) as graph:
        run = graph.spawn("run", [sys.executable, "-m", "usv_sim", "run", graph.path, "--record", "bag"], graph.folder)
        said(graph, "run", "helm")
        for kind, topic in ((PointCloud2, "/usv/lidar/points"), (Image, "/usv/camera/image_raw")):
            graph.node.create_subscription(kind, topic, lambda _: None, 1, raw=True)
        time.sleep(10)
        family, messages, readings = (
            [psutil.Process(run.pid), *psutil.Process(run.pid).children()],
            nonsense(graph.node),
            [],
        )
        for _ in range(8):
            end = time.monotonic() + 60
            while time.monotonic() < end:
                next(messages)
                graph.executor.spin_once(timeout_sec=0.001)
            readings.append([process.memory_info().rss / 1e6 for process in family])
        for process, sizes in zip(family, zip(*readings, strict=True), strict=True):
            yield f"{process.cmdline()[2]}: MB at each minute", " ".join(f"{size:.0f}" for size in sizes) + " ", "flat"
