"""A frictionless barge coasts north at exactly 2 m/s, so what each check measures has a closed form."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path

from support import STORM, barge, make_world
from usv_sim import ConfigError, Simulation
from usv_sim.scoring.geometry import path_distances


def coast(*checks, others=None, **keys):
    vessels = {"usv": {"model": barge(), "start": {"speed": 2}}} | (others or {})
    return Simulation.load({"vessels": vessels, "checks": list(checks), "duration": 60} | keys)


def judged(check, **keys):
    sim = coast(check, **keys)
    sim.run()
    return sim.verdict().results[0]


def at(north, east=0):
    return {"north": north, "east": east}


def gate(north, port=-5, starboard=5):
    return {"port": at(north, port), "starboard": at(north, starboard)}


def square(north, east, half):
    return [at(north + a * half, east + b * half) for a, b in ((1, 1), (1, -1), (-1, -1), (-1, 1))]


POST = {"obstacles": {"post": {"shape": "sphere", "radius": 1, "north": 44}}}
MOORED = {"others": {"other": {"model": barge(), "start": at(60, 13)}}}


@pytest.mark.parametrize(
    ("check", "keys", "passed", "time", "value", "words"),
    [
        ({"kind": "reach", **at(50), "radius": 10, "by": 21}, {}, True, 20, None, "north 40.0"),
        ({"kind": "reach", **at(50), "radius": 10, "by": 15}, {}, False, 15, 20, "10.0 m too far"),
        ({"kind": "reach", **at(50), "radius": 10, "hold": 8}, {}, True, 28, None, "done"),
        ({"kind": "reach", **at(50), "radius": 10, "hold": 11}, {}, False, 60, 0, "not for 11 s"),
        ({"kind": "reach", **at(50), "radius": 10, "max_speed": 1}, {}, False, 60, 0, "1 m/s or less"),
        ({"kind": "reach", **at(50), "radius": 10, "heading_deg": 350}, {}, True, 20, None, "done"),
        ({"kind": "reach", **at(50), "radius": 10, "heading_deg": 20}, {}, False, 60, 0, "heading 20"),
        ({"kind": "waypoints", "points": [at(20), at(80)], "radius": 2}, {}, True, 39, None, "done"),
        ({"kind": "waypoints", "points": [at(79.99), at(20)], "radius": 2}, {}, False, 60, 58, "waypoint 2 of 2"),
        ({"kind": "gates", "gates": [gate(21), gate(81)]}, {}, True, 40.5, None, "done"),
        ({"kind": "gates", "gates": [gate(21), gate(81, 3, 9)]}, {}, False, 60, 3, "gate 2 of 2"),
        ({"kind": "gates", "gates": [gate(21, 5, -5)]}, {}, False, 60, 0, "the right way"),
        ({"kind": "no_contact"}, {}, True, None, 0, "no contact"),
        ({"kind": "no_contact"}, POST, False, 20, 2, "touched post at 2.00 m/s"),
        ({"kind": "no_contact", "until": 19}, POST, True, None, 0, "no contact"),
        ({"kind": "no_contact", "allow": ["post"], "max_speed": 2.1}, POST, True, None, 0, "no hard contact"),
        ({"kind": "no_contact", "allow": ["obstacle"], "max_speed": 1}, POST, False, 20, 2, "not 1"),
        ({"kind": "speed", "most": 3, "until": 70}, {}, False, None, 2, "ended before 70 s"),
        ({"kind": "keep_out", **at(50, 12), "radius": 10}, {}, True, 25, 2, "at least 2.00 m"),
        ({"kind": "keep_out", **at(50, 6), "radius": 10}, {}, False, 21, -4, "4.00 m beyond"),
        ({"kind": "keep_out", "points": square(50, 12, 10)}, {}, True, None, 2, "at least 2.00 m"),
        ({"kind": "keep_out", "points": square(50, 7, 10)}, {}, False, 20, -3, "north 40.0"),
        ({"kind": "separation", "least": 9}, MOORED, True, None, 10, "distance to other"),
        ({"kind": "separation", "least": 17}, MOORED, False, 30 - (3 + math.sqrt(400 - 169)) / 2, 10, "7.00 m beyond"),
        ({"kind": "cross_track", "points": [at(0), at(160, 120)], "most": 80}, {}, True, 60, 72, "at most 72.00 m"),
        ({"kind": "cross_track", "points": [at(0), at(160, 120)], "most": 30}, {}, False, 25, 72, "42.00 m beyond"),
        ({"kind": "speed", "most": 2.1}, {}, True, None, 2, "at most 2.00 m/s"),
        ({"kind": "speed", "most": 1.5, "after": 7}, {}, False, 7, 2, "0.50 m/s beyond"),
        ({"kind": "speed", "most": 3, "after": 70}, {}, False, None, None, "ended before its start"),
        ({"kind": "station_keeping", **at(60), "most": 31}, {}, True, 60, 30, "scored 30.000"),
        ({"kind": "station_keeping", "after": 30, "most": 80}, {}, False, 60, 90.01, "too much"),
        # 2 + 0.75² × π/2 at the first, and 5 at the second.
        (
            {"kind": "wayfinding", "points": [at(80, 2) | {"heading_deg": 90}, at(9, -5)], "most": 4},
            {},
            True,
            60,
            3.9418,
            "3.942",
        ),
        ({"kind": "wayfinding", "points": [at(80, 2), at(130)], "most": 4}, {}, False, 60, 6, "2.000 too much"),
    ],
)
def test_a_check_says_what_when_where_and_by_how_much(check, keys, passed, time, value, words):
    result = judged(check, **keys)
    assert result.passed is passed
    assert words in result.message
    assert result.value == pytest.approx(value, abs=0.005)
    if time is not None:
        assert result.time == pytest.approx(time, abs=0.021)
        assert result.position[0] == pytest.approx(2 * time + 3 * (check["kind"] == "no_contact"), abs=0.05)


@pytest.mark.parametrize(("least", "passed"), [(3, True), (5, False)])
def test_clearance_is_under_the_bow_on_a_rising_bottom(tmp_path, least, passed):
    result = judged({"kind": "clearance", "least": least}, world=make_world(tmp_path, lambda north, _: north / 20 - 10))
    assert (result.passed, result.value) == (passed, pytest.approx(9.5 - 123 / 20, abs=1e-3))
    assert result.time == pytest.approx(60 if passed else 43.5, abs=0.02)


@pytest.mark.parametrize(("most", "passed"), [(11, True), (9, False)])
def test_roll_is_caught_at_its_peak_however_the_run_is_stepped(most, passed):
    sim = coast({"kind": "roll", "most_deg": most, "after": 0.5})
    sim.vessels["usv"].place(0, 0, roll=math.radians(10))
    sim.run()
    result = sim.verdict().results[0]
    assert (result.passed, result.value) == (passed, pytest.approx(10, abs=0.1))


def test_nothing_is_missed_between_long_steps(tmp_path):
    sliver = [at(50.9, -5), at(50.9, 5), at(50.95, 5), at(50.95, -5)]
    world = make_world(tmp_path, lambda north, _: np.where(abs(north - 50.5) < 0.1, -7.0, -9.0), 260, 0.25)
    checks = (
        {"kind": "keep_out", "points": sliver},
        {"kind": "keep_out", **at(31), "radius": 0.05},
        {"kind": "reach", **at(71), "radius": 0.05},
        {"kind": "clearance", "least": 7.5},
    )
    sim = coast(*checks, step=1, world=world)
    sim.run()
    assert [result.passed for result in sim.verdict().results] == [False, False, True, False]


def test_a_contact_that_began_earlier_or_on_another_bottom_counts(tmp_path):
    world = make_world(
        tmp_path, lambda north, _: north / 40 - 1.5, patches=[{"bottom": "rock", "north": 68, "east": 0, "radius": 26}]
    )
    checks = (
        {"kind": "no_contact", "after": 50},
        {"kind": "no_contact", "allow": ["sand"]},
        {"kind": "no_contact", "allow": ["sand", "rock"]},
    )
    sim = coast(*checks, world=world)
    sim.run()
    assert [(event.kind, event.other) for event in sim.events] == [("contact_begin", "sand")]
    late, rock, either = sim.verdict().results
    assert (late.passed, late.time, "touched rock" in rock.message, either.passed) == (False, 50, True, True)


def test_a_hard_blow_within_a_gentle_contact_counts():
    pier = {"pier": {"shape": "box", "size": [2, 40, 4], "north": 4.2}}
    sim = coast({"kind": "no_contact", "allow": ["pier"], "max_speed": 0.3}, obstacles=pier)
    boat = sim.vessels["usv"]
    boat.place(0, 0, speed=0.1)
    boat.push((200, 0, 0))
    sim.run(10)
    assert sim.verdict()
    boat.push((-4e4, 0, 0))
    sim.run(0.15)
    boat.push((8e4, 0, 0))
    sim.run(0.6)
    assert [event.kind for event in sim.events][-1:] == ["contact_begin"]
    assert sim.events[-1].time < 10
    assert sim.verdict().results[0].value > 0.5


def test_a_rule_with_an_until_outlasts_the_goals_and_no_checks_is_no_pass():
    sim = coast(
        {"kind": "reach", **at(10), "radius": 2, "by": 50}, {"kind": "speed", "most": 3, "until": 40}, duration=None
    )
    sim.run()
    assert (sim.verdict().passed, sim.verdict().time) == (True, 40)
    assert not coast().verdict()


def test_a_teleport_passes_no_gate_and_crosses_no_zone():
    sim = coast({"kind": "gates", "gates": [gate(100)]}, {"kind": "keep_out", "points": square(100, 0, 10)})
    sim.run(5)
    sim.vessels["usv"].place(200, 0, speed=2)
    sim.run()
    assert [result.passed for result in sim.verdict().results] == [False, True]


def test_without_a_duration_the_run_ends_with_its_goals():
    sim = coast({"kind": "reach", **at(40), "radius": 2, "by": 50}, {"kind": "no_contact"}, duration=None, **POST)
    assert [result.passed for result in sim.verdict(final=False).results] == [None, True]
    sim.run()
    sim.run(10)
    verdict = sim.verdict()
    assert sim.events
    assert (verdict.passed, verdict.is_over, verdict.time) == (True, True, pytest.approx(19, abs=0.011))


def test_a_verdict_does_not_depend_on_how_often_it_is_asked_for():
    checks = [
        {"kind": "station_keeping", "heading_deg": 10},
        {"kind": "roll", "most_deg": 3},
        {"kind": "reach", **at(90), "radius": 20, "hold": 3},
    ]
    verdicts = []
    for stride in (9000, 7):
        sim = Simulation.load(
            {"weather": STORM, "vessels": {"usv": {"route": {"points": [at(200)]}}}, "checks": checks, "duration": 90}
        )
        while sim.time < 90:
            sim.step(stride)
            sim.verdict(final=False)
        verdicts.append(sim.verdict().results)
    assert verdicts[0] == verdicts[1]


def test_a_scaled_scene_gets_the_same_verdict():
    check = {"kind": "reach", **at(50), "radius": 10, "by": 21, "hold": 0.5, "max_speed": 2.1}
    assert judged(check, scale=0.04).step == pytest.approx(judged(check).step, abs=1)


@given(st.integers(0, 10_000))
def test_inside_a_zone_agrees_with_an_independent_point_in_polygon_test(seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(-10, 10, (7, 2))
    zone, motions, out = (
        np.vstack([corners, corners[0]]),
        random.normal(0, 0.5, (300, 13)).cumsum(axis=0),
        np.empty(300),
    )
    path_distances(motions, zone, True, out)
    assert ((out < -2e-9) == Path(zone).contains_points(motions[:, :2])).all()


@pytest.mark.parametrize(
    ("check", "problem"),
    [
        ({"kind": "cross_track", "most": 3}, "two points, or a route"),
        ({"kind": "separation", "least": 3}, "no other vessel"),
        ({"kind": "keep_out"}, "a place and a radius"),
        ({"kind": "speed", "most": 3, "vessel": "b"}, "names the vessel 'b'"),
        ({"kind": "reach", "radius": 3}, "give north and east"),
        ({"kind": "reach", "north": 3, "radius": 3, "after": 9, "by": 8}, "later than after"),
        ({"kind": "sped"}, "sped"),
    ],
)
def test_a_check_that_cannot_be_judged_is_refused(check, problem):
    with pytest.raises(ConfigError, match=problem):
        coast(check)
