"""The manual's examples run."""

import os
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
import rasterio
import yaml

from support import ROOT, usv_sim
from usv_sim import Simulation
from usv_sim.testing.isolation import free_domain


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def test_the_python_examples_run(capsys):
    names = {}
    exec(blocks("python.md", "python")[0] + blocks("obstacles.md", "python")[0], names)
    assert (names["north"], names["east"]) == pytest.approx((-160, 5))
    assert capsys.readouterr().out
    exec(blocks("python.md", "python")[1], names)
    assert 0 < sum(boat.mode == "manual" for boat in names["sim"].vessels.values()) < 1000
    exec(blocks("first-steps.md", "python")[0], names)
    assert names["boat"].state.speed == pytest.approx(3, abs=0.05)


def test_the_scenario_examples_load_together_and_sail():
    parts = [*blocks("scenarios.md", "yaml"), *blocks("obstacles.md", "yaml"), *blocks("water.md", "yaml")[:2]]
    sim = Simulation.load(yaml.safe_load("".join(parts)) | {"flow": False})
    sim.obstacles.edit(yaml.safe_load(blocks("obstacles.md", "json")[0]))
    sim.run()
    assert [event.kind for event in sim.events] == ["overlap_begin", "overlap_end", "route_finished"]


def test_the_other_yaml_examples_load():
    vessel, faults = map(yaml.safe_load, blocks("sensors.md", "yaml"))
    for part in (faults, *map(yaml.safe_load, blocks("stack.md", "yaml") + blocks("testing.md", "yaml"))):
        sim = Simulation.load({"vessels": {"usv": {"model": vessel}}} | part)
        sim.run(61)
        assert sim.vessels["usv"].sensors["gps"].read().has_fix


@pytest.mark.parametrize(
    "page", ["../README.md", *sorted(path.name for path in (ROOT / "docs").glob("*.md") if "```sh" in path.read_text())]
)
def test_the_commands_run(page, tmp_path):
    """As written, but briefly. One that only opens a window just has its options parsed."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "first.yaml").write_text(blocks("first-steps.md", "yaml")[0])
    grid = {
        "width": 80,
        "height": 80,
        "count": 1,
        "dtype": "float32",
        "transform": rasterio.Affine(5, 0, 5e5, 0, -5, 5e6),
    }
    with rasterio.open(tmp_path / "coast.tif", "w", crs="EPSG:32610", **grid) as raster:
        raster.write(np.tile(np.linspace(-15, 10, 80), (1, 80, 1)))
    shorter = {"run": ["--speed", "max", "--duration", "2"], "replay": ["--help"], "check": ["--jobs", "1"]}
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *words = shlex.split(re.sub(r"--seeds \d+", "--seeds 3", line), comments=True)
        if program != "make":
            words += (
                shorter.get(words[0], [])
                + ["--help"] * ("--watch" in words)
                + ["--set", "duration=1"] * ("--stack" in words)
            )
            with free_domain() as domain:
                env = {"ROS_DOMAIN_ID": str(domain), "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
                result = usv_sim(*words, cwd=tmp_path, env=os.environ | env)
            # A check may fail, as that is what it is for, but no run may end in an error.
            has_failed = (
                result.returncode == 1
                and "FAILED" in result.stdout
                and (words[0] == "run" or " 0 in error" in result.stdout)
            )
            assert program == "usv-sim"
            assert result.returncode == 0 or has_failed, result


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
