import importlib.util
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from usv_sim.ros.loopback import stay_on_this_machine

stay_on_this_machine()
os.environ.pop("DISPLAY", None)  # a test that wants a screen starts its own

if not importlib.util.find_spec("launch_testing"):
    collect_ignore = ["ros/test_slalom_launch.py"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """Compile and solve now, so that no test's time limit has to cover it."""
    from usv_sim import Simulation

    is_whole_suite = session.config.getoption("numprocesses", None) and not session.config.option.file_or_dir
    load = "import usv_sim; usv_sim.Simulation.load('open_water')" if is_whole_suite else ""
    with subprocess.Popen([sys.executable, "-c", load], env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}):  # for test_bounds
        Simulation.load("harbor_tour")


@pytest.fixture
def graph(tmp_path):
    from ros_support import NodeGraph

    with NodeGraph.open(tmp_path) as graph:
        yield graph


@pytest.fixture
def display():
    """A screen of the test's own."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()
