"""Boats, worlds and closed forms that several tests use."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from usv_sim import Simulation
from usv_sim.config.world import Grid, Origin, WorldFile
from usv_sim.world.store import save_world
from usv_sim.world.world import World

ROOT = Path(__file__).parents[1]
FLEET = ["patrol", "kvlcc2", "otter", "wamv", "wamv_t"]
RHO, G = 1025.0, 9.81
AXES = ("surge", "sway", "heave", "roll", "pitch", "yaw")
NO_WINDAGE = {"front_area": 0, "side_area": 0}
STORM = {
    "wind": {"speed": 12, "from_deg": 250, "gusts": True},
    "waves": {"height": 1.0, "period": 4.5, "from_deg": 215},
    "current": {"speed": 0.5, "to_deg": 70},
}


def outside_data(relative):
    """A file of others' that is not ours to ship."""
    path = Path(os.environ.get("USV_SIM_TEST_DATA", ROOT.parent / "shared"), relative)
    if not path.exists():
        pytest.skip(f"{relative} is not in USV_SIM_TEST_DATA")
    return path


def launch(model="patrol", start=None, **keys):
    sim = Simulation.load({"vessels": {"usv": {"model": model, "start": start}}, **keys})
    return sim, sim.vessels["usv"]


def axes(*values):
    return dict(zip(AXES, values * 6 if len(values) == 1 else values, strict=True))


def barge(**changes):
    """A 6 by 3 m box that floats at 0.5 m, with no damping unless it is asked for."""
    return {
        "type": "barge",
        "length": 6.0,
        "beam": 3.0,
        "draft": 0.5,
        "freeboard": 0.7,
        "mass": RHO * 6 * 3 * 0.5,
        "propulsion": "none",
        "center_of_gravity": [0, 0, 0],
        "gyration": [1.0, 1.7, 1.8],
        "added_mass": axes(900, 3000, 12000, 4000, 20000, 7000),
        "damping": {"linear": axes(0), "quadratic": axes(0), "stern_lift": 0},
        "windage": NO_WINDAGE,
    } | changes


def sample(sim, seconds, every, read):
    rows = []
    for _ in range(round(seconds / every)):
        sim.run(every)
        rows.append(read())
    return np.array(rows)


def turn_of(state):
    w, x, y, z = state.quaternion
    return Rotation.from_quat([x, y, z, w])


def make_world(folder, height, size=400.0, spacing=2.0, **spec):
    """A square world about the origin, from a function of north and east."""
    axis = np.arange(-size / 2, size / 2 + spacing / 2, spacing)
    north, east = np.meshgrid(axis, axis, indexing="ij")
    grid = Grid(north=axis[0], east=axis[0], spacing=spacing)
    world = World("made", WorldFile(origin=Origin(lat=50, lon=5), grid=grid, **spec), height(north, east) + 0 * north)
    save_world(world, folder / "made", chart=False)
    return str(folder / "made")


def usv_sim(*arguments, cwd, **options):
    command = [sys.executable, "-m", "usv_sim", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300, check=False, **options)
