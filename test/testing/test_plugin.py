import os
import shutil
import subprocess
import sys

import psutil

from support import ROOT
from usv_sim.testing.isolation import free_domain


def test_a_users_tests_get_both_fixtures_in_parallel_and_leave_nothing(tmp_path):
    shutil.copy(ROOT / "examples/test_my_boat.py", tmp_path)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-n",
        "3",
        f"--basetemp={tmp_path}/tmp",
    ]
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False)
    assert "3 passed" in result.stdout, result.stdout
    assert not [process for process in psutil.process_iter(["cwd"]) if process.info["cwd"] == str(tmp_path)]


def test_no_two_holders_get_one_domain():
    with free_domain() as first, free_domain() as second:
        assert first != second
