import math

import numpy as np
import pytest
from std_msgs.msg import String

from support import STORM, launch
from usv_sim.physics.attitude import angles_from, quaternion_from
from usv_sim.scene.water import Water
from usv_sim.viewer.cameras import MODES, Camera
from usv_sim.viewer.feed import Feed, Series
from usv_sim.viewer.playhead import Playhead
from usv_sim.viewer.replay import Player


def motion(north=0.0, down=0.0, roll=0.0, heading=0.0):
    return np.array([north, 0, down, *quaternion_from(roll, 0, heading), 0, 0, 0, 0, 0, 0], float)


@pytest.mark.parametrize("mode", MODES)
def test_the_drawn_sea_is_the_one_that_the_boat_feels_also_after_a_live_change(mode):
    sim, boat = launch(start={"north": -500}, world="harbor", weather=STORM, seed=4)
    feed, water = Feed(sim.scenario), Water(84, 132, helpers=1)
    for change in ({}, {"waves": {"height": 1.6, "from_deg": 100}, "current": {"speed": 1.0}}, {}):
        sim.set_weather(**change)
        sim.run(1.3)
        feed.handlers["/sim/conditions"](0.0, String(data=sim.sea.conditions.model_dump_json()))
        sea, time = feed.sea_at(sim.time)
        view = Camera(mode).view(boat.design, boat.state.motion, sea, time, 0.0)
        with water.updating(sea, time, view, 16 / 9, np.zeros((0, 5))):
            pass
        north, east, down = water.mesh.vertices[
            np.hypot(*(water.mesh.vertices[:, :2] - boat.state.position[:2]).T) < 50
        ].T
        assert north.size > 5000
        assert down.std() > 0.05
        assert -down == pytest.approx(sim.sea.height(north, east, sim.time), abs=1e-3)


def test_poses_are_interpolated_the_short_way_round():
    boat = Feed(launch()[0].scenario).boats["usv"]
    boat.add_motion(1.0, motion(north=0, heading=3.0))
    boat.add_motion(2.0, motion(north=4, heading=-3.0))
    halfway = boat.at(1.5).motion
    assert (halfway[0], abs(angles_from(halfway[3:7])[2])) == pytest.approx((2, math.pi))


def test_a_live_series_keeps_only_the_recent_past():
    series = Series(1, keeps=100)
    for time in range(10_000):
        series.add(time, [time])
    assert 50 <= series.size <= 100
    assert series.rows[-1] == [9999]


@pytest.mark.parametrize("pace", [1, 10])
def test_the_playhead_moves_evenly_between_messages_and_stops_with_them(pace):
    playhead = Playhead()
    shown = [playhead.advance(min(math.floor(frame / 60 * 50), 250) / 50 * pace, 1 / 60) for frame in range(420)]
    assert np.diff(shown[150:290]) == pytest.approx(pace / 60, rel=0.12)
    assert shown[-1] == pytest.approx(5 * pace, abs=0.01)


def test_the_chase_view_takes_no_roll_or_heave_from_the_boat_and_follows_a_turn_slowly():
    sim, boat = launch()
    camera = Camera()
    still = camera.view(boat.design, motion(), sim.sea, 0.0, 0.02)
    assert camera.view(boat.design, motion(down=0.4, roll=0.3), sim.sea, 0.0, 0.02) == still
    assert 0 < camera.view(boat.design, motion(heading=1.0), sim.sea, 0.0, 0.02).bearing < 0.03


def test_a_replay_pauses_seeks_and_changes_speed():
    feed = Feed(launch()[0].scenario)
    feed.start, feed.end = 0.0, 100.0
    player, clocks = Player(feed), []
    for key in ("up", "space", "right", "5", "left", "space", "end"):
        player.press(key)
        player.advance(1.0)
        clocks.append(player.clock)
    assert clocks == [2, 2, 12, 50, 40, 42, 100]
