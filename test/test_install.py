import os
import shutil
import subprocess
import sys

from support import ROOT

USE = """
import importlib.resources, usv_sim.config.files as files
from usv_sim.config.scenario import read_scenario
from usv_sim.world.world import World
assert World.of(read_scenario("docking")).heights.size > 500_000
assert importlib.resources.files("usv_sim.testing").joinpath("report.html").is_file()
print(files.__file__, files.shared_folder())
"""


def test_an_installed_wheel_has_all_that_we_ship(tmp_path):
    source, prefix = tmp_path / "source", tmp_path / "my env"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "test", "docs", "build", "*.egg-info", "__pycache__")
    )
    offline = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--prefix", prefix, source], check=True)
    shutil.rmtree(source)
    env = os.environ | {"PYTHONPATH": str(next(prefix.rglob("usv_sim/errors.py")).parents[1])}
    found = subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path, env=env, text=True)
    assert found.count(str(prefix)) == 2
    assert (prefix / "share/usv_sim/launch/check.launch.py").is_file()
