"""A hull from an STL, OBJ or glTF file."""

import logging
import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from usv_sim.config.vessel import MeshFile, VesselFile
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.vessel.columns import ACROSS, ALONG, slice_hull
from usv_sim.vessel.lines import Mesh
from usv_sim.vessel.plausibility import check_proportions
from usv_sim.vessel.roots import rising_root

MAX_BYTES = 200_000_000
MAX_FACES = 2_000_000
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
_LENGTH_TOLERANCE = 0.2
_SYMMETRY_TOLERANCE = 0.05
_LEAST_THICKNESS = 1e-3  # of the length
_MAX_RAY_TESTS = 20_000_000  # in slicing, at some 200 bytes each

logging.getLogger("trimesh").addHandler(logging.NullHandler())  # or it prints tracebacks for faults that it gets past


def _direction(axis: str) -> Array:
    return np.eye(3)["xyz".index(axis[1])] * (1 if axis[0] == "+" else -1)


def _check_count(path: Path, faces: int, least: int = 0) -> None:
    if not least <= faces <= MAX_FACES:
        raise ConfigError(f"{path} has {faces:,} triangles; a hull needs from 4 to {MAX_FACES:,}.")


def _triangles(path: Path) -> tuple[Array, Array]:
    """They are counted before they are built, which takes gigabytes."""
    import trimesh  # slow to import, and few vessels need it

    data, suffix = path.read_bytes(), path.suffix.lower()
    if suffix == ".obj":
        _check_count(path, data.count(b"\nf "))
    elif suffix == ".stl" and len(data) == 84 + 50 * (stated := int.from_bytes(data[80:84], "little")):
        _check_count(path, stated)
    scene: Any = trimesh.load(path, force="scene", process=False, skip_materials=True)
    placed = [(scene.geometry[name], matrix) for matrix, name in map(scene.graph.get, scene.graph.nodes_geometry)]
    placed = [(part, matrix) for part, matrix in placed if isinstance(part, trimesh.Trimesh)]
    _check_count(path, sum(len(part.faces) for part, _ in placed), 4)  # a part may be placed many times
    corners = np.concatenate([part.copy().apply_transform(matrix).triangles for part, matrix in placed]).reshape(-1, 3)
    if not np.abs(corners).max() < 1e9:
        raise ValueError("it has a corner that is not a number, or is impossibly far out.")
    return corners, np.arange(len(corners)).reshape(-1, 3)


