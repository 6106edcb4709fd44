import pytest
from hypothesis import given
from hypothesis import strategies as st

from usv_sim.config.joystick import read_profile
from usv_sim.teleop.shaping import Operator, shape

STANDARD = read_profile("game_controller")


def reading(operator, now, *pressed, axes=(0, 0, 0, 0, 0, 0), profile=STANDARD, name="pad"):
    operator.read(name, profile, axes, [int(i in pressed) for i in range(13)], now)
    return [(c.mode, c.forward, c.sideways, c.turn) for c in operator.commands(now)]


@pytest.mark.parametrize(
    ("name", "deadman", "axes"),
    [  # the left stick forward and left, the right stick to the right, and the triggers at rest
        ("game_controller", 9, [1, 1, -1, 0, 0, 0]),
        ("xbox", 4, [1, 1, 1, -1, 0, 1, 0, 0]),
        ("playstation", 4, [1, 1, 1, -1, 0, 1, 0, 0]),
        ("logitech_f310", 4, [1, 1, -1, 0, 0, 0]),
    ],
)
def test_each_profile_gives_the_right_signs(name, deadman, axes):
    assert reading(Operator(assisted=True), 0, deadman, axes=axes, profile=read_profile(name)) == [
        ("assisted", 1, -1, 1)
    ]


@given(st.floats(-2, 2), st.floats(-2, 2))
def test_the_response_is_odd_rising_and_bounded_with_a_dead_zone(a, b):
    assert shape(-a, STANDARD) == -shape(a, STANDARD)
    assert -1 <= shape(min(a, b), STANDARD) <= shape(max(a, b), STANDARD) <= 1
    assert (shape(a, STANDARD) == 0) == (abs(a) <= 0.08)


def test_an_untouched_trigger_gives_no_thrust_and_a_pressed_one_does():
    operator, xbox = Operator(), read_profile("xbox")
    thrusts = [reading(operator, 0, 4, axes=[0, 0, 1, 0, 0, trigger], profile=xbox)[0][1] for trigger in (0, 0, 1, -1)]
    assert thrusts == [0, 0, 0, 1]


def test_a_short_array_gives_no_thrust_and_is_reported():
    operator = Operator()
    reading(operator, 0, 9, axes=[0, 1, 0, 0, 0, 0])
    assert "2 axes" in operator.read("pad", STANDARD, [0, 1], [0] * 9 + [1], 0)
    assert [command.mode for command in operator.commands(0)] == ["release"]


def test_a_release_sends_one_neutral_and_then_nothing():
    operator, ahead = Operator(), [0, 1, 0, 0, 0, 0]
    sent = [reading(operator, 0, *pressed, axes=ahead) for pressed in ((), (9,), (), ())]
    assert sent == [[], [("manual", 1, 0, 0)], [("release", 0, 0, 0)], []]


def test_silence_releases_within_half_a_second():
    operator = Operator()
    reading(operator, 10, 9)
    assert [operator.commands(now)[0].mode for now in (10.3, 10.4)] == ["manual", "release"]


def test_an_idle_pad_does_not_fight_the_keyboard():
    operator = Operator()
    reading(operator, 0, 9, axes=[0, 1, 0, 0, 0, 0], name="keyboard")
    assert reading(operator, 0.1) == [("manual", 1, 0, 0)]


def test_hold_lasts_until_a_stick_moves_and_a_stop_is_not_cleared_under_throttle():
    operator, ahead = Operator(), [0, 1, 0, 0, 0, 0]
    assert [reading(operator, 0, *pressed)[0][0] for pressed in ((9, 0), (9, 0), (9,))] == ["hold"] * 3
    assert [command[0] for command in reading(operator, 0, 9, 6, axes=ahead)] == ["manual"]
