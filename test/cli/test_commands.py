import json
import re
import signal
import sys
from pathlib import Path

import pytest
from nav_msgs.msg import Odometry
from PIL import Image

from support import usv_sim
from usv_sim import Simulation


def test_the_tour_sails_to_its_end_as_it_does_without_ros(graph):
    assert graph.run("--speed", "max").wait(120) == 0, graph.log("run")
    text = graph.log("run")
    assert "stays on this machine" in text
    assert "no contact, route finished" in text
    assert Image.open(graph.folder / "usv_sim_track.png").width > 500
    sim = Simulation.load("harbor_tour")
    sim.run(float(re.search(r"Simulated ([\d.]+) s", text)[1]))
    assert sim.state_hash()[:16] in text


def test_ctrl_c_ends_it_cleanly_and_it_ignores_an_open_environment(graph):
    (graph.folder / "usv_sim_track.png").write_text("mine")
    process = graph.run(
        "--headless",
        ROS_AUTOMATIC_DISCOVERY_RANGE="OFF",
        ROS_STATIC_PEERS="127.0.0.1",
        FASTRTPS_DEFAULT_PROFILES_FILE="none.xml",
    )
    graph.watch(Odometry, "/usv/odom")
    graph.until_latest("/usv/odom")  # with the range that it was given, nothing would be heard
    graph.until(lambda: "helm:" in graph.log("run"))
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0
    assert "route not finished" in graph.log("run")
    assert "none.xml" not in graph.log("run")
    assert (graph.folder / "usv_sim_track.png").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "nowhere"], "no scenario 'nowhere'"),
        (["run", "--speed", "fast"], "speed is 'fast'"),
        (["run", "--duration", "nan"], "--duration"),
        (["run", "--screenshot", "no/folder.png"], "no folder"),
        (["run", "dry.yaml"], "dry land"),
        (["run", "--record", "dry.yaml"], "overwrites nothing"),
        (["trial", "dry.yaml"], "unknown key 'world'"),
        (["vessel", "new", "dry.yaml"], "File exists"),
        (["vessel", "new", "a.yaml", "--draft", "0.2", "--mass", "1e5"], "would sink"),
        (["world", "import", "dry.yaml", "--out", "bay"], "cannot be read as elevation data"),
        (["world", "import", "a.tif", "--out", "bay", "--center", "north"], "LAT,LON"),
    ],
    ids=str,
)
def test_bad_input_exits_with_2_and_leaves_nothing(arguments, message, tmp_path):
    (tmp_path / "dry.yaml").write_text("world: harbor\nvessels: {usv: {start: {north: 700}}}")
    result = usv_sim(*arguments, cwd=tmp_path)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["dry.yaml"]


def test_from_a_starter_file_to_sea_trials(tmp_path):
    assert usv_sim("vessel", "new", "skiff.yaml", "--length", 4, "--top-speed", 2.5, cwd=tmp_path).returncode == 0
    shown = usv_sim("vessel", "show", "skiff.yaml", cwd=tmp_path).stdout
    assert re.search(r"^length +4 +m +given$", shown, re.M)
    assert re.search(r"^added_mass.yaw +[\d.]+ +kg m² +estimated$", shown, re.M)
    results = json.loads(usv_sim("trial", "skiff.yaml", "--json", cwd=tmp_path).stdout)["results"]
    assert results["top_speed"]["value"] == pytest.approx(2.5, rel=0.02)
    assert None not in [result["value"] for result in results.values()]


def test_a_trial_prints_published_figures_beside_ours_and_draws(tmp_path):
    assert re.search(r"^advance_port +3\.\d+ +L +3\.26 .* 3\.11", usv_sim("trial", "kvlcc2", cwd=tmp_path).stdout, re.M)
    assert Image.open(tmp_path / "kvlcc2_trial.png").width > 1000


def test_world_show_draws_the_chart(tmp_path):
    result = usv_sim("world", "show", "harbor", cwd=tmp_path)
    assert Image.open(tmp_path / Path(result.stdout.split()[-1])).width > 500


def test_any_pace_gives_the_same_state_and_two_simulations_do_not_interact(graph):

    runs = {
        speed: graph.spawn(
            speed,
            [sys.executable, "-m", "usv_sim", "run", "--duration", "2", "--speed", speed, "--chart", f"{speed}.png"],
        )
        for speed in ("1", "10", "max")
    }
    twin, other = Simulation.load("harbor_tour"), Simulation.load("harbor_tour", seed=1)
    for _ in range(200):
        twin.step()
        other.step()
    for speed, process in runs.items():
        assert process.wait(120) == 0
        assert twin.state_hash()[:16] in graph.log(speed)
