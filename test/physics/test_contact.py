import math

import numpy as np
import pytest

from support import FLEET, STORM, G, axes, barge, launch, make_world, sample


def beach(north, _):
    return north / 20


def kinds(sim):
    return [event.kind for event in sim.events]


def run_until_contact(sim):
    while not sim.events and sim.time < 300:
        sim.step(5)
    return sim.events[0]


@pytest.mark.parametrize("model", FLEET)
def test_it_grounds_where_depth_equals_draft(model, tmp_path):
    sim, boat = launch(model, {"north": -70}, world=make_world(tmp_path, lambda north, _: north / 100))
    boat.steer(0.7, heading=0)
    event = run_until_contact(sim)
    assert -sim.world.height_at(*event.position[:2]) == pytest.approx(boat.design.draft, abs=0.012)
    assert event.normal == pytest.approx((-0.01, 0, -1), abs=1e-4)
    assert boat.state.aground


@pytest.mark.parametrize("model", FLEET)
def test_it_runs_up_a_beach_and_stays_there(model, tmp_path):
    sim, boat = launch(model, {"north": -100}, world=make_world(tmp_path, beach))
    boat.steer(10, heading=0)
    run_until_contact(sim)
    boat.neutral()
    sim.run(30)
    resting = boat.state.position
    sim.run(600)
    assert np.abs(boat.state.position - resting).max() < 1e-3
    assert boat.clearance > -0.02
    assert kinds(sim)[-1] == "contact_begin"


def test_it_backs_off_a_light_touch(tmp_path):
    sim, boat = launch("patrol", {"north": -30}, world=make_world(tmp_path, beach))
    boat.steer(0.6, heading=0)
    run_until_contact(sim)
    boat.neutral()
    sim.run(10)
    assert boat.state.aground
    boat.helm(-1)
    sim.run(20)
    assert kinds(sim) == ["contact_begin", "contact_end"]
    assert boat.clearance > 0.3


def test_it_glances_off_a_steep_shore(tmp_path):
    world = make_world(tmp_path, lambda _, east: np.clip(3 * east, -8, 10))
    sim, boat = launch("patrol", {"north": -100, "east": -6, "heading_deg": 15, "speed": 4}, world=world)
    boat.helm(0.9)
    run_until_contact(sim)
    struck = boat.state
    sim.run(6)
    north, east, _ = boat.state.position - struck.position
    assert north > 6 * 0.7 * struck.speed
    assert abs(east) < 0.3
    assert boat.state.attitude[2] < struck.attitude[2]
    assert sim.events[0].other == "rock"


@pytest.mark.parametrize("spacing", [0.25, 4.0])
@pytest.mark.parametrize("step", [0.01, 0.1])
def test_a_fast_boat_neither_passes_nor_climbs_a_wall(spacing, step, tmp_path):
    world = make_world(tmp_path, lambda north, _: np.where((north > -0.1) & (north < 1), 30.0, -30.0), 80, spacing)
    sim, boat = launch("patrol", {"north": -12, "speed": 12}, world=world, step=step)
    path = sample(sim, 10, 0.1, lambda: boat.state.position)
    assert path[:, 0].max() < -2.5
    assert path[:, 2].min() > -0.5


@pytest.mark.parametrize(
    ("bottom", "friction", "slope"),
    [("sand", 0.5, 0.45), ("sand", 0.5, 0.65), ("mud", 0.35, 0.45), ("rock", 0.25, 0.45)],
)
def test_friction_is_coulombs_and_differs_with_the_bottom(bottom, friction, slope, tmp_path):
    model = barge(added_mass=axes(0), center_of_gravity=[0, 0, 0.3])
    sim, boat = launch(
        model,
        {"north": -190},
        world=make_world(
            tmp_path,
            lambda north, _: 60 + slope * north,
            patches=[{"bottom": bottom, "north": 100, "east": 0, "radius": 90}],
        ),
    )
    angle = math.atan(slope)
    boat.place(100, 0, down=-(60 + slope * 100), pitch=angle)
    speeds = sample(sim, 6, 2, lambda: -boat.state.velocity[0])
    assert (speeds[2] - speeds[1]) / 2 == pytest.approx(
        max(G * (math.sin(angle) - friction * math.cos(angle)), 0), abs=0.02
    )
    assert sim.events[0].other == bottom


def test_leaving_the_map_is_reported_and_its_edge_continues(tmp_path):
    sim, boat = launch("patrol", {"east": 150, "north": -100, "heading_deg": 90}, world=make_world(tmp_path, beach))
    boat.steer(4, heading=math.pi / 2)
    sim.run(200)
    assert kinds(sim) == ["left_map"]
    assert boat.clearance == pytest.approx(5 - 0.55, abs=0.1)


@pytest.mark.parametrize("model", FLEET)
def test_an_hour_of_full_scale_commands_waves_and_impacts_stays_bounded(model, tmp_path):
    pond = make_world(tmp_path, lambda north, east: np.clip(2 * (np.hypot(north, east) - 25), -6, 40))
    sim, boat = launch(model, world=pond, weather=STORM)
    random = np.random.default_rng(0)

    def shove():
        boat.actuate(**{name: random.choice([servo.low, servo.high]) for name, servo in boat.servos.items()})
        return [*boat.state.position, *boat.state.velocity]

    history = np.abs(sample(sim, 3600, 4, shove))
    assert "contact_begin" in kinds(sim)
    assert history[:, :2].max() < 28
    assert history[:, 2].max() < 4
    assert history[:, 3:].max() < 12
