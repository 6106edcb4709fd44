import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import FLEET, NO_WINDAGE, STORM, G, axes, barge, launch, sample, turn_of
from usv_sim.physics.attitude import angles_from, quaternion_from
from usv_sim.physics.rigid_body import coriolis
from usv_sim.vessel.design import load_design
from usv_sim.vessel.hydrostatics import Loading

velocities = st.tuples(*[st.floats(-5, 5)] * 6)
LOPSIDED = barge(center_of_gravity=[0.2, 0.05, -0.1], payloads=[{"mass": 300, "position": [1, -0.5, -0.4]}])


def mass_matrix(design):
    return Loading.of(design.spec).matrix() + np.diag(design.spec.added_mass.values())


@given(velocities)
def test_coriolis_forces_do_no_work(velocity):
    forces = coriolis(load_design(LOPSIDED).model[0], velocity, velocity)
    assert np.dot(forces, velocity) == pytest.approx(0, abs=1e-7)


def test_the_munk_moment_matches_the_closed_form():
    velocity = (2.0, 0.5, 0.0, 0.0, 0.0, 0.0)
    assert coriolis(load_design(barge()).model[0], velocity, velocity)[5] == pytest.approx((3000 - 900) * 2.0 * 0.5)


def test_a_tumbling_body_falls_at_g_and_keeps_its_angular_momentum():
    sim, boat = launch(LOPSIDED | {"added_mass": axes(0)})
    loading = Loading.of(boat.design.spec)
    own = loading.inertia - loading.mass * (
        loading.center @ loading.center * np.eye(3) - np.outer(loading.center, loading.center)
    )

    def momenta():
        turn, velocity = turn_of(boat.state), boat.state.velocity
        return turn.apply(velocity[:3] + np.cross(velocity[3:], loading.center)), turn.apply(own @ velocity[3:])

    boat.place(0, 0, down=-500, velocity=[3, -1, 0, 1.0, -2.0, 0.7])
    before = momenta()
    sim.run(5)
    assert momenta()[0] == pytest.approx(before[0] + [0, 0, 5 * G], abs=1e-4)
    assert momenta()[1] == pytest.approx(before[1], rel=1e-6)


def test_the_step_is_of_fourth_order():
    def end(step):
        sim, boat = launch(LOPSIDED, step=step)
        boat.place(0, 0, down=-500, velocity=[0.3, 0, 0, 0.2, -0.3, 0.1])
        sim.run(0.4)
        return boat.state.velocity

    coarse, fine = (np.linalg.norm(end(step) - end(0.001)) for step in (0.02, 0.01))
    assert coarse / fine == pytest.approx(16, rel=0.15)


@pytest.mark.parametrize("model", ["patrol", "otter"])
def test_with_ten_times_its_mass_added_an_unpowered_boat_never_gains_energy(model):
    spec = load_design(model).spec
    added = axes(*(10 * spec.mass * np.array([0.3, 1, 1, *np.square(spec.gyration)])))
    sim, boat = launch({"base": model, "added_mass": added})
    design, matrix = boat.design, mass_matrix(boat.design)
    cells, loading = design.hull.cells[0], Loading.of(design.spec)

    def energy():
        state = boat.state
        down = turn_of(state).as_matrix()[2]
        potential = -loading.mass * G * (state.position[2] + down @ loading.center)
        half = np.sqrt(cells["xx"] * down[0] ** 2 + cells["yy"] * down[1] ** 2 + cells["zz"] * down[2] ** 2)
        for side in (1, -1):  # the work done in pushing each cell under
            depth = state.position[2] + cells["x"] * down[0] + side * cells["y"] * down[1] + cells["z"] * down[2]
            under = np.where(depth > half, depth, np.clip(depth + half, 0, None) ** 2 / (4 * half))
            potential += spec.water_density * G * (cells["volume"] @ under)
        return state.velocity @ matrix @ state.velocity / 2 + potential

    boat.place(0, 0, velocity=[1.5, 0.8, 0.1, 0.3, 0.05, 0.5])
    history = sample(sim, 60, 0.05, energy)
    assert np.diff(history).max() < 1e-6 * np.ptp(history)


@pytest.mark.parametrize("model", FLEET)
@pytest.mark.parametrize("axis", range(6))
def test_a_push_in_each_axis_decays(model, axis):
    sim, boat = launch(model)
    boat.place(0, 0, velocity=0.3 * np.eye(6)[axis])
    sim.run(4000 if model == "kvlcc2" else 300)  # the MMG method has no linear damping
    assert np.abs(boat.state.velocity).max() < 0.03


def test_turning_the_boat_and_the_weather_together_changes_nothing_aboard():
    def history(turn):
        weather = {
            name: {k: (v + turn) % 360 if k.endswith("_deg") else v for k, v in part.items()}
            for name, part in STORM.items()
        }
        sim, boat = launch("patrol", {"heading_deg": 10 + turn}, weather=weather)
        boat.helm(0.7, 0.3)
        return sample(sim, 30, 1, lambda: [*boat.state.velocity, *boat.state.attitude[:2]])

    for turn in (90, 137.5, 300):
        assert history(turn) == pytest.approx(history(0), abs=1e-4)


@pytest.mark.parametrize("waves", [None, STORM["waves"]])
def test_in_a_uniform_current_the_track_is_the_still_water_track_plus_the_drift(waves):
    def track(**weather):
        sim, boat = launch("patrol", weather={"waves": waves, **weather})
        boat.helm(0.6, 0.2)
        return sample(sim, 60, 1, lambda: boat.state.position[:2])

    # The air moves with the water, so that all of the scene drifts.
    carried = track(current={"speed": 0.8, "to_deg": 60}, wind={"speed": 0.8, "from_deg": 240})
    drift = np.outer(np.arange(1, 61), 0.8 * np.array([0.5, math.sqrt(0.75)]))
    assert carried == pytest.approx(track() + drift, abs=2e-3)


@given(st.floats(-3.1, 3.1), st.floats(-1.5, 1.5), st.floats(-3.1, 3.1))
def test_attitudes_match_an_independent_rotation(roll, pitch, heading):
    from scipy.spatial.transform import Rotation

    x, y, z, w = Rotation.from_euler("ZYX", [heading, pitch, roll]).as_quat()
    assert abs(np.dot(quaternion_from(roll, pitch, heading), [w, x, y, z])) == pytest.approx(1)
    assert angles_from((w, x, y, z)) == pytest.approx((roll, pitch, heading), abs=1e-9)


@pytest.mark.parametrize(("frame", "direction"), [("body", [0, 1]), ("world", [1, 0])])
def test_a_push_gives_the_acceleration_of_newtons_law(frame, direction):
    sim, boat = launch(barge(added_mass=axes(775), windage=NO_WINDAGE), {"heading_deg": 90})
    boat.push([1000, 0, 0], frame=frame)
    sim.run(10)
    assert boat.state.position[:2] == pytest.approx(np.multiply(direction, 0.5 * 0.1 * 10**2), abs=1e-3)
    boat.push(torque=[0, 0, 500], frame=frame)
    assert boat.acceleration[[0, 5]] == pytest.approx([0, 500 / (9225 * 1.8**2 + 775)], abs=1e-6)
