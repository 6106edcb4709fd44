import os
import subprocess
import sys

from support import ROOT


def test_no_kernel_reads_outside_its_arrays():
    chosen = [
        "test/physics/test_contact.py",
        "test/physics/test_sea.py",
        "test/physics/test_collisions.py",
        "test/world/test_water.py",
        "test/control",
        "test/scoring",
        "-k",
        "not hour and not any_boat",
    ]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", *chosen],
        cwd=ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout[-3000:]
