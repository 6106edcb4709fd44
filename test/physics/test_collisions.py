import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import FLEET, axes, barge, launch, sample, turn_of
from usv_sim import CommandError, ConfigError, Simulation
from usv_sim.vessel.hydrostatics import Loading

POST = {"shape": "capsule", "radius": 0.1, "length": 8}
WALL = {"shape": "box", "size": [0.05, 400, 6]}
BUOY = {"shape": "sphere", "radius": 0.5, "motion": "moored"}


def story(sim):
    return [(event.kind, event.vessel, event.other) for event in sim.events]


def momentum_and_energy(sim):
    """Added mass included."""
    momentum, energy = np.zeros(2), 0.0
    for boat in sim.vessels.values():
        spec, velocity = boat.design.spec, boat.state.velocity
        impulse = (Loading.of(spec).matrix() + np.diag(spec.added_mass.values())) @ velocity
        momentum, energy = momentum + turn_of(boat.state).apply(impulse[:3])[:2], energy + velocity @ impulse / 2
    return momentum, energy


def two_barges(start, restitution):
    light = barge(mass=4612.5, draft=0.25, added_mass=axes(2000, 3000, 12000, 4000, 20000, 7000))
    vessels = {"a": {"model": barge(), "start": {"speed": 2}}, "b": {"model": light, "start": start}}
    return Simulation.load({"vessels": {name: keys | {"restitution": restitution} for name, keys in vessels.items()}})


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_a_head_on_collision_gives_the_closed_form_speeds(restitution):
    sim = two_barges({"north": 12, "heading_deg": 180, "speed": 1}, restitution)
    sim.run(5)
    a, b = 9225 + 900, 4612.5 + 2000
    common = (2 * a - b) / (a + b)
    speeds = sim.vessels["a"].state.velocity[0], -sim.vessels["b"].state.velocity[0]
    assert speeds == pytest.approx(
        (common - restitution * 3 * b / (a + b), common + restitution * 3 * a / (a + b)), abs=0.02
    )
    assert story(sim)[:2] == [("contact_begin", "a", "b"), ("contact_begin", "b", "a")]
    assert (*sim.events[0].normal, sim.events[0].closing_speed) == pytest.approx((-1, 0, 0, 3), abs=1e-3)


@given(st.floats(-2.5, 2.5), st.floats(-180, 180), st.floats(0, 0.5), st.floats(0, 1))
def test_any_collision_conserves_momentum_and_gains_no_energy(east, heading, speed, restitution):
    sim = two_barges({"north": 7.5, "east": east, "heading_deg": heading, "speed": speed}, restitution)
    while not sim.events:
        before = momentum_and_energy(sim)
        sim.step()
    after = momentum_and_energy(sim)
    assert after[0] == pytest.approx(before[0], abs=1e-4 * 20_000)
    assert after[1] <= before[1] * (1 + 1e-6)


@pytest.mark.parametrize("side", [1, -1])
def test_a_glancing_hit_on_a_rock_turns_the_boat_away(side):
    sim, boat = launch(
        start={"speed": 4}, obstacles={"rock": {"shape": "sphere", "radius": 2, "north": 15, "east": 2.4 * side}}
    )
    boat.helm(0.8)
    sim.run(8)
    assert story(sim) == [("contact_begin", "usv", "rock"), ("contact_end", "usv", "rock")]
    assert boat.state.attitude[2] * side < -math.radians(3)
    assert boat.state.position[0] > 20


@pytest.mark.parametrize("model", FLEET)
@pytest.mark.parametrize("step", [0.01, 0.2])
@pytest.mark.parametrize("obstacle", [POST, WALL | {"size": [0.01, 0.2, 6]}, WALL], ids=["post", "plate", "wall"])
def test_a_fast_boat_does_not_pass_something_thin(model, step, obstacle):
    sim, boat = launch(model, step=step, obstacles={"it": obstacle | {"north": 0}}, start={"north": -50})
    boat.place(-boat.design.spec.length / 2 - 1.03, 0, speed=10)
    assert sample(sim, 1, 0.2, lambda: boat.state.position[0]).max() < -0.47 * boat.design.spec.length
    assert story(sim)[0] == ("contact_begin", "usv", "it")


