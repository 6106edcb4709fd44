"""A hull from an STL, OBJ or glTF file."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from usv_sim.config.vessel import MeshFile, VesselFile
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.vessel.columns import slice_hull
from usv_sim.vessel.lines import Mesh
from usv_sim.vessel.roots import rising_root

MAX_BYTES = 200_000_000
MAX_FACES = 2_000_000
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
_LENGTH_TOLERANCE = 0.2
_SYMMETRY_TOLERANCE = 0.05


def _direction(axis: str) -> Array:
    return np.eye(3)["xyz".index(axis[1])] * (1 if axis[0] == "+" else -1)


def _closed_surface(source: MeshFile) -> Any:
    import trimesh  # slow to import, and few vessels need it

    path = source.file
    if not path.is_file():
        raise ConfigError(f"hull.mesh: there is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise ConfigError(f"{path} is larger than {MAX_BYTES // 10**6} MB. Simplify the mesh.")
    try:
        loaded: Any = trimesh.load(path, force="mesh", process=False, skip_materials=True)
        vertices, faces = loaded.vertices, loaded.faces
    except Exception as error:  # each format's reader fails in its own way
        raise ConfigError(f"{path} cannot be read as an STL, OBJ or glTF mesh: {error}") from None
    if not 4 <= len(faces) <= MAX_FACES:
        raise ConfigError(f"{path} has {len(faces):,} triangles; a hull needs from 4 to {MAX_FACES:,}.")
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


def read_hull(spec: VesselFile, source: MeshFile) -> Mesh:
    """In body axes: centred, with z = 0 at `draft` above the keel or, if none is given, where `mass` floats it."""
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
