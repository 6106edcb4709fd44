"""Ten times the job should take at most twelve times as long. Each is loaded and then sailed, on one thread."""

import time

import numpy as np
import psutil

from benchmarks.step import BREEZE, WAVES
from usv_sim import Simulation

WEATHER = BREEZE | {"waves": WAVES | {"components": 256}}
SQUARE = [{"north": 300}, {"north": 300, "east": 300}, {"east": 300}, {"east": 0}]
CHECKS = [{"kind": "no_contact"}, {"kind": "cross_track", "most": 30}, {"kind": "roll", "most_deg": 30}]


def cost(seconds, **scenario):
    """CPU seconds, and the megabytes that sailing added."""
    began = time.process_time()
    sim = Simulation.load({"weather": WEATHER, "checks": CHECKS} | scenario)
    sim.threads = 1
    sim.run(min(seconds, 100))
    before = psutil.Process().memory_info().rss
    sim.run(seconds - sim.time)
    sim.verdict()
    return time.process_time() - began, (psutil.Process().memory_info().rss - before) / 1e6


def own(model="otter"):
    return {"usv": {"model": model, "route": {"points": SQUARE, "loop": True}}}


def traffic(count):
    """At the same density, on crossing courses."""
    random, side = np.random.default_rng(1), 150 * count**0.5
    ends = random.uniform(-side / 2, side / 2, (count, 2, 2)).tolist()
    entries = (
        {
            "model": ("patrol", "wamv")[i % 2],
            "traffic": True,
            "start": {"north": a[0], "east": a[1]},
            "route": {"points": [{"north": b[0], "east": b[1]}]},
        }
        for i, (a, b) in enumerate(ends)
    )
    return own() | {f"boat{i}": entry for i, entry in enumerate(entries)}


def posts(count):
    side = 40 * count**0.5
    places = np.random.default_rng(2).uniform(-side / 2, side / 2, (count, 2)).tolist()
    kinds = ["fixed"] * 15 + ["moored"] * 4 + ["drifting"]
    return {
        f"post{i}": {"shape": "box", "size": [2, 1, 3], "north": n, "east": e, "motion": kinds[i % 20]}
        for i, (n, e) in enumerate(places)
    }


def measure():
    cost(1, vessels=own())
    for case, sizes, run in (
        ("vessels", (500, 5000), lambda count: cost(10, vessels=traffic(count))),
        ("obstacles", (1000, 10_000), lambda count: cost(600, vessels=own(), obstacles=posts(count))),
        ("seconds", (8640, 86_400), lambda seconds: cost(seconds, vessels=own("wamv"))),
    ):
        (small, _), (large, added) = map(run, sizes)
        result = f"{small:.1f} s, {large:.1f} s: {large / small:.1f} times; {added:+.0f} MB"
        yield f"{sizes[0]:,} and {sizes[1]:,} {case}", result, "12 times"