def test_a_boat_swept_sideways_does_not_pass_a_post_anywhere_along_its_hull():
    for north in np.linspace(-3, 2.5, 12):
        sim, boat = launch(obstacles={"post": POST | {"north": north, "east": 1.6}})
        boat.place(0, 0, velocity=[0, 10, 0, 0, 0, 0])
        for _ in range(100):
            sim.step()
            x, y, _ = turn_of(boat.state).inv().apply(np.array([north, 1.6, 0]) - boat.state.position)
            assert y > 0.5 or abs(x) > 2.9


def test_one_sustained_touch_gives_one_begin_and_one_end():
    sim, boat = launch(
        "wamv", obstacles={"pier": WALL | {"north": 10}}, weather={"waves": {"height": 0.15, "period": 3}}
    )
    boat.helm(0.1)
    sim.run(120)
    assert boat.state.position[0] == pytest.approx(10 - 2.45, abs=0.1)
    boat.helm(-0.5)
    sim.run(10)
    assert story(sim) == [("contact_begin", "usv", "pier"), ("contact_end", "usv", "pier")]


@pytest.mark.parametrize(
    ("theirs", "ours", "kinds"),
    [
        ("overlap", "block", ["overlap_begin", "overlap_end"]),
        ("block", "overlap", ["overlap_begin", "overlap_end"]),
        ("ignore", "overlap", []),
        ("block", "ignore", []),
    ],
)
def test_the_weaker_response_holds_and_a_gate_does_not_slow_the_boat(theirs, ours, kinds):
    vessels = {"usv": {"start": {"speed": 4}, "responses": {"static": ours}}}
    sim = Simulation.load(
        {"vessels": vessels, "obstacles": {"gate": WALL | {"north": 20, "responses": {"vessel": theirs}}}}
    )
    free = Simulation.load({"vessels": vessels})
    for run in (sim, free):
        run.run(30)
    assert [event.kind for event in sim.events] == kinds
    assert sim.state_hash() == free.state_hash()


@pytest.mark.parametrize(
    ("elevation", "tide", "hits"), [(-3.4, 0, True), (-3.4, 0.5, False), (4.5, 0, False), (4.5, 1.0, True)]
)
def test_a_boat_passes_over_what_is_deep_and_under_what_is_high(elevation, tide, hits):
    sim, _ = launch(
        start={"speed": 4}, tide={"mean": tide}, obstacles={"it": WALL | {"north": 15, "elevation": elevation}}
    )
    sim.run(10)
    assert bool(sim.events) == hits


def test_a_buoy_bobs_gives_way_and_comes_back():
    sim, boat = launch(
        start={"north": -20, "speed": 3}, obstacles={"buoy": BUOY | {"east": 0.4}}, weather={"waves": {"height": 0.4}}
    )
    boat.steer(3, heading=0)
    places = sample(
        sim, 120, 0.1, lambda: [*sim.obstacles["buoy"], sim.sea.height(*sim.obstacles["buoy"][:2], sim.time)]
    )
    assert 1 < np.hypot(places[:, 0], places[:, 1] - 0.4).max() <= 6.8
    assert places[-1, :2] == pytest.approx([0, 0.4])
    assert (places[:, 2] == -places[:, 3]).all()
    assert boat.state.position[0] > 330


