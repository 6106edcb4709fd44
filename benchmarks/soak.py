"""The memory of a run and of its viewer over ten minutes. Needs Xvfb."""

import time
from pathlib import Path

from benchmarks.operator import screen, tour


def resident(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6


def measure():
    with screen(), tour("--record", "bag") as run:
        readings = []
        for _ in range(11):
            time.sleep(60)
            viewer = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()[0]
            readings.append((resident(run.pid), resident(viewer)))
    for name, sizes in zip(("simulator, recording", "viewer"), zip(*readings, strict=True), strict=True):
        yield f"{name}: MB at each minute", " ".join(f"{size:.0f}" for size in sizes) + " ", "flat"
