"""The step, through Simulation.run, beside MuJoCo's in the same run. MUJOCO_BASELINE may name another script."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from usv_sim import Simulation
from usv_sim.world.store import save_world
from usv_sim.world.world import World

BREEZE = {"wind": {"speed": 6, "from_deg": 250, "gusts": True}, "current": {"speed": 0.3, "to_deg": 90}}
WAVES = {"height": 0.5, "period": 4, "from_deg": 215}
OFFSHORE = {"north": -1500, "east": -500}


def circle(boat):
    boat.helm(0.7, 0.3)


def beach(boat):
    boat.helm(0.6, 0)


def step_time(command, start=OFFSHORE, waves=None, model="patrol", aground=False, **keys):
    """Microseconds of CPU for a step, and the boat."""
    scenario = {
        "world": "harbor",
        "weather": BREEZE | {"waves": waves},
        "vessels": {"usv": {"model": model, "start": start}},
    }
    sim = Simulation.load(scenario, **keys)
    times = []
    for _ in range(7):
        sim.reset()
        command(sim.vessels["usv"])
        sim.run(60)
        began = time.process_time()
        sim.run(600)
        times.append(time.process_time() - began)
        assert sim.vessels["usv"].state.aground == aground
    return statistics.median(times) / 60_000 * 1e6


def control_loop():
    sim = Simulation.load("harbor_tour")
    boat, began = sim.vessels["usv"], time.process_time()
    for _ in range(100_000):
        boat.helm(0.5, 0.4)
        sim.step()
        _ = boat.state.position
    return (time.process_time() - began) * 10


def fleet_time(size, threads=1):
    """Microseconds of wall time for a step of one vessel, and the end state."""
    vessels = {f"boat{i}": {"start": {"north": 100 * (i // 32), "east": 100 * (i % 32)}} for i in range(size)}
    sim, times = Simulation.load({"weather": BREEZE | {"waves": WAVES}, "vessels": vessels}), []
    sim.threads = threads
    sim.fleet.helm(0.7, 0.3)
    sim.run(5)
    for _ in range(5):
        began = time.perf_counter()
        sim.step(1_000_000 // size)
        times.append(time.perf_counter() - began)
    return statistics.median(times), sim.state_hash()


def clutter(count):
    """Obstacles over the bay, some a few lengths from the boat: 82% fixed, 16% moored, 2% drifting."""
    places = np.random.default_rng(0).uniform((-1950, -1100), (-1350, 100), (4 * count, 2))
    places = places[np.hypot(*(places - (-1480, -470)).T) > 55][:count]
    motions = ["fixed"] * 41 + ["moored"] * 8 + ["drifting"]
    return {
        f"thing{i}": {"shape": "sphere", "radius": 0.6, "north": north, "east": east, "motion": motions[i % 50]}
        for i, (north, east) in enumerate(places.tolist())
    }


def coast_cost():
    def square(boat):
        boat.follow([(-1460, -490), (-1460, -450), (-1500, -450), (-1500, -490)], speed=2.5, loop=True)

    tide = {"constituents": [{"name": "M2", "amplitude": 1.5, "phase_deg": 90}]}
    bare = World.load("harbor")
    with tempfile.TemporaryDirectory() as folder:
        bare.spec.obstacles.clear()
        save_world(bare, Path(folder, "bare"), chart=False)
        without = step_time(square, waves=WAVES | {"sheltered": False}, flow=False, world=f"{folder}/bare")
    for case, keys in (
        ("flow, shelter and 1,000 obstacles", {"obstacles": clutter(1000)}),
        ("the same with a tide", {"obstacles": clutter(1000), "tide": tide}),
        ("flow, shelter and 10,000 obstacles", {"obstacles": clutter(10_000)}),
    ):
        ours = step_time(square, waves=WAVES, **keys)
        yield case, f"{ours:.2f} µs, {ours / without:.2f} times as dear", "" if "10,000" in case else "1.3 times"


def measure():
    baseline = os.environ.get("MUJOCO_BASELINE", Path(__file__).with_name("mujoco_baseline.py"))
    peer = json.loads(subprocess.run([sys.executable, baseline], capture_output=True, check=True).stdout)
    yield "MuJoCo afloat, aground", f"{peer['afloat']:.2f} µs, {peer['aground']:.1f} µs", ""
    square = [(-1500, -300), (-1700, -300), (-1700, -500), (-1500, -500)]
    for case, ours, against, target in (
        ("patrol, calm water", step_time(circle), "afloat", 10),
        ("patrol, calm water, on a route", step_time(lambda boat: boat.follow(square, loop=True)), "afloat", 10),
        ("patrol, 64 wave components", step_time(circle, waves=WAVES), "afloat", 5),
        ("patrol, aground", step_time(beach, {"north": -100, "east": 500}, aground=True), "aground", 10),
        ("patrol, 256 wave components", step_time(circle, waves=WAVES | {"components": 256}), "afloat", 0),
        *(
            (f"{model}, calm water", step_time(circle, model=model), "afloat", 0)
            for model in ("kvlcc2", "otter", "wamv")
        ),
    ):
        yield case, f"{ours:.2f} µs, {peer[against] / ours:.1f} times MuJoCo", f"{target} times" if target else ""
    yield from coast_cost()
    (alone, _), (one, expected), (two, found) = fleet_time(1), fleet_time(1000), fleet_time(1000, 2)
    yield "each of 1,000 boats in waves", f"{one:.2f} µs, {one / alone:.2f} times one alone", "1.3 times"
    yield (
        "the same on two threads",
        f"{one / two:.2f} times as fast, {'same' if found == expected else 'OTHER'} result",
        "1.7 times",
    )
    yield "a Python loop of helm, step and state", f"{control_loop():.1f} µs", "8 µs"
