"""Whatever a file holds, it is used or it is refused with one of our errors."""

import os
from pathlib import Path

import numpy as np
import pytest
import trimesh
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from rasterio.transform import Affine
from robustness.spoiling import (
    NUMBERS,
    assert_finite_or_refused,
    damaged,
    import_world,
    spoiled_yaml,
    write_forecast,
    write_raster,
)
from rosbags.typesys import Stores, get_typestore

from support import FLEET, barge, launch, make_world
from usv_sim import ConfigError, Simulation
from usv_sim.config.files import read_yaml, shipped
from usv_sim.config.joystick import read_profile
from usv_sim.config.scenario import read_scenario
from usv_sim.recording.reader import Recording
from usv_sim.recording.writer import Recorder
from usv_sim.vessel.design import load_design
from usv_sim.world.gridded import read_forecast
from usv_sim.world.tide import TideCurve
from usv_sim.world.world import World

OBSTACLES = {
    "raft": {"shape": "box", "size": [1, 2, 3], "north": 1, "motion": "moored", "mass": 10, "scope": 3},
    "log": {"shape": "capsule", "radius": 1, "length": 3, "lat": 50, "lon": 5.001, "motion": "drifting"},
}
SCENARIO = {
    "world": "open_sea",
    "origin": {"lat": 50, "lon": 5},
    "step": 0.01,
    "scale": 1,
    "weather": {"wind": {"speed": 5, "gusts": True}, "waves": {"height": 1, "period": 5}, "current": {"speed": 1}},
    "forecast": [{"at": 0.05, "over": 3, "wind": {"speed": 3}}],
    "tide": {"table": [[0, 1], [100, 2], [200, 0]]},
    "obstacles": OBSTACLES,
    "vessels": {
        "usv": {
            "model": "otter",
            "payloads": [{"mass": 1, "position": [0, 0, 0]}],
            "start": {"north": 0, "speed": 1},
            "route": {"speed": 1, "points": [{"lat": 50.001, "lon": 5}]},
        }
    },
}
TIDES = [
    b"time (h),height (ft)\n0,1\n6,2.5\n12,0.5\n",
    b'Date Time, Prediction\n2027-01-02 00:00,1.2\n2027-01-02 06:10+01:00,"0.2"\n',
    b"Station 1\ndate;time;level\n13.01.2027;00:00;1,5\n13.01.2027;06:00;0,5\n",
]
SOUNDINGS = b"lon,lat,depth (ft)\n5,50,3\n5.001,50,4\n5,50.001,5\n5.001,50.002,6\n"
HEIGHTS, CELLS = np.arange(-8, 8, dtype="float32").reshape(4, 4), Affine(1e-4, 0, 5, 0, -1e-4, 50)
BOX = trimesh.creation.box([6, 3, 1.2])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, data):
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    return Path(name)


def sail(scenario):
    sim = Simulation.load(scenario)
    sim.step(20)
    return [boat.state.motion for boat in sim.vessels.values()]


def tide_levels(path):
    return TideCurve(read_scenario({"tide": {"table": path}, "vessels": {"usv": {}}})).levels


def heights_of(path):
    return import_world(path, "EPSG:4326", size=100, cell=10).heights


def hull_of(path):
    return load_design({"type": "barge", "length": 6, "mass": 9000, "hull": {"mesh": str(path)}}).hull.points


def current_of(path):
    world = World.of(read_scenario({"origin": {"lat": 50, "lon": 5}, "vessels": {"usv": {}}}))
    return read_forecast(path, "current", world, None).values


def forecast(**changes):
    return write_forecast(Path("good.nc"), [49.9, 50, 50.1], [4.9, 5, 5.1], 1, 1, **changes)


@settings(max_examples=100)
@given(spoiled_yaml(SCENARIO))
def test_any_scenario(text):
    assert_finite_or_refused(sail, saved("trip.yaml", text))


@settings(max_examples=100)
@given(
    st.one_of([spoiled_yaml(read_yaml(shipped("vessel")[name]) | {"appearance": {}, "sources": {}}) for name in FLEET])
)
def test_any_vessel(text):
    assert_finite_or_refused(sail, {"vessels": {"usv": {"model": saved("boat.yaml", text)}}})


def test_any_world(tmp_path):
    path = Path(make_world(tmp_path, lambda north, _: north / 20 - 3, 200, 10), "world.yaml")
    patches = [{"bottom": "rock", "north": 0, "east": 0, "radius": 3}]

    @given(spoiled_yaml(yaml.safe_load(path.read_text()) | {"patches": patches, "obstacles": OBSTACLES}))
    def check(text):
        assert_finite_or_refused(sail, {"world": saved(path, text), "vessels": {"usv": {"model": "otter"}}})

    check()


