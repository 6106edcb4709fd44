import os
import resource
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from mcap.reader import make_reader
from nav_msgs.msg import Odometry
from rosbags.highlevel import AnyReader

from support import make_world
from usv_sim import ConfigError, Simulation
from usv_sim.config.scenario import read_scenario
from usv_sim.recording import writer
from usv_sim.recording.fields import motion_of, seconds_of
from usv_sim.recording.reader import Recording
from usv_sim.viewer.replay import load_feed
from usv_sim.viewer.scoreboard import Scoreboard


def odometry_in(bag):
    """By an independent reader, from the definitions in the bag."""
    with AnyReader([bag]) as reader:
        wanted = [connection for connection in reader.connections if connection.topic == "/usv/odom_ned"]
        return [reader.deserialize(data, connection.msgtype) for connection, _, data in reader.messages(wanted)]


def test_a_recording_holds_the_whole_run_and_its_scenario_wherever_it_is_moved(graph):
    (graph.folder / "own").mkdir()
    trimesh.creation.box([6, 3, 1.2]).export(graph.folder / "own" / "hull.stl")
    model = {
        "type": "barge",
        "length": 6,
        "mass": 9000,
        "hull": {"mesh": "own/hull.stl"},
        "actuators": {"left": {"lag": 1}},
        "propulsion": "twin_thrusters",
    }
    vessels = {"usv": {"model": model, "route": {"points": [{"north": 90}]}}}
    scenario = graph.scenario(vessels=vessels, world=make_world(graph.folder / "own", lambda north, _: north / 20 - 2))
    assert graph.run(scenario, "--duration", 60, "--speed", "max", "--seed", 5, "--record", "bag").wait(120) == 0, (
        graph.log("run")
    )
    shutil.rmtree(graph.folder / "own")
    bag = (graph.folder / "bag").rename(graph.folder / "moved")

    messages = odometry_in(bag)
    assert [seconds_of(message.header.stamp) for message in messages] == pytest.approx(np.arange(3001) * 0.02)
    recording = Recording(bag)
    sim = Simulation(recording.scenario)
    sim.run(60)
    assert recording.scenario.seed == 5
    assert (motion_of(messages[-1]) == sim.vessels["usv"].state.motion).all()
    reading = load_feed(recording).boats["usv"].at(60.0)
    assert (reading.source, reading.contact["kind"]) == ("route", "contact_begin")


def test_after_kill_9_the_last_second_is_there(graph):
    run = graph.run("--headless", "--record", "bag")
    graph.watch(Odometry, "/usv/odom")
    graph.until_latest("/usv/odom", lambda message: seconds_of(message.header.stamp) > 3)
    run.send_signal(signal.SIGKILL)
    run.wait()
    assert seconds_of(odometry_in(graph.folder / "bag")[-1].header.stamp) > 2
    with next((graph.folder / "bag").glob("*.mcap")).open("rb") as file:
        assert make_reader(file, validate_crcs=True).get_summary().statistics.message_count > 400


def test_a_full_disk_ends_the_recording_but_not_the_run_and_what_was_saved_opens(graph):
    scenario = graph.scenario(weather={"waves": {"height": 1}})
    result = subprocess.run(
        [sys.executable, "-m", "usv_sim", "run", scenario, "--duration", "200", "--speed", "40", "--record", "bag"],
        cwd=graph.folder,
        env=os.environ | {"ROS_DOMAIN_ID": str(graph.domain)},
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000)),
    )
    assert result.returncode == 2
    assert "Simulated 200.00 s" in result.stdout
    assert "has stopped" in result.stderr
    assert 10 < seconds_of(odometry_in(graph.folder / "bag")[-1].header.stamp) < 200


def test_a_long_recording_is_split_into_files_and_a_cut_one_plays_up_to_the_cut(tmp_path, monkeypatch):
    from rclpy.serialization import serialize_message

    monkeypatch.setattr(writer, "SAVE_PERIOD", 0.0)
    monkeypatch.setattr(writer, "_SAVES_PER_FILE", 4)
    recorder = writer.Recorder(tmp_path / "bag", read_scenario("open_water"), pytest.fail)
    for second in range(48):
        message = Odometry()
        message.header.stamp.sec = second
        recorder.write("/usv/odom_ned", "nav_msgs/msg/Odometry", second, serialize_message(message))
        recorder.save_if_due()
    recorder.close()
    assert [message.header.stamp.sec for message in odometry_in(tmp_path / "bag")] == list(range(48))

    last = tmp_path / "bag" / "bag_11.mcap"
    last.write_bytes(last.read_bytes()[:100])
    recording = Recording(tmp_path / "bag")
    assert (load_feed(recording).end, recording.damaged) == (43, [last])
    with pytest.raises(ConfigError, match="not a recording"):
        Recording(tmp_path)


def test_a_drill_is_scored_and_its_recording_holds_the_score_and_the_traffic(graph):
    ahead = ["--set", "vessels.usv.route={points: [{north: 360}], speed: 3.5}"]
    assert graph.run("crossing", *ahead, "--speed", "max", "--duration", 50, "--record", "bag").wait(120) == 1
    assert "FAILED  separation" in graph.log("run")
    feed = load_feed(Recording(graph.folder / "bag"))
    assert [Scoreboard.of(feed.verdict.at(clock)[0], "").title for clock in (20, 50)] == ["CHECKS", "FAILED"]
    assert feed.boats["ferry"].at(20.03).motion[:2] == pytest.approx((180, 205 - 4 * 20.03), abs=3)
