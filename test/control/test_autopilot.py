import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import FLEET, G, launch, sample

BREEZE = {"wind": {"speed": 6, "from_deg": 290}, "current": {"speed": 0.2, "to_deg": 45}}


def thrusters(*mounts, **shared):
    return {
        "type": "barge",
        "length": 4,
        "beam": 2,
        "draft": 0.25,
        "mass": 2050,
        "actuators": {
            f"t{i}": {
                "type": "thruster",
                "position": [x, y, 0.3],
                "yaw_deg": yaw,
                "max_thrust": 900,
                "max_astern_thrust": 500,
                **shared,
            }
            for i, (x, y, yaw) in enumerate(mounts)
        },
    }


HOLONOMIC = {
    "T": "wamv_t",
    "X": thrusters((-1.8, -0.9, -45), (-1.8, 0.9, 45), (1.8, -0.9, 45), (1.8, 0.9, -45)),
    "azimuths": thrusters((-1.6, 0, 0), (1.6, 0, 0), steering={"max_angle_deg": 180}),
    "stern azimuths": thrusters((-1.0, -0.9, 0), (-1.0, 0.9, 0), steering={"max_angle_deg": 90}),
}


def distance_from(track, corners):
    def to_leg(a, b):
        share = np.clip((track - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
        return np.linalg.norm(track - a - share[:, None] * (b - a), axis=1)

    return np.min([to_leg(a, b) for a, b in pairwise(corners)], axis=0)


def sail(sim, boat):
    """Returns the greatest distance from a dog-leg route, in lengths."""
    spec = boat.design.spec
    corners = spec.length * np.array([(0, 0), (20, 0), (20, 20), (0, 30), (0, 50)])
    boat.follow(corners[1:])
    track = []
    while not sim.events and sim.time < 600 * spec.length / spec.top_speed:
        track.extend(sample(sim, *[0.3 * spec.length / spec.top_speed] * 2, lambda: boat.state.position[:2]))
    assert [event.kind for event in sim.events] == ["route_finished"]
    assert math.dist(track[-1], corners[-1]) < 2 * spec.length
    return distance_from(np.array(track), corners).max() / spec.length


@pytest.mark.parametrize("model", FLEET)
def test_every_vessel_sails_a_route_in_weather(model):
    assert sail(*launch(model, weather=BREEZE | {"waves": {"height": 0.3, "period": 4}})) < 2.5


@st.composite
def plausible_boats(draw):
    kind = draw(st.sampled_from(["monohull", "catamaran", "barge"]))
    ranges = {
        "monohull": [(2.3, 7), (0.15, 0.45), (0.3, 0.8), (0.15, 1.0)],
        "catamaran": [(1.6, 3.5), (0.07, 0.2), (0.15, 0.35), (0.15, 1.0)],
        "barge": [(2, 5), (0.08, 0.3), (1, 1), (0.15, 0.35)],
    }
    length = draw(st.floats(1, 50))
    slimness, depth, block, froude = (draw(st.floats(*limits)) for limits in ranges[kind])
    return {
        "type": kind,
        "length": length,
        "beam": length / slimness,
        "draft": length / slimness * depth,
        "mass": 1025 * block * length**3 * depth / slimness**2,
        "top_speed": froude * math.sqrt(G * length),
        "propulsion": draw(
            st.sampled_from(["propeller_rudder", "twin_propeller_rudder", "outboard", "twin_thrusters"])
        ),
    }


@settings(max_examples=150)
@given(plausible_boats())
def test_any_boat_floats_level_reaches_its_speed_and_follows_a_route(model):
    sim, boat = launch(model)
    assert boat.design.draft == pytest.approx(model["draft"], rel=0.02)
    assert np.abs(boat.state.attitude).max() < 1e-3
    boat.helm(1, 0)
    sim.run(150 * model["length"] / model["top_speed"])
    assert boat.state.speed == pytest.approx(model["top_speed"], rel=0.03)
    sim.reset()
    assert sail(sim, boat) < 3.5


@pytest.mark.parametrize("model", FLEET)
def test_the_helm_drives_and_turns_every_vessel(model):
    for throttle, rudder in ((0.6, 0.5), (0.6, -0.5), (-0.6, 0)):
        sim, boat = launch(model)
        boat.helm(throttle, rudder)
        sim.run(20)
        assert boat.state.velocity[0] * throttle > 0.05
        assert np.sign(boat.state.velocity[5].round(3)) == np.sign(rudder)


def test_the_helm_goes_through_the_users_tables():
    tables = {
        "propeller": {"throttle": [[0, 0], [0.5, 12], [1, 16]]},
        "rudder": {"helm_deg": [[0, 0], [0.5, 10], [1, 30]]},
    }
    _, boat = launch({"base": "patrol", "actuators": tables})
    boat.helm(0.25, -0.75)
    assert boat.orders == pytest.approx({"propeller": 6, "rudder": math.radians(-20)})
    boat.actuate(propeller=3)
    boat.helm(rudder=1)
    assert boat.orders == pytest.approx({"propeller": 3, "rudder": math.radians(30)})


@pytest.mark.parametrize("model", FLEET)
def test_it_holds_a_speed_with_a_heading_or_a_turn_rate(model):
    sim, boat = launch(model, weather=BREEZE)
    boat.steer(1.2, heading=2.0)
    sim.run(150)
    assert (boat.state.velocity[0], boat.state.attitude[2]) == pytest.approx((1.2, 2.0), abs=0.01)
    sim, boat = launch(model)
    boat.steer(1.2, turn_rate=-0.04)
    sim.run(150)
    assert boat.state.velocity[[0, 5]] == pytest.approx((1.2, -0.04), rel=0.02)


@pytest.mark.parametrize("layout", HOLONOMIC)
@pytest.mark.parametrize(("forward", "sideways"), [(0.6, 0.15), (-0.3, -0.15), (0, 0.2)])
def test_a_boat_that_can_sway_holds_both_speeds_and_a_heading(layout, forward, sideways):
    sim, boat = launch(HOLONOMIC[layout])
    assert boat.can_sway
    boat.steer(forward, sideways, heading=1.0)
    sim.run(90)
    assert (*boat.state.velocity[:2], boat.state.attitude[2]) == pytest.approx((forward, sideways, 1.0), abs=0.01)


@pytest.mark.parametrize("layout", HOLONOMIC)
def test_asking_too_much_keeps_within_limits_and_keeps_the_heading(layout):
    sim, boat = launch(HOLONOMIC[layout])
    boat.steer(20, -20, heading=0)
    history = sample(sim, 60, 0.2, lambda: [boat.state.attitude[2], *boat.orders.values()])
    low, high = np.transpose([(servo.low, servo.high) for servo in boat.servos.values()])
    assert ((low <= history[:, 1:]) & (history[:, 1:] <= high)).all()
    assert np.degrees(np.abs(history[100:, 0])).max() < 2


@pytest.mark.parametrize("model", ["patrol", "otter", "wamv", "wamv_t"])
def test_it_keeps_station_against_wind_and_current(model):
    sim, boat = launch(model, weather=BREEZE)
    boat.hold()
    offsets = sample(sim, 600, 1, lambda: np.hypot(*boat.state.position[:2]))
    assert offsets[100:].max() < (0.01 if boat.can_sway else 1.2) * boat.design.spec.length


def test_a_looped_route_goes_round_again_and_each_boat_keeps_its_own():
    square = [{"north": 60}, {"north": 60, "east": 60}, {"east": 60}, {"north": 0}]
    from usv_sim import Simulation

    sim = Simulation.load(
        {"vessels": {"a": {"start": {"east": -300}}, "b": {"route": {"points": square, "loop": True}}}}
    )
    sim.run(30)
    sim.vessels["a"].follow([(100, -300), (100, -400)])
    north = sample(sim, 400, 1, lambda: sim.vessels["b"].state.position[0])
    assert (np.diff((north > 30).astype(int)) == 1).sum() >= 4
    assert [(event.kind, event.vessel) for event in sim.events] == [("route_finished", "a")]