def test_a_drifting_log_goes_with_the_current_and_the_wind_until_a_wall_stops_it():
    log = {
        "shape": "capsule",
        "radius": 0.2,
        "length": 3,
        "lying": True,
        "heading_deg": 90,
        "motion": "drifting",
        "east": 60,
        "leeway": 0.03,
    }
    weather = {"current": {"speed": 0.5}, "wind": {"speed": 10.5, "from_deg": 180}}
    sim, _ = launch(start={"east": -500}, weather=weather, obstacles={"log": log, "wall": WALL | {"north": 100}})
    sim.run(100)
    assert sim.obstacles["log"][:2] == pytest.approx((100 * (0.5 + 0.03 * 10), 60))
    sim.run(200)
    assert sim.obstacles["log"][0] == pytest.approx(100 - 0.225, abs=0.02)


def test_obstacles_are_added_moved_and_removed_and_a_reset_undoes_it():
    sim, boat = launch(origin={"lat": 50, "lon": 5})
    latitude, longitude = sim.world.geodesy.to_geodetic(10, 0)
    sim.obstacles.add("wall", **WALL, lat=latitude, lon=longitude)
    boat.helm(0.4)
    for edit, stops_at in ((lambda: None, 10), (lambda: sim.obstacles.move("wall", north=30), 30)):
        edit()
        sim.run(40)
        assert boat.state.position[0] == pytest.approx(stops_at - 3.5, abs=0.1)
    sim.obstacles.remove("wall")
    assert [event.kind for event in sim.events].count("contact_begin") * 2 == len(sim.events)
    sim.obstacles.add("post", **POST, east=50)
    sim.run(20)
    assert boat.state.position[0] > 40
    sim.reset()
    assert not sim.obstacles


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"remove": ["red1"]}, "no obstacle 'red1'. Did you mean 'red_1'"),
        ({"remove": ["red_1"], "add": {"red_2": BUOY}}, "'red_2' is taken"),
        ({"add": {"usv": BUOY}}, "'usv' is taken"),
        ({"add": {"a": {"shape": "box", "radius": 1}}}, "a box takes size"),
        ({"move": {"red_1": {"north": math.nan}}}, "finite"),
    ],
)
def test_a_bad_edit_names_the_cause_and_changes_nothing(edit, message):
    sim, _ = launch(world="harbor")
    before = dict(sim.obstacles)
    with pytest.raises((CommandError, ConfigError), match=message):
        sim.obstacles.edit(edit)
    assert dict(sim.obstacles) == before


def test_something_put_inside_a_boat_pushes_it_out_gently():
    sim, boat = launch()
    sim.obstacles.add("wall", **WALL, heading_deg=90, east=0.3)
    assert sample(sim, 10, 0.1, lambda: boat.state.speed).max() < 0.1
    assert boat.state.position[1] == pytest.approx(0.3 - 1.2, abs=0.06)


def test_a_crowd_stays_in_its_pen_never_overlaps_and_repeats():
    pen = {
        f"wall{i}": WALL
        | {"north": 30 * math.cos(i * math.pi / 2), "east": 30 * math.sin(i * math.pi / 2), "heading_deg": 90 * i}
        for i in range(4)
    }
    floats = {
        f"float{i}": BUOY | {"north": 5 * i - 20, "east": 27, "motion": ("moored", "drifting")[i % 2]} for i in range(8)
    }
    vessels = {
        f"b{i}": {"model": FLEET[i % 5], "start": {"north": 9 * (i // 8) - 22, "east": 6 * (i % 8) - 22}}
        for i in range(48)
    }
    sim = Simulation.load({"vessels": vessels, "obstacles": pen | floats})

    def run():
        random = np.random.default_rng(1)
        for _ in range(20):
            for boat in sim.vessels.values():
                boat.helm(random.uniform(-0.3, 0.7), random.uniform(-1, 1))
            sim.run(3)
            places = np.array([boat.state.position[:2] for boat in sim.vessels.values()])
            assert np.abs(places).max() < 30
            assert (np.linalg.norm(places - places[:, None], axis=2) + 9 * np.eye(48)).min() > 0.9
        return sim.state_hash(), story(sim)

    first = run()
    sim.reset()
    assert run() == first
    assert len(first[1]) > 100
