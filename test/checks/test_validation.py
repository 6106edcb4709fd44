"""The fleet against published figures."""

import math

import numpy as np
import pytest

from support import launch, outside_data
from usv_sim.checks import references
from usv_sim.checks.manoeuvres import EAST, NORTH, Basin, at_heading, overshoots
from usv_sim.checks.trials import run_trials


def test_kvlcc2_matches_the_papers_calculation():
    compared = {name: result for name, result in run_trials("kvlcc2").results.items() if result.published}
    assert len(compared) == 12
    for name, (value, unit, published, _) in compared.items():
        assert value == (pytest.approx(published, rel=0.04) if unit == "L" else pytest.approx(published, abs=2)), name


@pytest.mark.parametrize("name", references.SHIPMMG_RUNS)
def test_kvlcc2_follows_shipmmgs_trajectories(name):
    gap, heading_gap = references.gap_to_shipmmg(outside_data(f"reference/kvlcc2/kvlcc2_{name}.csv"))
    assert gap < 0.5
    assert heading_gap < 2


def test_kvlcc2_with_the_exponential_wake_gives_shipmmgs_indices():
    basin = Basin(references.SHIPMMG_VESSEL)
    basin.find_approach(basin.speed_curve())
    for angle, expected in ((35, (3.1185, 3.0195)), (-35, (2.9715, 2.7564))):
        turn = basin.turn(angle)
        found = at_heading(turn, math.pi / 2, NORTH) / 7, at_heading(turn, math.pi, EAST) / 7
        assert found == pytest.approx(expected, rel=0.005)
    assert overshoots(basin.zigzag(20)) == pytest.approx([11.875, 16.544], abs=0.4)


@pytest.mark.parametrize("case", references.STEADY_CASES, ids=lambda case: f"{case.vessel} {case.condition}")
def test_the_catamarans_match_their_sources(case):
    assert case.run() == pytest.approx(case.expected, rel=case.tolerance)


def test_the_otter_does_not_creep_and_has_the_corrected_inertia():
    sim, boat = launch("otter")
    sim.run(300)
    assert np.abs(boat.state.position[:2]).max() < 1e-4
    model = boat.design.model[0]
    center = model["center_of_gravity"]
    own = model["inertia"] - model["mass"] * (center @ center * np.eye(3) - np.outer(center, center))
    assert [*np.diag(own), abs(own[0, 2])] == pytest.approx([10.65104, 14.52344, 14.13672, 0.38672], abs=1e-4)


def test_patrol_makes_eight_knots():
    sim, boat = launch("patrol")
    boat.helm(1)
    sim.run(60)
    assert boat.state.speed > 8 * 1852 / 3600
