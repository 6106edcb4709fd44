"""`usv-sim check`, as users run it."""

import json
import re
import shlex
import signal
import subprocess
import sys
import time
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas
import psutil
import pytest
import yaml
from PIL import Image
from scipy.stats import binomtest

from support import ROOT, make_world, usv_sim
from usv_sim import ConfigError, Simulation
from usv_sim.config.scenario import read_scenario
from usv_sim.recording.reader import Recording
from usv_sim.testing.cases import Cases, Variation
from usv_sim.testing.isolation import Family
from usv_sim.testing.job import Pilot
from usv_sim.testing.sweep import Sweep, wilson_interval

DRILLS = ["harbor_exit", "slalom", "docking", "station_keeping", "crossing", "beach_landing"]
ROUGH = {
    "duration": 30,
    "weather": {"waves": {"height": 0.6, "period": 3, "from_deg": 90}},
    "vessels": {"usv": {"route": {"points": [{"north": 60}]}}},
    "checks": [{"kind": "roll", "most_deg": 12, "name": "=<b>1"}, {"kind": "reach", "north": 60, "radius": 10}],
}
CONTROLLERS = """
import os, pathlib, random, time
calls = 0

def ahead(sim):
    global calls
    calls += 1
    sim.vessels["usv"].helm(1.0 if calls < 300 else -1.0, random.random() / 100)

def idle(sim):
    pass

def greedy(sim):
    return sail(sim, sim.scenario.vessels["usv"].route.points.pop())

def sail(sim, point):
    sim.vessels["usv"].follow([(point.north, point.east)])
    yield

def unreliable(sim):
    ahead(sim)
    if sim.time > 1:
        {1: os.abort, 2: lambda: time.sleep(1000), 3: lambda: 1 / 0, 4: exit}.get(sim.scenario.seed, int)()

def gated(sim):
    if sim.scenario.seed >= 6:
        pathlib.Path(f"at_gate_{os.getppid()}").touch()
        while not os.path.exists("open"):
            time.sleep(0.01)
    with open("sailed", "a") as log:
        print(sim.scenario.seed, file=log)
    while True:
        yield ahead(sim)
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rough.yaml").write_text(yaml.safe_dump(ROUGH))
    (tmp_path / "pilots.py").write_text(CONTROLLERS)
    return tmp_path


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def start(folder, *arguments):
    command = [sys.executable, "-m", "usv_sim", "check", *map(str, arguments)]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def running_in(folder):
    return [process for process in psutil.process_iter(["cwd"]) if process.info["cwd"] == str(folder)]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_every_drill_can_be_passed_and_none_by_doing_nothing(tmp_path):
    result = usv_sim("check", *DRILLS, "--table", "out.csv", cwd=tmp_path)
    assert (result.returncode, "6 of 6 passed" in result.stdout) == (0, True), result.stdout
    for drill, state_hash in zip(DRILLS, pandas.read_csv(tmp_path / "out.csv").state_hash, strict=True):
        sim = Simulation.load(drill)
        sim.run()
        assert not sim.verdict(), drill
        sim.scenario.put_on_trial(has_pilot=False)
        (sim := Simulation(sim.scenario)).run()
        assert sim.state_hash().startswith(state_hash), drill


def test_a_sweep_reports_in_every_form_and_a_failure_replays_at_the_same_step(folder):
    (folder / "rough.yaml").rename(folder / "=<b>$a$.yaml")
    varied = ["--vary", "weather.waves.height=0..1.2", "--vary", "vessels.usv.model.mass=2800,3200"]
    outputs = ["--junit", "out.xml", "--table", "out.csv", "--report", "out.html"]
    result = usv_sim("check", "=<b>$a$.yaml", "--seeds", 15, *varied, *outputs, cwd=folder)
    assert result.returncode == 1, result.stderr
    table = pandas.read_csv(folder / "out.csv")
    failed = table[table.status == "failed"]
    assert (len(table), set(table.status), set(table.scenario)) == (30, {"passed", "failed"}, {"'=<b>$a$.yaml"})
    assert failed["weather.waves.height"].min() > table["weather.waves.height"].quantile(0.2)
    assert (table["'=<b>1.value"] > 12).tolist() == (table.status == "failed").tolist()

    suite = ElementTree.parse(folder / "out.xml").find("testsuite")
    assert (suite.get("name"), suite.get("tests"), suite.get("failures")) == ("=<b>$a$.yaml", "30", str(len(failed)))
    assert [case.find("failure") is not None for case in suite] == (table.status == "failed").tolist()

    page, worst = Page((folder / "out.html").read_text()), failed.loc[failed["'=<b>1.value"].idxmax()]
    assert {"b", "script"}.isdisjoint(page.tags)
    assert {"=<b>$a$.yaml", "=<b>1", worst.replay, f"{1 - len(failed) / 30:.1%}"} <= set(page.texts)
    assert sum(link.startswith("data:image/png") for link in page.links) == 7 == len(page.links) - 1

    alone = usv_sim(*shlex.split(worst.replay)[1:], "--screenshot", "then.png", cwd=folder)
    assert alone.returncode == 1, alone.stderr
    assert worst.message.splitlines()[0].lstrip("'") in alone.stdout
    assert f"""(step {int(worst["'=<b>1.step"])})""" in alone.stdout
    assert Image.open(folder / "then.png").size == (1280, 720)


def test_a_crash_or_a_hang_is_an_error_and_the_sweep_goes_on(folder):
    arguments = [
        "--controller",
        "pilots:unreliable",
        "--seeds",
        7,
        "--timeout",
        6,
        "--table",
        "out.csv",
        "--junit",
        "out.xml",
    ]
    assert usv_sim("check", "rough.yaml", "--set", "weather=null", *arguments, cwd=folder).returncode == 1
    table = pandas.read_csv(folder / "out.csv")
    assert table.status.tolist() == ["passed", "error", "error", "error", "error", "passed", "passed"]
    for message, cause in zip(table.message[1:], ("SIGABRT", "hung", "ZeroDivisionError", "SystemExit"), strict=False):
        assert cause in message
    assert len(ElementTree.parse(folder / "out.xml").findall(".//error")) == 4
    assert not running_in(folder)


def test_a_route_does_not_pass_for_a_controller_that_does_nothing(folder):
    route = ["--vary", "vessels.usv.route={points: [{north: 60}]}", "--jobs", 1]
    result = usv_sim("check", "rough.yaml", "--controller", "pilots.py:idle", *route, cwd=folder)
    assert (result.returncode, "FAILED  reach" in result.stdout) == (1, True)
    greedy = usv_sim(
        "check",
        "rough.yaml",
        "--set",
        "weather=null",
        "--controller",
        "pilots:greedy",
        "--seeds",
        2,
        "--jobs",
        1,
        cwd=folder,
    )
    assert greedy.returncode == 0, greedy.stdout
    example = usv_sim("check", "slalom", "--controller", f"{ROOT}/examples/line_of_sight.py:steer", cwd=folder)
    assert example.returncode == 0, example.stdout


def test_a_killed_sweep_resumes_and_a_cluster_that_loses_a_worker_gives_the_same_results(folder):
    make_world(folder, lambda north, _: north / 50 - 10)
    sweep = [
        "rough.yaml",
        "--set",
        "world=made",
        "--controller",
        "pilots:gated",
        "--seeds",
        24,
        "--vary",
        "weather.wind.speed=0..9",
    ]
    killed = start(folder, *sweep, "--jobs", 1, "--table", "local.csv")
    until(lambda: list(folder.glob("at_gate*")))
    killed.kill()
    killed.communicate()
    until(lambda: not running_in(folder))
    (folder / "open").touch()
    (folder / "sailed").unlink()
    resumed = usv_sim("check", *sweep, "--jobs", 2, "--table", "local.csv", cwd=folder)
    saved = int(re.search(r"Resuming: (\d) of 24", resumed.stdout)[1])
    assert (
        len((folder / "sailed").read_text().split()) == 24 - saved + 1
    )  # one is sailed again, to see that it is the same

    (elsewhere := folder / "elsewhere").mkdir()
    local, address = (
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
        elsewhere / "scheduler.json",
    )
    with Family() as family:
        dask = [sys.executable, "-m", "dask"]
        family.start(
            [*dask, "scheduler", *local, "--port", "0", "--scheduler-file", address], folder / "log", cwd=elsewhere
        )
        address = json.loads(
            until(lambda: address.exists() and address.read_text().endswith("}") and address.read_text())
        )["address"]
        worker = [*dask, "worker", address, *local, "--nthreads", "1", "--no-nanny", "--local-directory", elsewhere]
        workers = [family.start(worker, folder / f"log{i}", cwd=elsewhere) for i in range(2)]
        until(lambda: all("Registered to" in (folder / f"log{i}").read_text() for i in range(2)))
        client = start(folder, *sweep, "--scheduler", address, "--table", "cluster.csv")
        until(lambda: (elsewhere / f"at_gate_{workers[0].pid}").exists())
        for path in (folder / "pilots.py", folder / "rough.yaml", *(folder / "made").iterdir()):
            path.unlink()  # nothing is shared
        workers[0].kill()
        (elsewhere / "open").touch()
        output = client.communicate(timeout=120)[0]
    assert (folder / "cluster.csv").read_text() == (folder / "local.csv").read_text(), output


def with_the_example_stack(folder, *arguments):
    stack = shlex.join([sys.executable, str(ROOT / "examples/sail_course.py")])
    patient = ["--set", "lockstep.timeout=100", "--set", "lockstep.connect_timeout=200"]
    return usv_sim("check", ROOT / "examples/buoy_course.yaml", "--stack", stack, *patient, *arguments, cwd=folder)


def test_ten_lockstep_runs_that_load_each_other_give_one_hash(tmp_path):
    same = ["--vary", f"description={','.join('abcdefghij')}", "--set", "duration=12"]
    result = with_the_example_stack(tmp_path, *same, "--jobs", 4, "--table", "out.csv")
    table = pandas.read_csv(tmp_path / "out.csv")
    assert (table.time.tolist(), table.state_hash.nunique()) == ([12] * 10, 1), result.stdout
    assert re.search("was not met .* east [12]", table.message[0])  # it has seen the buoy, and begun to turn


def test_the_example_stack_sails_its_course_round_the_buoy(tmp_path):
    result = with_the_example_stack(tmp_path)
    assert result.returncode == 0, result.stdout
    paced = with_the_example_stack(tmp_path, "--sync", "paced", "--set", "duration=1.5", "--record", "kept")
    assert ("FAILED  waypoints" in paced.stdout, "usv-sim replay kept/run_0" in paced.stdout) == (True, True), (
        paced.stdout
    )
    assert Recording(tmp_path / "kept/run_0").scenario.duration == 1.5
    assert not running_in(tmp_path)
    blind = Simulation.load(ROOT / "examples/buoy_course.yaml", **{"vessels.usv.route": {"points": [{"north": 90}]}})
    blind.run()
    assert "touched buoy" in repr(blind.verdict())


def test_a_stack_that_dies_is_an_error_and_one_that_is_interrupted_is_cleaned_up(folder):
    result = usv_sim("check", "rough.yaml", "--stack", "echo no such package | cat", cwd=folder)
    assert result.returncode == 1
    assert re.search("The stack ended with status 0 .*\n *no such package", result.stdout)
    mute = "import rclpy, std_msgs.msg as m; rclpy.init(); n = rclpy.create_node('a'); "
    mute += "n.create_publisher(m.Float64, '/usv/cmd/throttle', 1); rclpy.spin(n)"
    result = usv_sim(
        "check", "rough.yaml", "--speed", "max", "--stack", shlex.join([sys.executable, "-c", mute]), cwd=folder
    )
    assert "sent no command" in result.stdout
    sweep = start(folder, "rough.yaml", "--stack", "setsid sleep 1000 & touch started; sleep 1000")
    until((folder / "started").exists)
    sweep.send_signal(signal.SIGINT)
    assert ("Interrupted" in sweep.communicate(timeout=60)[0], sweep.returncode) == (True, 130)
    assert not running_in(folder)


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["open_water"], "has no checks"),
        (["rough.yaml", "--set", "duration=null"], "never ends"),
        (["rough.yaml", "--vary", "weather.wind.sped=1,2"], "Did you mean 'speed'"),
        (["rough.yaml", "--vary", "weather.wind.speed=0..99"], "less than or equal to 70"),
        (["rough.yaml", "--vary", "vessels.usv.model.mas=1,2"], "Did you mean 'mass'"),
        (["rough.yaml", "--controller", "nobody:steer"], "no module 'nobody'"),
        (["rough.yaml", "--controller", "pilots:nothing", "--seeds", 50, "--jobs", 1], "no function 'nothing'"),
        (["rough.yaml", "--report", "nowhere/out.html"], "cannot be written"),
    ],
)
def test_a_slip_is_one_plain_error(folder, arguments, problem):
    result = usv_sim("check", *arguments, cwd=folder)
    assert (result.returncode, problem in result.stderr, "Traceback" in result.stderr) == (2, True, False)


def test_an_edit_to_a_package_that_the_controller_imports_makes_it_another_sweep(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "laws").mkdir()
    (folder / "pilots.py").write_text("from laws.gains import steer")
    digests = set()
    for text in ("steer = 1", "steer = 2"):
        (folder / "laws/gains.py").write_text(text)
        digests.add(Sweep(["rough.yaml"], [], None, 1, [], Pilot("pilots:steer"), 60).digest)
    assert len(digests) == 2


def test_a_key_is_set_after_its_whole_and_a_file_is_found_from_here(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "mine.yaml").write_text("base: otter")
    spec = (
        Simulation.load("slalom", **{"vessels.usv.model.mass": 60, "vessels.usv.model": "mine.yaml"})
        .vessels["usv"]
        .design.spec
    )
    assert (spec.length, spec.mass) == (2, 60)


def test_any_key_can_be_set_and_varied():
    changes = {"checks.0.most_deg": "5", "Vessels.USV.start.north": "7", "vessels.usv.model.mass": "2500"}
    scenario = read_scenario(ROUGH, **changes)
    assert (scenario.checks[0].most_deg, scenario.vessels["usv"].start.north) == (5, 7)
    assert scenario.vessels["usv"].model == {"base": "patrol", "mass": "2500"}
    for key, problem in (
        ("vessels.uvs.scale", "only usv"),
        ("checks.2.by", "one of 2 items"),
        ("duration.a", "has no keys"),
    ):
        with pytest.raises(ConfigError, match=problem):
            read_scenario(ROUGH, **{key: "1"})
    cases = Cases([10], 50, [Variation.parse("a = [1, 2], {b: 3}, 'x,y'"), Variation.parse("c=-1..1e1")])
    assert [cases[number].changes["a"] for number in (0, 50, 100)] == [["1", "2"], {"b": "3"}, "x,y"]
    drawn = [float(cases[number].values["c"]) for number in range(150)]
    assert drawn[:50] == drawn[50:100]
    assert -1 <= min(drawn) < 0 < 9 < max(drawn) <= 10


@pytest.mark.parametrize(("passed", "runs"), [(0, 10), (10, 10), (937, 1000)])
def test_the_confidence_interval_is_wilsons(passed, runs):
    assert wilson_interval(passed, runs) == pytest.approx(
        tuple(binomtest(passed, runs).proportion_ci(method="wilson")), abs=1e-6
    )
