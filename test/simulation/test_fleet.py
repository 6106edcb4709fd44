import numpy as np
import pytest

from support import STORM
from usv_sim import CommandError, Simulation


def crowd(size):
    starts = ({"north": 12 * (i // 8), "east": 12 * (i % 8), "heading_deg": 37 * i % 360} for i in range(size))
    vessels = {f"b{i}": {"model": ("patrol", "wamv")[i % 2], "start": start} for i, start in enumerate(starts)}
    return Simulation.load({"weather": STORM, "vessels": vessels})


def test_arrays_command_and_read_as_each_boat_would():
    together, apart, levers = crowd(6), crowd(6), np.linspace(-1, 1, 6)
    together.fleet.steer(2.0, heading=levers)
    together.fleet.helm(levers, 0.3, where=levers > 0)
    for boat, lever in zip(apart.vessels.values(), levers, strict=True):
        boat.steer(2.0, heading=lever)
        if lever > 0:
            boat.helm(lever, 0.3)
    together.run(10)
    apart.run(10)
    assert together.state_hash() == apart.state_hash()
    for reading in ("position", "attitude", "quaternion", "velocity", "aground"):
        each = [getattr(boat.state, reading) for boat in apart.vessels.values()]
        assert getattr(together.fleet, reading) == pytest.approx(np.array(each), abs=1e-14)


def test_one_bad_value_changes_no_vessel():
    sim = crowd(3)
    for throttle, problem in (([1, np.nan, 1], "b1: throttle is nan"), ([1, 1], "one value, or 3"), ("a", "one value")):
        with pytest.raises(CommandError, match=problem):
            sim.fleet.helm(throttle)
    assert not any(sim.vessels["b0"].orders.values())


def test_threads_change_nothing_even_through_collisions():
    ends = []
    for threads in (1, 2, 3):
        sim = crowd(40)
        sim.threads = threads
        sim.fleet.helm(0.8, 0.4)
        sim.run(15)
        ends.append((sim.state_hash(), list(sim.events), sim.steps))
    assert len(ends[0][1]) > 20
    assert ends[0] == ends[1] == ends[2]
