"""A hull's surface drawn from its main dimensions."""

from typing import NamedTuple

import numpy as np

from usv_sim.config.vessel import VesselFile
from usv_sim.physics.layout import Array

LEAST_BLOCK = 0.28
_STATIONS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 33))[:, None]  # -1 aft to 1 forward, crowded at the ends
_AROUND_BILGE = np.linspace(0, np.pi / 2, 10)
_UP_TOPSIDES = np.linspace(0, 1, 5)[1:]


class Mesh(NamedTuple):
    """Closed triangles in body axes, anticlockwise seen from outside."""

    vertices: Array
    faces: Array


def grid_faces(rows: int, columns: int) -> Array:
    """Two triangles for each square of a grid of vertices that is stored row by row."""
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    first = np.stack([corner, corner + columns, corner + columns + 1], axis=1)
    return np.concatenate([first, np.stack([corner, corner + columns + 1, corner + 1], axis=1)])


def joined(*meshes: Mesh) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(faces))


def _with_mirror_image(mesh: Mesh) -> Mesh:
    return joined(mesh, Mesh(mesh.vertices * [1, -1, 1], mesh.faces[:, ::-1]))


def _skin(sections: Array) -> Mesh:
    """The starboard side through sections that run from the keel upwards, with both ends closed."""
    on_centreline = [1, 0, 1]
    sections = np.concatenate([sections[:1] * on_centreline, sections, sections[-1:] * on_centreline])
    return Mesh(sections.reshape(-1, 3), grid_faces(*sections.shape[:2]))


def volume_and_center(mesh: Mesh) -> tuple[float, float]:
    """Of the cone from the origin to the surface: its volume, and the x of its centroid."""
    a, b, c = mesh.vertices[mesh.faces.T]
    volumes = np.einsum("ij,ij->i", a, np.cross(b, c)) / 6
    return volumes.sum(), volumes @ (a + b + c)[:, 0] / 4 / volumes.sum()


def _sections(spec: VesselFile, mean_fullness: float, shift: float) -> Array:
    """Fullness runs from a deep V (0) to almost a box (1). `shift` moves volume forward."""
    s = _STATIONS
    fullness = np.clip(mean_fullness + shift * s, 0, 1)
    fine = 1 - fullness**2
    is_pontoon = spec.type == "catamaran"
    half_beam = (spec.hull.pontoon_beam if is_pontoon else spec.beam) / 2
    taper = np.where(s > 0, 1, 1 - spec.hull.transom)
    entrance = 1.6 + 2 * fullness + 24 * fullness**6
    waterline = half_beam * (1 - taper * np.abs(s) ** entrance)
    deck = waterline if is_pontoon else half_beam * (1 - taper * np.abs(s) ** (entrance + 1.2))
    keel = spec.draft * (1 - fine * (0.7 * np.clip((s - 0.7) / 0.3, 0, 1) ** 3 + 0.75 * np.clip(-s, 0, 1) ** 3))

    squareness = 2 / (0.7 * 20**fullness)  # sections are superellipses
    y_below = waterline * np.sin(_AROUND_BILGE) ** squareness
    z_below = keel * np.sin(_AROUND_BILGE[::-1]) ** squareness
    top = spec.freeboard + spec.hull.sheer * np.clip(s, 0, 1) ** 2
    if is_pontoon:
        around = _UP_TOPSIDES * 0.42 * np.pi
        y_above, z_above = waterline * np.cos(around) ** 0.7, -top * np.sin(around) / np.sin(around[-1])
    else:
        y_above, z_above = waterline + (deck - waterline) * _UP_TOPSIDES, -top * _UP_TOPSIDES
    y, z = np.hstack([y_below, y_above, 0 * top]), np.hstack([z_below, z_above, -top])

    rake = 0.2 * fine * np.clip(s, 0, 1) ** 2 * (z + top) / (spec.draft + top)
    x = (s + 0.5 * shift * (1 - s * s) - rake) * spec.length / 2
    return np.stack([x, y, z], axis=-1)


def _fitted_sections(spec: VesselFile) -> Array:
    """The member of the family with the wanted displacement and centre of buoyancy, or the nearest to it."""
    hull_beam = spec.hull.pontoon_beam if spec.type == "catamaran" else spec.beam

    def misfit(shape: Array) -> Array:
        volume, center = volume_and_center(_skin(_sections(spec, *shape)[:, : len(_AROUND_BILGE)]))
        block = 2 * volume / (spec.length * hull_beam * spec.draft)
        return np.array([block - spec.hull.block_coefficient, (center - spec.hull.buoyancy_x) / spec.length])

    shape, nudge = np.array([min(spec.hull.block_coefficient, 0.8), 0.0]), 1e-4
    for _ in range(10):
        error = misfit(shape)
        if np.abs(error).max() < 1e-5:
            break
        slopes = np.stack([misfit(shape - change) - error for change in nudge * np.eye(2)], axis=1) / -nudge
        shape = np.clip(shape - np.linalg.lstsq(slopes, error, rcond=None)[0], [0.0, -0.6], [1.0, 0.6])
    return _sections(spec, *shape)


def _keel(spec: VesselFile, hull_draft: float) -> Mesh:
    """A plate, too thin to displace anything."""
    thickness = 1e-3 * spec.beam
    outline = [(0, spec.draft), (thickness, spec.draft), (thickness, 0.4 * hull_draft), (0, 0.4 * hull_draft)]
    return _skin(np.array([[(x * spec.length, y, z) for y, z in outline] for x in np.linspace(-0.25, 0.15, 12)]))


def draw_hull(spec: VesselFile) -> Mesh:
    keel = None
    if spec.type != "barge" and spec.hull.block_coefficient < LEAST_BLOCK:
        # So light a boat does not fill its draft, which must then be that of a keel or a skeg under a shallower hull.
        shallower = spec.hull.model_copy(update={"block_coefficient": LEAST_BLOCK})
        body = spec.draft * spec.hull.block_coefficient / LEAST_BLOCK
        keel, spec = _keel(spec, body), spec.model_copy(update={"draft": body, "hull": shallower})
    if spec.type == "barge":
        outline = [(0, spec.draft), (spec.beam / 2, spec.draft), (spec.beam / 2, -spec.freeboard), (0, -spec.freeboard)]
        sections = np.array([[(end * spec.length / 2, y, z) for y, z in outline] for end in (-1, 1)], float)
    else:
        sections = _fitted_sections(spec)
    hull = _with_mirror_image(joined(_skin(sections), keel) if keel else _skin(sections))
    if spec.type == "catamaran":
        offset = np.array([0, (spec.beam - spec.hull.pontoon_beam) / 2, 0])
        return _with_mirror_image(Mesh(hull.vertices + offset, hull.faces))
    return hull