def _closed_surface(source: MeshFile) -> Any:
    import trimesh

    path = source.file
    if not os.path.isfile(path):
        raise ConfigError(f"hull.mesh: there is no file {path}.")
    if path.suffix.lower() not in (".stl", ".obj", ".gltf", ".glb"):
        raise ConfigError(f"{path} should end in .stl, .obj, .gltf or .glb.")
    if path.stat().st_size > MAX_BYTES:
        raise ConfigError(f"{path} is larger than {MAX_BYTES // 10**6} MB. Simplify the mesh.")
    try:
        vertices, faces = _triangles(path)
    except ConfigError:
        raise
    except Exception as error:  # each format's reader fails in its own way
        raise ConfigError(f"{path} cannot be read as an STL, OBJ or glTF mesh: {error}") from None
    # Building it anew welds the vertices that the file split for normals and textures.
    surface = trimesh.Trimesh(vertices, faces)
    surface.update_faces((surface.faces != np.roll(surface.faces, 1, axis=1)).all(axis=1))
    edges, uses = np.unique(surface.edges_sorted @ [len(surface.vertices), 1], return_counts=True)
    if (uses % 2).any():
        where = surface.vertices[edges[uses % 2 == 1][0] // len(surface.vertices)].round(3).tolist()
        raise ConfigError(
            f"{path} has holes: {(uses % 2).sum()} edges are open, one of them at {where}. "
            "Buoyancy needs a closed surface, deck included. Fill the holes in a mesh editor."
        )
    surface.fix_normals(multibody=True)
    if (
        not len(surface.faces)
        or not surface.volume > (_LEAST_THICKNESS * surface.extents.max()) ** 2 * surface.extents.max()
    ):
        raise ConfigError(f"{path} encloses next to no volume. Look for a stray corner, or faces that are there twice.")
    return surface


def _check_length(spec: VesselFile, source: MeshFile, size: Array) -> None:
    def fits(length: float) -> bool:
        return abs(length / spec.length - 1) <= _LENGTH_TOLERANCE

    if fits(size[0] * METRES[source.units]):
        return
    found = f"{source.file} is {size[0] * METRES[source.units]:.4g} m long, but length is {spec.length:g} m."
    for units, metres in METRES.items():
        if fits(size[0] * metres):
            name = {"mm": "millimetres", "cm": "centimetres", "in": "inches", "ft": "feet", "m": "metres"}[units]
            raise ConfigError(f"{found} It seems to be in {name}: set 'units: {units}' under hull.mesh.")
    raise ConfigError(f"{found} Check length, and 'forward', 'up' and 'units' under hull.mesh.")


def _check_slicing(path: Path, mesh: Mesh) -> None:
    size = np.ptp(mesh.vertices, axis=0)[:2]
    if (np.ptp(mesh.vertices[mesh.faces, :2], axis=1) / size * [ALONG, ACROSS]).prod(axis=1).sum() > _MAX_RAY_TESTS:
        raise ConfigError(f"{path} has too many long triangles, one over another. Simplify the mesh.")


@np.errstate(all="ignore")  # a flat mesh is refused
def read_hull(spec: VesselFile, source: MeshFile) -> Mesh:
    """In body axes: centred, with z = 0 at `draft` above the keel or, if none is given, where `mass` floats it."""
    check_proportions(spec)
    is_gltf = source.file.suffix.lower() in (".gltf", ".glb")
    forward = _direction(source.forward or ("+z" if is_gltf else "+x"))
    up = _direction(source.up or ("+y" if is_gltf else "+z"))
    if forward @ up:
        raise ConfigError("hull.mesh: 'forward' and 'up' must be different axes.")
    surface = _closed_surface(source)
    vertices, faces = surface.vertices @ np.transpose([forward, np.cross(forward, up), -up]), np.array(surface.faces)
    _check_length(spec, source, np.ptp(vertices, axis=0))
    middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    middle[1] = surface.center_mass @ np.cross(forward, up)  # a fitting on one side must not move the centreline
    vertices = (vertices - middle) * METRES[source.units]

    _check_slicing(source.file, Mesh(vertices, faces))
    columns = slice_hull(Mesh(vertices, faces))
    # The second moment of each half's volume, which an outrigger changes and a bracket does not.
    halves = columns, slice_hull(Mesh(vertices * [1, -1, 1], faces[:, ::-1]))
    starboard, port = (half.length * half.width * (half.bottom - half.top) @ half.y**2 for half in halves)
    if not abs(starboard - port) < _SYMMETRY_TOLERANCE * (starboard + port) / 2:
        raise ConfigError(
            f"{source.file} is not the same to port and to starboard, and only such hulls are modelled. "
            "If it should be, check 'forward' and 'up' under hull.mesh."
        )
    keel = vertices[:, 2].max()
    if spec.given("draft") and spec.draft >= 2 * keel:
        raise ConfigError(f"draft is {spec.draft:g} m, but {source.file} is only {2 * keel:.3g} m from keel to top.")
    afloat = rising_root(
        lambda draft: columns.volume_below(keel - draft) * spec.water_density - spec.mass, 0, 1.9 * keel
    )
    return Mesh(vertices + np.array([0, 0, (spec.draft if spec.given("draft") else afloat) - keel]), faces)


def copy_mesh(path: Path, stem: Path) -> Path:
    """Copy it to one file. A .gltf may keep its triangles in others, so it becomes a .glb."""
    if path.suffix.lower() != ".gltf":
        return Path(shutil.copyfile(path, stem.with_suffix(path.suffix)))
    _closed_surface(MeshFile(file=path)).export(stem.with_suffix(".glb"))
    return stem.with_suffix(".glb")
