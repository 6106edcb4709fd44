"""What is past a stated limit is refused before it takes the memory or the time."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import rasterio
import trimesh
from rasterio.transform import Affine
from robustness.spoiling import write_forecast

from support import ROOT

CAPPED = """
import json, resource, sys
from pathlib import Path
from robustness.spoiling import import_world
from usv_sim import ConfigError
from usv_sim.config.files import read_yaml
from usv_sim.config.vessel import MeshFile
from usv_sim.vessel.mesh_file import _closed_surface
import trimesh

used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 600_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in map(Path, sys.argv[1:]):
    try:
        if path.suffix == ".yaml":
            read_yaml(path)
        elif path.suffix in (".stl", ".obj", ".glb"):
            _closed_surface(MeshFile(file=path))
        else:
            import_world(path, cell=50)
        print(json.dumps("accepted"))
    except ConfigError as error:
        print(json.dumps(str(error)))
"""


def chain(first, link, count):
    return f"a0: &a0 {first}\n" + "".join(f"a{i + 1}: &a{i + 1} {link.replace('@', f'*a{i}')}\n" for i in range(count))


def test_huge_deep_and_multiplied_files_are_refused_under_caps(tmp_path):
    expected = {}

    def add(name, message, data=b"", size=0):
        expected[name] = message
        with (tmp_path / name).open("wb") as file:
            file.write(data.encode() if isinstance(data, str) else data)
            file.truncate(size or None)
        return tmp_path / name

    add("huge.yaml", "larger than 16 MB", size=10**10)
    add("deep.yaml", "nest", "a: " + "[" * 10**6)
    add("deep_aliases.yaml", "more than 32 deep", chain("[1]", "[@]", 1200))
    add("aliases.yaml", "more than 1,000,000 values", chain("[1]", "[@, @, @, @, @, @, @, @, @]", 20))
    add("merges.yaml", "more than 1,000,000 values", chain("{a: 1}", "{<<: [@, @, @, @, @, @, @, @, @]}", 12))
    add("long_aliases.yaml", "16 MB", chain("x" * 10**6, "[@, @, @, @, @, @, @, @, @]", 5))
    add("huge.csv", "larger than 300 MB", size=10**10)
    add("lines.csv", "10,000,000 lines", "1\n" * 10_000_001)
    add("line.csv", "10,000 characters", '"1",' * 10**6)
    add("huge.stl", "larger than 200 MB", size=10**10)
    add("many.stl", "3,000,000 triangles", bytes(80) + (3_000_000).to_bytes(4, "little"), 84 + 50 * 3_000_000)
    add("many.obj", "3,000,000 triangles", "v 0 0 0\n" + "f 1 1 1\n" * 3_000_000)
    scene = trimesh.Scene({"ball": trimesh.creation.icosphere(5)})
    for i in range(500):
        scene.graph.update(f"copy{i}", geometry="ball", matrix=np.eye(4))
    add("copies.glb", "10,260,480 triangles", scene.export(file_type="glb"))
    profile = {"count": 1, "dtype": "float32", "crs": "EPSG:32631", "tiled": True, "sparse_ok": True, "bigtiff": "yes"}
    for name, message, cell in (("many.tif", "limit is 400,000,000", 1), ("wide.tif", "1,000 km across", 40)):
        transform = Affine(cell, 0, 0, 0, -cell, 5e6)
        rasterio.open(add(name, message), "w", width=40_000, height=40_000, transform=transform, **profile).close()
    good = write_forecast(tmp_path / "good.nc", [49, 50], [4, 5]).read_bytes()
    add("claims.nc", "cut short", good.replace(b"time\0\0\0\3", b"time\x7f\0\0\3"))

    result = subprocess.run(
        [sys.executable, "-c", CAPPED, *(tmp_path / name for name in expected)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "test"), *sys.path])},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    for (name, message), line in zip(expected.items(), result.stdout.splitlines(), strict=True):
        assert re.search(message, json.loads(line)), name