@given(spoiled_yaml(read_yaml(shipped("joystick")["xbox"])))
def test_any_joystick(text):
    assert_finite_or_refused(lambda: read_profile(saved("pad.yaml", text)).dead_zone)


@settings(max_examples=150)
@given(st.one_of([damaged(text) for text in TIDES]))
def test_any_tide_table(text):
    assert_finite_or_refused(tide_levels, saved("tide.csv", text))


@given(damaged(SOUNDINGS) | damaged(SOUNDINGS.replace(b",", b" ").partition(b"\n")[2]))
def test_any_soundings(text):
    assert_finite_or_refused(heights_of, saved("survey.csv", text))


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
def test_any_raster(name):
    @given(damaged(write_raster(Path(name), HEIGHTS, CELLS).read_bytes()))
    def check(data):
        assert_finite_or_refused(heights_of, saved(name, data))

    check()


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
@given(st.integers(0, 5), st.sampled_from(NUMBERS), st.sampled_from(["float32", "uint8", "complex64"]))
def test_any_cells_of_a_raster(term, number, kind):
    transform = Affine(*CELLS[:term], number, *CELLS[term + 1 : 6])
    assert_finite_or_refused(heights_of, write_raster(Path("a.tif"), HEIGHTS.astype(kind), transform))


def test_any_forecast():
    @given(damaged(forecast().read_bytes()))
    def check(data):
        assert_finite_or_refused(current_of, saved("bad.nc", data))

    check()


@pytest.mark.parametrize("kind", ["stl", "obj", "glb"])
def test_any_mesh(kind):
    @settings(max_examples=25)
    @given(damaged(saved(f"a.{kind}", BOX.export(file_type=kind)).read_bytes()))
    def check(data):
        assert_finite_or_refused(hull_of, saved(f"a.{kind}", data))

    check()


def test_any_recording_gives_only_messages_that_were_written():
    types, recorder = get_typestore(Stores.ROS2_JAZZY), Recorder(Path("bag"), read_scenario("open_water"), pytest.fail)
    kind, written = "std_msgs/msg/String", ["one", "two", "three"]
    for second, text in enumerate(written):
        recorder.write("/words", kind, second, bytes(types.serialize_cdr(types.types[kind](text), kind)))
    recorder.close()

    @settings(max_examples=25)
    @given(damaged(Path("bag/bag_0.mcap").read_bytes()))
    def check(data):
        saved("bag/bag_0.mcap", data)
        read = [message.data for _, _, message in Recording(Path("bag")).messages(["/words"])]
        assert read == written[: len(read)]

    check()


def mesh_file(vertices):
    return saved("a.stl", trimesh.Trimesh(vertices, BOX.faces, process=False).export(file_type="stl"))


def pipe():
    os.mkfifo("pipe.csv")
    return Path("pipe.csv")


FAULTS = {
    "line 1: .*timestamp": lambda: sail(saved("a.yaml", "seed: !!timestamp x")),
    "no vessel '~nobody_at_all": lambda: launch("~nobody_at_all/a.yaml"),
    "beam has 1e-09 m, which is far too small": lambda: launch(barge(beam=1e-9)),
    "payloads.0.position .* too large": lambda: launch(barge(payloads=[{"mass": 1, "position": [0, 0, 1e9]}])),
    "line 2: there is no column 3": lambda: tide_levels(saved("a.csv", "time,,level\n0,1\n9,2\n")),
    "line 1: .* any zone": lambda: tide_levels(saved("a.csv", "2027-01-02 00:00 PST,1\n2027-01-02 06:00 PST,2\n")),
    "distinct times": lambda: tide_levels(saved("a.csv", "0 1\n1e-300 2\n9 1\n")),
    "no file pipe.csv": lambda: tide_levels(pipe()),
    "does not give places": lambda: import_world(saved("a.csv", SOUNDINGS), "EPSG:5703"),
    "possible on Earth": lambda: import_world(saved("a.csv", "lon,lat,z\n5,50,1e6\n5,51,1e6\n6,50,1e6")),
    "impossible size": lambda: heights_of(write_raster(Path("a.tif"), HEIGHTS, Affine(1, 1, 5, 1, 1, 50))),
    "cut short": lambda: current_of(saved("a.nc", forecast().read_bytes()[:-20])),
    "more than 50,000,000 values": lambda: current_of(forecast(hours=[0, 1e-5, 1e5])),
    "no volume": lambda: hull_of(mesh_file(BOX.vertices * [1, 1e-7, 1])),
    "not a number": lambda: hull_of(mesh_file(BOX.vertices * [1, np.nan, 1])),
    "not a recording": lambda: Recording(Path("x" * 5000)),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(message):
    with pytest.raises(ConfigError, match=message):
        FAULTS[message]()
