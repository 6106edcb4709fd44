import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import FLEET, RHO, G, barge, launch, sample, turn_of
from usv_sim.vessel.design import load_design


@pytest.mark.parametrize("draft", [0.2, 0.5, 0.9])
def test_a_box_floats_at_its_closed_form_draft_and_gm(draft):
    design = load_design(barge(mass=RHO * 18 * draft))
    gm = draft / 2 + 3.0**2 / (12 * draft) - 0.5
    assert design.draft == pytest.approx(draft, rel=1e-3)
    assert design.floating.metacentric_height(design.rest_pose) == pytest.approx(gm, rel=0.015)


@pytest.mark.parametrize(
    ("disturbance", "read", "inertia", "stiffness"),
    [
        ({"down": 0.03}, lambda s: s.position[2], 9225 + 12000, RHO * G * 18),
        ({"roll": 0.02}, lambda s: s.attitude[0], 9225 * 1.0**2 + 4000, 9225 * G * (0.25 + 9 / 6 - 0.5)),
        ({"pitch": 0.01}, lambda s: s.attitude[1], 9225 * 1.7**2 + 20000, 9225 * G * (0.25 + 36 / 6 - 0.5)),
    ],
)
def test_a_box_has_its_closed_form_natural_periods(disturbance, read, inertia, stiffness):
    sim, boat = launch(barge())
    boat.place(0, 0, **disturbance)
    motion = sample(sim, 30, 0.01, lambda: read(boat.state))
    crossings = np.flatnonzero(motion[:-1] * motion[1:] < 0)
    assert 2 * np.diff(crossings).mean() * 0.01 == pytest.approx(math.tau * math.sqrt(inertia / stiffness), rel=0.005)


@pytest.mark.parametrize("degrees", [5, 10, 17])
def test_a_box_follows_the_wall_sided_formula(degrees):
    heel = math.radians(degrees)
    expected = math.sin(heel) * (1.25 + 1.5 * math.tan(heel) ** 2 / 2)
    assert load_design(barge()).floating.righting_arm(heel) == pytest.approx(expected, rel=0.02)


def test_a_box_on_its_side_has_the_arm_of_its_geometry():
    # The buoyancy is then at half the depth, 0.1 m above the centre of gravity.
    assert load_design(barge()).floating.righting_arm(math.pi / 2) == pytest.approx(0.1, abs=1e-3)


@given(st.tuples(*[st.floats(-math.pi, math.pi)] * 3))
def test_a_sunken_hull_is_lifted_by_its_whole_volume_at_any_attitude(angles):
    _, boat = launch(barge())
    boat.place(0, 0, angles[0], down=20, roll=angles[1], pitch=angles[2])
    lift = turn_of(boat.state).apply(boat.forces["buoyancy"][:3])
    assert lift == pytest.approx([0, 0, -RHO * G * 18 * 1.2], rel=1e-5, abs=1e-3)


@pytest.mark.parametrize("model", FLEET)
@pytest.mark.parametrize(("roll", "pitch"), [(0, math.pi / 2), (0, -math.pi / 2), (math.pi, 0), (2.0, 0.7)])
def test_a_drop_at_any_attitude_settles(model, roll, pitch):
    sim, boat = launch(model)
    boat.place(0, 0, down=-6, roll=roll + 0.01, pitch=pitch)
    sim.run(600)
    assert np.abs(boat.state.velocity[2:]).max() < 0.005
    assert boat.state.speed < 0.2  # a tanker coasts for a long time
    assert abs(boat.state.position[2]) < boat.design.spec.beam


def test_a_boat_heeled_past_its_range_of_stability_capsizes():
    sim, boat = launch("kvlcc2")
    for degrees, ends_upright in ((45, True), (110, False)):
        boat.place(0, 0, roll=math.radians(degrees))
        sim.run(200)
        assert math.cos(boat.state.attitude[0]) == pytest.approx(1 if ends_upright else -1, abs=1e-3)


@pytest.mark.parametrize("model", FLEET)
def test_an_idle_boat_stays_put(model):
    sim, boat = launch(model, {"heading_deg": 37})
    start = boat.state
    sim.run(600)
    assert np.abs(boat.state.position - start.position).max() < 1e-3
    assert np.degrees(np.abs(boat.state.attitude - start.attitude)).max() < 0.01


@given(st.floats(1, 1500), st.floats(-1.5, 1.5), st.floats(-0.5, 0.5))
def test_any_payload_starts_at_rest_with_its_closed_form_sinkage_trim_and_heel(mass, x, y):
    sim, boat = launch(barge(payloads=[{"mass": mass, "position": [x, y, 0]}]))
    total = 9225 + mass
    draft = total / (RHO * 18)
    roll, pitch, _ = boat.state.attitude
    assert boat.state.position[2] == pytest.approx(draft - 0.5, abs=1e-3)
    assert math.tan(roll) == pytest.approx(mass * y / total / (draft / 2 + 9 / (12 * draft) - 0.5), rel=0.03, abs=1e-5)
    assert -math.tan(pitch) == pytest.approx(mass * x / total / (draft / 2 + 3 / draft - 0.5), rel=0.03, abs=1e-5)
    assert np.abs(sample(sim, 3, 0.1, lambda: boat.state.velocity)).max() < 2e-5
