"""The cache only ever saves time. A small kernel stands for the step, which takes half a minute to compile."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

from support import ROOT, make_world
from usv_sim.physics.compiler import entry
from usv_sim.physics.frames import clamp
from usv_sim.world.flow import FlowSolver
from usv_sim.world.world import World

DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "garbage": lambda data: np.random.default_rng(0).bytes(len(data)),
    "zeros": lambda data: bytes(len(data)),
    "a hole": lambda data: data[: len(data) // 3] + bytes(range(200)) + data[len(data) // 3 + 200 :],
}
# Each process compiles the kernel for its own type and for a shared one, and writes and reads one key over and over.
RACER = """
import sys
import numpy as np
from usv_sim.physics import cache, compiler, frames

clamp = compiler.entry(frames.clamp.py_func)
kind = getattr(np, sys.argv[1])
print(frames.__file__, flush=True)
sys.stdin.read()
assert clamp(kind(7), kind(1), kind(3)) == clamp(7.0, 1.0, 3.0) == 3
for i in range(50):
    cache.write_cached("physics", "shared", bytes([i]) * 100_000)
    assert len(set(cache.read_cached("physics", "shared"))) == 1
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "not yet" / "my cache"))
    return tmp_path / "not yet" / "my cache"


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def is_loaded(kind=np.float64):
    """Whether a new copy of the kernel, which must work, came from the cache."""

    fresh = entry(clamp.py_func)
    assert fresh(kind(7), kind(1), kind(3)) == 3
    return bool(fresh.stats.cache_hits)


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_code_is_compiled_again_and_mended(damage, cache):
    assert not is_loaded()
    for path in files_in(cache):
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert [is_loaded(), is_loaded()] == [False, True]


def test_a_damaged_flow_is_solved_again_and_mended(tmp_path, cache, capsys):
    solver = FlowSolver(World.load(make_world(tmp_path, lambda north, east: 2 - np.hypot(north, east) / 20, 200, 25)))
    flow = solver.offshore(0.0).values
    shutil.rmtree(cache)  # which may hold the solver's kernels too
    solver.offshore(0.0)
    (path,) = files_in(cache)
    for damage in DAMAGE.values():
        path.write_bytes(damage(path.read_bytes()))
        capsys.readouterr()
        assert (solver.offshore(0.0).values == flow).all()
        assert (solver.offshore(0.0).values == flow).all()
        assert capsys.readouterr().err.count("solving") == 1


def test_a_cache_that_cannot_be_written_is_done_without(cache, capsys):
    cache.parent.touch()  # a file in the way stops even root, which permissions do not
    assert [is_loaded(), is_loaded()] == [False, False]
    assert capsys.readouterr().err.count("Set XDG_CACHE_HOME") == 1


def test_processes_share_a_cache_and_write_nothing_in_the_install(cache, tmp_path):
    install = tmp_path / "my install"
    shutil.copytree(ROOT / "usv_sim", install / "usv_sim", ignore=shutil.ignore_patterns("__pycache__"))
    before, kinds = files_in(install), ["float32", "int32", "int64"]
    options = {"cwd": install, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen([sys.executable, "-B", "-c", RACER, kind], **options) for kind in kinds]
    places = [racer.stdout.readline() for racer in racers]
    for racer in racers:
        racer.stdin.close()
    assert [racer.wait() for racer in racers] == [0, 0, 0]
    assert all(place.startswith(str(install)) for place in places)
    assert files_in(install) == before
    assert all(is_loaded(getattr(np, kind)) for kind in [*kinds, "float64"])
    assert len(files_in(cache)) == 5
