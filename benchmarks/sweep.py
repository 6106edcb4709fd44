"""usv-sim check: whole sweeps by the wall clock, and what a run costs beyond its steps."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from usv_sim import Simulation
from usv_sim.testing.job import Pilot
from usv_sim.testing.runner import Runner
from usv_sim.testing.sweep import Sweep

CHECKS = [
    {"kind": "no_contact"},
    {"kind": "reach", "north": -760, "east": 160, "radius": 30, "by": 280},
    {"kind": "roll", "most_deg": 25},
]
TOUR = ["duration=300", f"checks={json.dumps(CHECKS)}"]
WEATHER = ["weather.wind.speed=0..15", "weather.waves.height=0.1..1.5"]
MORE_CHECKS = [{"kind": "clearance", "least": 1}, {"kind": "cross_track", "most": 30}, {"kind": "speed", "most": 6}]


def sweep_time(runs, settings, varied, *extra):
    """Seconds, and the megabytes of the largest process."""
    options = [
        part for flag, texts in (("--set", settings), ("--vary", varied)) for text in texts for part in (flag, text)
    ]
    command = [sys.executable, "-m", "usv_sim", "check", "harbor_tour", "--seeds", str(runs), *options, *extra]
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        with psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            most = 0
            while process.poll() is None:
                with suppress(psutil.Error):
                    most = max(most, *(member.memory_info().rss for member in (process, *process.children())))
                time.sleep(0.2)
            assert " 0 in error" in process.stdout.read()
        return time.monotonic() - began, most / 1e6


def overhead(settings, varied):
    """Milliseconds of CPU for a run, less those of its bare steps."""
    sweep, extras = Sweep(["harbor_tour"], settings, None, 60, varied, Pilot(), 60), []
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(sweep.job, Path(folder), is_at_home=True)
        for case in map(sweep.cases.__getitem__, range(60)):
            bare = Simulation.load("harbor_tour", **sweep.changes | case.changes | {"checks": []})
            times = [time.process_time()]
            bare.run()
            times.append(time.process_time())
            assert runner.sail(case).state_hash == bare.state_hash()
            extras.append(time.process_time() - 2 * times[1] + times[0])
    return f"{statistics.median(extras) * 1e3:.1f} ms"


def measure():
    outputs = ["--report", "out.html", "--junit", "out.xml", "--table", "out.csv"]
    seconds, _ = sweep_time(1000, TOUR, WEATHER, *outputs)
    yield (
        "1,000 five-minute runs in waves, with all reports",
        f"{seconds:.1f} s, {300_000 / seconds:,.0f} times real time",
        "40 s",
    )
    yield "a run's overhead, with three checks", overhead(TOUR, WEATHER), "5 ms"
    yield "the same with six", overhead(["duration=300", f"checks={json.dumps(CHECKS + MORE_CHECKS)}"], WEATHER), ""
    yield "three checks, waves from anywhere", overhead(TOUR, [*WEATHER, "weather.waves.from_deg=0..360"]), ""
    few, many = (sweep_time(runs, [*TOUR, "duration=5"], WEATHER, *outputs) for runs in (1000, 10_000))
    yield (
        "1,000 short runs, and 10,000",
        f"{few[0]:.1f} s, {few[1]:.0f} MB; {many[0]:.1f} s, {many[1]:.0f} MB",
        "12 times",
    )
