import math

import pytest

from support import FLEET
from usv_sim import ConfigError, Simulation
from usv_sim.config.files import shipped
from usv_sim.config.joystick import read_profile
from usv_sim.config.scenario import read_scenario

CLEAN = "world: open_sea\nstep: 0.01\nvessels:\n  usv:\n    model: otter\n    start: {heading_deg: 45, north: 1000}\n"


def read(tmp_path, text):
    path = tmp_path / "trip.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return Simulation.load(path)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("45", "045"),
        CLEAN.replace("0.01", "1e-2").replace("1000", "1E3"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("vessels", "Vessels").replace("otter", "Otter").replace("north", "NORTH"),
        "# A title\n---\n" + CLEAN + "\n\nweather:\n  wind:\n",
    ],
)
def test_a_file_as_people_type_it_reads_as_the_clean_one(text, tmp_path):
    sim = read(tmp_path, text)
    assert sim.state_hash() == read(tmp_path, CLEAN).state_hash()
    assert sim.vessels["usv"].state.attitude[2] == pytest.approx(math.pi / 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            CLEAN.replace("heading_deg", "heading"),
            "vessels.usv.start: unknown key 'heading'. Did you mean 'heading_deg'",
        ),
        (CLEAN + "wether: {}", "unknown key 'wether'. Did you mean 'weather'"),
        (CLEAN + "step: 0.02", "line 7.*'step' is there twice"),
        (CLEAN.replace("0.01", "0,01"), "step is '0,01'.*number"),
        (CLEAN.replace("1000", ".nan"), "north is '.nan'"),
        (CLEAN.replace("north", "lat").replace("1000", "5"), "both lat and lon"),
        (CLEAN.replace("usv", "my boat"), "a name starts with a letter"),
        (CLEAN.replace("    model", "\tmodel"), "line 5: not valid YAML"),
        (CLEAN + "version: 2", "version is '2'"),
        ("seed: 1", "'vessels' is required"),
        ("", "key: value"),
        (b"description: \xe9t\xe9", "not UTF-8"),
        ("a: " + "[" * 5000 + "]" * 5000, "nest"),
        (
            "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40)),
            "more than 1,000,000",
        ),
        ("a: &a [*a]", "more than 1,000,000"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_file_names_itself_and_the_cause(text, message, tmp_path):
    with pytest.raises(ConfigError, match=f"trip.yaml.*{message}"):
        read(tmp_path, text)


def test_paths_are_relative_to_the_file_that_names_them(tmp_path):
    (tmp_path / "boats").mkdir()
    (tmp_path / "boats" / "plain.yaml").write_text("base: otter\nmass: 50")
    (tmp_path / "boats" / "mine.yaml").write_text("base: plain.yaml")
    assert read(tmp_path, CLEAN.replace("otter", "boats/mine.yaml")).vessels["usv"].design.spec.mass == 50
    with pytest.raises(ConfigError, match="no vessel 'oter'.*we ship only.*otter"):
        read(tmp_path, CLEAN.replace("otter", "oter"))


def test_everything_that_we_ship_loads():
    assert sorted(shipped("vessel")) == sorted([*FLEET, "wamv_vrx"])
    for name in shipped("scenario"):
        Simulation.load(name).step()
        assert read_scenario(name).description
    for name in shipped("joystick"):
        assert read_profile(name).description
