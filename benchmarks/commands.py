"""Whole processes, by the wall clock."""

import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FIRST_STEP = [sys.executable, "-c", "import os, usv_sim; usv_sim.Simulation.load('harbor_tour').step(); os._exit(0)"]
USV_SIM = [sys.executable, "-m", "usv_sim"]


def wall_time(command, folder, repeats=3, status=0, **env):
    times = []
    for _ in range(repeats):
        began = time.monotonic()
        result = subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True, check=False)
        assert result.returncode == status, result.stderr
        times.append(time.monotonic() - began)
    return statistics.median(times)


def time_to_stop(folder):
    with subprocess.Popen([*USV_SIM, "run", "--headless"], cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "helm:" in line and " 0.0 s" not in line)
        began = time.monotonic()
        process.send_signal(signal.SIGINT)
        process.communicate()
    return time.monotonic() - began


def measure():
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        yield (
            "process start to first step, cache cold",
            f"{wall_time(FIRST_STEP, folder, 1, XDG_CACHE_HOME=cache):.1f} s",
            "40 s",
        )
        yield "process start to first step, cache warm", f"{wall_time(FIRST_STEP, folder, 7):.2f} s", "1 s"
        yield "usv-sim --help", f"{wall_time([*USV_SIM, '--help'], folder):.2f} s", "0.3 s"
        Path(folder, "slip.yaml").write_text("vessels: {usv: {modle: patrol}}")
        for command in ("run", "check"):
            yield (
                f"usv-sim {command}, with a slip in the file",
                f"{wall_time([*USV_SIM, command, 'slip.yaml'], folder, 5, status=2):.2f} s",
                "0.3 s",
            )
        for vessel in ("patrol", "kvlcc2", "otter", "wamv"):
            yield f"usv-sim trial {vessel}", f"{wall_time([*USV_SIM, 'trial', vessel], folder):.1f} s", "5 s"
        yield "Ctrl-C to the end of usv-sim run, chart included", f"{time_to_stop(folder):.2f} s", "2 s"
        for case, extra in (("", []), (", recording", ["--record", "bag"])):
            text = subprocess.check_output(
                [*USV_SIM, "run", "--headless", "--speed", "max", *extra], cwd=folder, text=True
            )
            simulated, taken = map(float, re.search(r"Simulated ([\d.]+) s in ([\d.]+) s", text).groups())
            yield f"the tour over ROS at --speed max{case}", f"{simulated / taken:.0f} times real time", ""
        yield (
            "usv-sim replay of the tour, to a screenshot",
            f"{wall_time([*USV_SIM, 'replay', 'bag', '--screenshot', 'a.png'], folder):.1f} s",
            "",
        )
