import math
import subprocess
import sys

import numpy as np
import pytest

import usv_sim
from support import STORM, barge, launch, make_world, sample
from usv_sim import CommandError, ConfigError, Simulation, SimulationError

SCRIPT = """
from usv_sim import Simulation
sim = Simulation.load("harbor_tour")
sim.step(3000)
sim.vessels["usv"].helm(1.0, 0.15)
sim.step(20000)
print(sim.state_hash())
"""


def play(sim, chunk=700):
    sim.step(700)
    sim.set_weather(wind={"speed": 15}, waves={"height": 0.9})
    sim.vessels["usv"].steer(4.5, heading=1.2)
    for _ in range(14000 // chunk):
        sim.step(chunk)
    return sim.state_hash(), list(sim.events)


def test_steps_move_time_exactly():
    sim, _ = launch(step=0.013)
    sim.step(1234)
    assert (sim.steps, sim.time) == (1234, 1234 * 0.013)


def test_a_reset_and_any_division_into_calls_repeat_the_run():
    sim = Simulation.load("harbor_tour")
    fresh = play(sim)
    assert fresh[1], "the run should include a grounding"
    sim.vessels["usv"].push([100, 0, 0])
    sim.reset()
    assert play(sim, chunk=1) == fresh
    assert play(Simulation.load("harbor_tour", seed=8))[0] != fresh[0]


def test_ten_processes_that_load_each_other_give_one_hash():
    processes = [subprocess.Popen([sys.executable, "-c", SCRIPT], stdout=subprocess.PIPE, text=True) for _ in range(10)]
    hashes = {process.communicate(timeout=200)[0].strip() for process in processes}
    assert [len(digest) for digest in hashes] == [64]


def test_reading_a_boat_or_adding_another_changes_nothing():
    alone = Simulation.load("harbor_tour")
    company = Simulation.load("harbor_tour", vessels={"other": {"model": "wamv"}})
    company.vessels["other"].helm(0.3, 0.3)
    alone.run(20)
    sample(company, 20, 0.5, lambda: company.vessels["usv"].forces["hull"])
    assert (alone.vessels["usv"].state.position == company.vessels["usv"].state.position).all()


def test_a_plain_simulation_loads_neither_ros_nor_open3d():
    code = "import sys, usv_sim; assert 'numba' not in sys.modules; usv_sim.Simulation.load('harbor_tour').step()\n"
    subprocess.run([sys.executable, "-c", code + "assert not {'rclpy', 'open3d'} & set(sys.modules)"], check=True)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (lambda boat: boat.helm(throttle=math.nan), "throttle is NaN"),
        (lambda boat: boat.helm(throttle=1, rudder=1.5), "rudder is 1.5, out of range"),
        (lambda boat: boat.helm(throttle="full"), "throttle is 'full', not a number"),
        (lambda boat: boat.actuate(rudder=0.1, propeller=1e4), "propeller is 10000, out of range.*rev/s"),
        (lambda boat: boat.actuate(ruder=0.1), "no actuator 'ruder'. Did you mean 'rudder'"),
        (lambda boat: boat.steer(math.inf), "speed is inf"),
        (lambda boat: boat.push([1, 2]), "must be 3 numbers"),
        (lambda boat: boat.push([1e12, 0, 0]), "force is 1e\\+12, out of range"),
        (lambda boat: boat.follow([]), "at least one point"),
        (lambda boat: boat.place(500, 0), "dry land"),
    ],
)
def test_a_bad_command_names_its_cause_and_changes_nothing(command, message):
    sim = Simulation.load("harbor_tour")
    sim.run(2)
    before = sim.state_hash()
    with pytest.raises(CommandError, match=message):
        command(sim.vessels["usv"])
    assert (sim.state_hash(), sim.vessels["usv"].mode) == (before, "route")


@pytest.mark.parametrize(
    "advance", [lambda s: s.run(-1), lambda s: s.run(math.nan), lambda s: s.step(1.5), lambda s: s.run()]
)
def test_a_bad_length_of_time_is_refused(advance):
    with pytest.raises(usv_sim.UsvSimError, match="must be|never ends"):
        advance(launch()[0])


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"north": 600}, "is dry land"),
        ({"north": -5000}, "off the map"),
        ({"lat": 0, "lon": 100}, "thousands of kilometres"),
    ],
)
def test_a_bad_start_names_its_cause(start, message):
    with pytest.raises(ConfigError, match=f"'usv' cannot start.*{message}"):
        launch(start=start, world="harbor")


