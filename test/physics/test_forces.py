import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import FLEET, RHO, axes, barge, launch, sample
from usv_sim.physics.forces.hull import crossflow_integrals, flow_past, hull_force
from usv_sim.physics.forces.propulsors import propeller_thrust
from usv_sim.physics.trig import angle_of, arc_ratio, sin_cos
from usv_sim.vessel.design import load_design

INSTANT_RUDDER = {"rudder": {"rate_deg": 1e9}}


def forces_at(model, velocity, **orders):
    sim, boat = launch(model)
    boat.actuate(**orders)
    sim.run(5 if model == "patrol" else 0.01)
    boat.place(0, 0, roll=0, pitch=0, velocity=velocity)
    return boat


def test_each_mmg_term_matches_the_hand_calculation():
    model = {"base": "kvlcc2", "mmg": {"r0": 0.022}, "actuators": INSTANT_RUDDER}
    forces = forces_at(model, [1, -0.15, 0, 0, 0, 0.05], propeller=11.8516, rudder=math.radians(20)).forces
    munk = (2513.21 - 247.94) * 1 * -0.15
    assert forces["hull"][[0, 1, 5]] - [0, 0, munk] == pytest.approx([-35.051, 149.590, -3.405], abs=2e-3)
    assert forces["propeller"][0] == pytest.approx(47.221, abs=2e-3)
    assert forces["rudder"][[0, 1, 5]] == pytest.approx([-4.092, -24.060, 82.767], abs=2e-3)


def test_the_munk_moment_is_counted_once():
    # With every force at the height of the origin, roll does not couple in, and the 3-DOF accelerations must result.
    level = {"propeller": {"position": [-3.36, 0, 0.2]}, "rudder": {"rate_deg": 1e9}}
    model = {
        "base": "kvlcc2",
        "mmg": {"r0": 0.022},
        "actuators": level,
        "center_of_gravity": [0.25, 0, 0],
        "windage": {"front_area": 0, "side_area": 0},
    }
    boat = forces_at(model, [1, -0.15, 0, 0, 0, 0.05], propeller=11.8516, rudder=math.radians(20))
    assert boat.acceleration[[0, 1, 5]] == pytest.approx([-0.0094520, -0.0091076, 0.0028191], rel=2e-3)


@pytest.mark.parametrize(
    ("from_port_deg", "expected"),
    [
        (0, [-100.98, 0, 0, 0]),
        (30, [-105.80, 266.55, 205.24, 271.74]),
        (-30, [-105.80, -266.55, -205.24, -271.74]),
        (90, [0, 440.64, 339.29, -132.19]),
        (150, [114.77, 265.05, 204.09, -429.23]),
        (180, [110.16, 0, 0, 0]),
    ],
)
def test_wind_matches_blendermanns_speed_boat(from_port_deg, expected):
    _, boat = launch(
        {"base": "patrol", "windage": {"exposure": 1}}, weather={"wind": {"speed": 10, "from_deg": -from_port_deg}}
    )
    assert boat.forces["wind"][[0, 1, 3, 5]] == pytest.approx(expected, abs=0.02)


@given(st.floats(-3, 3), st.floats(-6, 6))
def test_crossflow_drag_is_its_integral(v, spin):
    x = (np.arange(20_000) + 0.5) / 20_000 - 0.5
    drag = (v + spin * x) * np.abs(v + spin * x)
    assert crossflow_integrals(v, spin) == pytest.approx((drag.mean(), (x * drag).mean()), abs=1e-6)


def test_a_spinning_box_matches_the_closed_form_moment():
    model = barge(damping={"linear": axes(0), "quadratic": axes(0), "crossflow": 1.2})
    moment = forces_at(model, [0, 0, 0, 0, 0, 0.5]).forces["hull"][5]
    assert moment == pytest.approx(-RHO * 1.2 * 0.5 * 6.0**4 * 0.5**2 / 64)


@pytest.mark.parametrize("name", FLEET)
@given(st.tuples(*[st.floats(-4, 4)] * 6))
def test_the_hull_only_takes_energy(name, velocity):
    model = load_design(name).model[0]
    assert np.dot(hull_force(model, velocity, flow_past(model, velocity), 1.0), velocity) <= 1e-6


def test_the_hull_force_has_no_jump_from_ahead_round_to_astern():
    model = load_design("kvlcc2").model[0]
    velocities = [(math.cos(a), math.sin(a), 0.0, 0.0, 0.0, 0.05) for a in np.linspace(-math.pi, math.pi, 3601)]
    forces = np.array([hull_force(model, velocity, flow_past(model, velocity), 1.0) for velocity in velocities])
    assert (np.abs(np.diff(forces, axis=0)).max(axis=0) <= 0.03 * np.abs(forces).max(axis=0)).all()
    assert forces[0, 0] > 0 > forces[1800, 0]


