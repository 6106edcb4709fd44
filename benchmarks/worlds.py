"""Importing elevation data, and solving the flow."""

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
from usv_sim.world.flow import FlowSolver
from usv_sim.world.world import World


def write_coast(path, size, filled):
    """A GeoTIFF of 1 m cells. Only the middle `filled` of them a side are written; the other tiles stay empty."""
    axis = np.arange(filled, dtype=np.float32) - filled / 2
    heights = (
        0.01 * axis[:, None] + 3 * np.sin(axis / 90) + np.random.default_rng(0).random((filled, filled), np.float32)
    )
    profile = {"count": 1, "dtype": "float32", "tiled": True, "sparse_ok": True, "bigtiff": "yes", "nodata": -9999}
    transform = from_origin(500_000 - size / 2, 5_000_000 + size / 2, 1, 1)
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


def solve_time(solve):
    """Of a harbour that differs by a hair each time, so that the cache does not have it."""
    world = World.load("harbor")
    world.heights[-1, -1] += np.random.default_rng().random()
    began = time.monotonic()
    solve(FlowSolver(world))
    return f"{time.monotonic() - began:.1f} s"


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
        yield "500,000 soundings", cost(folder / "c.csv", "--out", folder / "c"), ""