def test_a_start_in_too_little_water_rests_on_the_bottom(tmp_path):
    sim, boat = launch(barge(), world=make_world(tmp_path, lambda *_: -0.3))
    sim.run(5)
    assert boat.state.aground
    assert boat.state.position[2] == pytest.approx(-0.2, abs=0.005)


def test_a_stiff_little_boat_is_subdivided_or_refused():
    def end(step):
        sim, boat = launch({"base": "otter", "scale": 0.05}, step=step)
        boat.helm(1, 0.4)
        sim.run(6)
        return boat.state.position

    assert end(0.1) == pytest.approx(end(0.0005), abs=0.01)
    with pytest.raises(ConfigError, match="fastest mode.*Use a step of at most"):
        launch({"base": "otter", "scale": 0.01}, step=1)


@pytest.mark.parametrize("scale", [0.1, 10])
@pytest.mark.parametrize("model", ["patrol", "wamv"])
def test_a_scaled_scene_gives_the_scaled_track(model, scale):
    def track(scale):
        route = {"speed": 3, "points": [{"north": -150, "east": 520}, {"north": 50, "east": 500}]}
        vessel = {"model": model, "start": {"north": -220, "east": 450, "heading_deg": 30, "speed": 2}, "route": route}
        sim = Simulation.load({"world": "harbor", "scale": scale, "weather": STORM, "vessels": {"usv": vessel}})
        path = sample(sim, 110 * scale**0.5, scale**0.5, lambda: sim.vessels["usv"].state.position)
        assert "contact_begin" in [event.kind for event in sim.events]
        return path / scale

    full = track(1)
    assert np.abs(track(scale) - full).max() < 1e-3 * np.linalg.norm(np.diff(full, axis=0), axis=1).sum()


def test_scales_multiply_and_a_vessels_own_leaves_its_place_alone():
    vessel = {"model": {"base": "patrol", "scale": 2}, "scale": 3, "start": {"north": 100}}
    boat = Simulation.load({"scale": 0.5, "vessels": {"usv": vessel}}).vessels["usv"]
    spec, model, usual = boat.design.spec, boat.design.model[0], launch()[1].design
    assert (spec.length, spec.mass, boat.state.position[0]) == pytest.approx((21, 3000 * 27, 50))
    assert model["inertia"] == pytest.approx(usual.model[0]["inertia"] * 3**5)
    assert spec.top_speed == pytest.approx(4.6 * math.sqrt(3))


def test_the_time_to_grounding_comes_true(tmp_path):
    sim, boat = launch(
        start={"north": -150}, world=make_world(tmp_path, lambda north, _: north / 20), tide={"mean": 0.4}
    )
    boat.steer(2, heading=0.5)
    sim.run(30)
    expected = sim.time + boat.time_to_grounding
    sim.run(100)
    assert sim.events[0].time == pytest.approx(expected, abs=0.2)
    assert launch()[1].time_to_grounding == math.inf


def test_tide_forecast_and_obstacles_scale_with_the_scene():
    def track(scale):
        sim, boat = launch(
            start={"north": -100, "speed": 3},
            world="harbor",
            scale=scale,
            tide={"constituents": [{"period": 300, "amplitude": 0.5}]},
            flow=False,
            forecast=[{"at": 5, "over": 10, "wind": {"speed": 9, "from_deg": 80}}],
            obstacles={"rock": {"shape": "sphere", "radius": 2, "north": -80, "east": 2}},
        )
        boat.helm(0.6)
        path = sample(sim, 40 * scale**0.5, scale**0.5, lambda: boat.state.position)
        assert sim.events[0].other == "rock"
        return path / scale

    assert track(0.1) == pytest.approx(track(1), abs=0.05)


def test_a_state_that_runs_away_stops_the_run_and_names_the_vessel_and_the_force():
    sim, boat = launch(barge())
    boat.push((0, 0, -8e6), frame="world")
    with pytest.raises(SimulationError, match="motion of 'usv' .* driven by the external force, of 8e\\+06 N"):
        sim.run(600)