@pytest.mark.parametrize(
    ("angle", "expected"), [(90, -0.7701), (135, -0.5602), (180, -0.1828), (-135, 0.3462), (-90, 0.7081), (-45, 0.6787)]
)
def test_the_propeller_follows_the_b4_70_in_the_other_quadrants(angle, expected):
    propeller = load_design("patrol").model[0]["propulsors"][0]
    shaft, inflow = math.cos(math.radians(angle)) / (0.7 * math.pi * 0.38), math.sin(math.radians(angle))
    # Its bollard K_T is 3% above that of the four-quadrant measurements.
    assert propeller_thrust(propeller, shaft, inflow) * 8 / math.pi == pytest.approx(expected, rel=0.04)


@pytest.mark.parametrize("name", ["patrol", "kvlcc2"])
def test_thrust_has_no_jump_between_quadrants(name):
    propeller = load_design(name).model[0]["propulsors"][0]
    angles = np.linspace(-math.pi, math.pi, 7201)
    thrust = [propeller_thrust(propeller, math.cos(a) / propeller["diameter"], math.sin(a)) for a in angles]
    assert np.abs(np.diff(thrust)).max() < 0.005 * np.ptp(thrust)


def test_a_tilted_shaft_thrusts_along_itself():
    model = {"base": "patrol", "actuators": {"propeller": {"tilt_deg": 10, "lag": 0}}}
    x, _, z, _, moment, _ = forces_at(model, [0] * 6, propeller=10).forces["propeller"]
    assert -z / x == pytest.approx(math.tan(math.radians(10)))
    assert moment == pytest.approx(0.35 * x + 2.95 * z)


def test_the_shaft_lags_and_the_rudder_is_rate_limited():
    sim, boat = launch({"base": "patrol", "actuators": {"propeller": {"lag": 0.5}, "rudder": {"rate_deg": 20}}})
    boat.actuate(propeller=10, rudder=0.6)
    sim.run(0.5)
    assert boat.actuators == pytest.approx({"propeller": 10 * (1 - 1 / math.e), "rudder": math.radians(10)}, rel=1e-4)


def test_the_rudder_stalls():
    def side_force(degrees):
        model = {"base": "patrol", "actuators": {"rudder": {"stall_deg": 20, "rate_deg": 1e9}}}
        return -forces_at(model, [3, 0, 0, 0, 0, 0], rudder=math.radians(degrees)).forces["rudder"][1]

    assert 0 < side_force(10) < side_force(20) > side_force(33)


def test_the_slipstream_gives_the_rudder_its_closed_form_force_at_rest():
    boat = forces_at({"base": "kvlcc2", "actuators": INSTANT_RUDDER}, [0] * 6, propeller=10, rudder=0.3)
    flow = math.sqrt(0.216 / 0.345) * 0.5 * 1.09 * 10 * 0.216 * math.sqrt(8 * 0.2931 / math.pi)
    normal = 0.5 * 1000 * 0.0539 * 2.747 * flow**2 * math.sin(0.3)
    assert boat.forces["rudder"][1] == pytest.approx(-1.312 * normal * math.cos(0.3))


def test_going_astern_reverses_the_rudder():
    assert forces_at("patrol", [-2, 0, 0, 0, 0, 0], rudder=0.3).forces["rudder"][5] < 0


def test_the_boat_trims_under_power_and_heels_out_of_a_turn():
    sim, boat = launch("patrol")
    boat.helm(1, 0)
    assert sample(sim, 3, 0.1, lambda: boat.state.attitude[1]).mean() > 0
    sim.run(30)
    boat.helm(rudder=1)
    sim.run(30)
    assert boat.state.velocity[5] > 0
    assert boat.state.attitude[0] < -math.radians(0.5)


@pytest.mark.parametrize("model", FLEET)
def test_actuators_out_of_the_water_do_nothing(model):
    sim, boat = launch(model)
    boat.helm(1, 0.5)
    sim.run(3)
    assert boat.forces["propeller"][0] > 0
    boat.place(0, 0, speed=3, down=-2)
    assert not boat.forces["propeller"].any()
    assert not boat.forces["rudder"].any()


def test_a_steered_thruster_turns_anticlockwise_from_above_as_in_vrx():
    sim, boat = launch("wamv")
    boat.actuate(left=500, left_angle=math.pi / 2)
    sim.run(0.3)
    assert boat.forces["propeller"][[0, 1, 5]] == pytest.approx([0, -500, 500 * 2.652], abs=1e-6)


@given(st.floats(-0.5, 0.5))
def test_the_fast_trigonometry_is_accurate(turns):
    angle = math.tau * turns
    assert sin_cos(np.float32(turns)) == pytest.approx((math.sin(angle), math.cos(angle)), abs=2e-6)
    assert angle_of(math.cos(angle), math.sin(angle), 1.0) == pytest.approx(angle, abs=3e-7)
    assert math.sin(angle / 6) * arc_ratio(math.sin(angle / 6) ** 2) == pytest.approx(angle / 6, abs=1e-7)
