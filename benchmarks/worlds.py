"""Importing elevation data, solving the flow, and crowded waters."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import rasterio
from rasterio.transform import from_origin
from rasterio.windows import Window

from benchmarks.commands import USV_SIM
from benchmarks.step import BREEZE, WAVES
from usv_sim import Simulation
from usv_sim.world.flow import FlowSolver
from usv_sim.world.world import World


def write_coast(path, size, filled, cell=1):
    """A GeoTIFF of `size` cells a side. Only the middle `filled` of them are written; the other tiles stay empty."""
    axis = np.arange(filled, dtype=np.float32) - filled / 2
    heights = (
        0.01 * axis[:, None] + 3 * np.sin(axis / 90) + np.random.default_rng(0).random((filled, filled), np.float32)
    )
    profile = {"count": 1, "dtype": "float32", "tiled": True, "sparse_ok": True, "bigtiff": "yes", "nodata": -9999}
    transform = from_origin(500_000 - cell * size / 2, 5_000_000 + cell * size / 2, cell, cell)
    with rasterio.open(path, "w", width=size, height=size, crs="EPSG:32631", transform=transform, **profile) as out:
        out.write(heights, 1, window=Window((size - filled) // 2, (size - filled) // 2, filled, filled))


def cost(*arguments):
    began = time.monotonic()
    process = subprocess.Popen(
        [*USV_SIM, "world", "import", *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{time.monotonic() - began:.1f} s, {usage.ru_maxrss / 1e3:.0f} MB"


def solve_time(solve, name="harbor"):
    """Of a world that differs by a hair each time, so that the cache does not have it."""
    world = World.load(name)
    world.heights[-1, -1] += np.random.default_rng().random()
    began = time.monotonic()
    solve(FlowSolver(world))
    return f"{time.monotonic() - began:.1f} s"


def marina(rows):
    """To each pontoon, fifty moored boxes 0.7 m apart and one boat that keeps ramming them."""
    obstacles, vessels = {}, {}
    for row in range(rows):
        obstacles[f"pontoon{row}"] = {"shape": "box", "size": [1.5, 100, 2], "north": 40 * row, "east": 48}
        for i in range(50):
            place = {"north": 40 * row + 5.6 * (-1) ** i, "east": 4 * (i // 2)}
            obstacles[f"yacht{row}_{i}"] = {
                "shape": "box",
                "size": [9, 3.3, 2],
                "motion": "moored",
                "scope": 1.5,
            } | place
        points = [{"north": 40 * row + north, "east": east} for north, east in ((33, 40), (7, 70), (20, 10))]
        vessels[f"boat{row}"] = {"start": points[-1], "route": {"speed": 2, "points": points, "loop": True}}
    return {"obstacles": obstacles, "vessels": vessels}


def flotsam(count):
    drifter = {"shape": "sphere", "radius": 0.6, "motion": "drifting"}
    obstacles = {f"log{i}": drifter | {"north": 8 * (i // 100), "east": 8 * (i % 100)} for i in range(count)}
    return {"obstacles": obstacles, "vessels": {"usv": {"start": {"north": -200}}}}


def crowd_cost(keys):
    began = time.process_time()
    sim = Simulation.load(keys, weather=BREEZE | {"waves": WAVES})
    loading = time.process_time() - began
    sim.run(60)
    began = time.process_time()
    sim.step(10_000)
    return f"{loading:.2f} s to load, {(time.process_time() - began) * 100:.1f} µs a step"


def measure():
    yield "solving a full tide of 3 m on harbor", solve_time(lambda solver: solver.tidal(-1.5, 1.5)), "30 s"
    yield "solving the offshore current on harbor", solve_time(lambda solver: solver.offshore(0.0)), ""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_coast(folder / "a.tif", 4000, 4000)
        write_coast(folder / "b.tif", 40_000, 4000)
        points = np.random.default_rng(0).uniform((3, 45, -30), (3.05, 45.04, 0), (500_000, 3))
        np.savetxt(folder / "c.csv", points, "%.7f", ",", header="lon,lat,z")
        yield "a 4,000 by 4,000 GeoTIFF", cost(folder / "a.tif", "--out", folder / "a"), "10 s, 1 GB"
        window = "--center", "45.1535,3", "--size", 3000
        yield (
            "a 3 km window of a 40,000 by 40,000 one",
            cost(folder / "b.tif", *window, "--out", folder / "b"),
            "no more",
        )
        write_coast(folder / "d.tif", 4000, 4000, cell=5)
        yield "a 20 km world", cost(folder / "d.tif", "--out", folder / "d"), ""
        yield "solving the offshore current on it", solve_time(lambda solver: solver.offshore(0.0), folder / "d"), ""
        yield "500,000 soundings", cost(folder / "c.csv", "--out", folder / "c"), ""
    # Last, because a child's peak memory starts from its parent's.
    Simulation.load("open_water")  # so that no case pays for the imports
    yield "a marina of 400 boxes and 8 boats", crowd_cost(marina(8)), ""
    yield "ten times that", crowd_cost(marina(80)), "12 times"
    yield "5,000 drifters", crowd_cost(flotsam(5000)), ""
    yield "ten times that", crowd_cost(flotsam(50_000)), "12 times"
