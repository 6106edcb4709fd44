import math

import numpy as np
import pytest

from support import launch
from usv_sim.config.commands import OperatorCommand
from usv_sim.simulation.authority import Authority


def assist(model, seconds, rate=50, start=None, weather=None, **sticks):
    """The boat, and its unwrapped heading in degrees, after the sticks are held and then released for 30 s."""
    sim, boat = launch(model, start, weather=weather)
    authority, headings, held = Authority(boat, 1.0), [], None
    while sim.time < seconds + 30:
        if sim.steps % (100 // rate) == 0:
            authority.operate(
                OperatorCommand(mode="assisted", **(sticks if sim.time < seconds - 1e-6 else {})), sim.time
            )
        sim.step()
        authority.update(sim.time, sim.time)
        headings.append(boat.state.attitude[2])
        held = boat.state if sim.time < seconds else held
    return held, np.degrees(np.unwrap(headings))


def test_the_turn_stick_feels_the_same_at_10_and_100_messages_a_second():
    slow, fast = (assist("wamv", 20, rate, start={"heading_deg": 170}, turn=0.5)[1] for rate in (10, 100))
    assert slow == pytest.approx(fast, abs=1)
    assert fast[-1] == pytest.approx(
        170 + 20 * 0.5 * launch("wamv")[1].design.spec.autopilot.max_turn_rate_deg, abs=0.5
    )


@pytest.mark.parametrize(("model", "tolerance"), [("wamv", 1), ("otter", 1), ("patrol", 8)])
def test_engaging_does_not_swing_the_boat_and_it_holds_against_wind(model, tolerance):
    _, headings = assist(model, 60, start={"heading_deg": 123}, weather={"wind": {"speed": 7, "from_deg": 20}})
    assert np.abs(headings - 123).max() < tolerance


def test_the_target_cannot_wind_up():
    _, headings = assist("kvlcc2", 60, turn=1.0)  # it can hardly turn at rest
    assert headings[-1] - headings[5999] < 30


def test_moving_sideways_never_turns_the_boat_and_a_diagonal_is_no_faster():
    sideways, headings = assist("wamv_t", 20, start={"heading_deg": 90}, sideways=1.0)
    assert np.abs(headings - 90).max() < 2
    assert sideways.position[0] < -20
    assert assist("wamv_t", 20, forward=1.0, sideways=1.0)[0].speed <= assist("wamv_t", 20, forward=1.0)[0].speed


def test_a_boat_that_cannot_sway_ignores_that_axis():
    assert (
        assist("wamv", 5, forward=1.0, sideways=1.0)[0].position == assist("wamv", 5, forward=1.0)[0].position
    ).all()


def test_the_hold_button_keeps_the_place():
    sim, boat = launch("wamv_t", weather={"wind": {"speed": 10}, "current": {"speed": 0.4, "to_deg": 90}})
    Authority(boat, 1.0).operate(OperatorCommand(mode="hold"), 0.0)
    sim.run(60)
    assert math.hypot(*boat.state.position[:2]) < 0.05


def test_each_of_a_stacks_commands_lapses_on_its_own():
    _, boat = launch()
    authority = Authority(boat, 1.0)
    authority.helm(throttle=1.0)
    authority.update(0.9, 0.0)
    authority.helm(rudder=1.0)
    seen = []
    for time in (0.99, 1.0, 1.9):
        authority.update(time, 0.0)
        seen.append((*map(bool, boat.orders.values()), authority.source))
    assert seen == [(True, True, "stack"), (False, True, "stack"), (False, False, "none")]
