"""Small solids, as loose triangles that carry their own normals and colours."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from usv_sim.physics.layout import Array
from usv_sim.vessel.lines import Mesh, grid_faces

_CREASE = 0.75  # the cosine of the sharpest edge that is drawn smooth


class Solid(NamedTuple):
    """Three rows of each for a triangle."""

    corners: Array
    normals: Array
    colors: Array

    def moved(self, offset: Sequence[float] | Array, turn: Array | None = None) -> "Solid":
        turned = np.eye(3) if turn is None else turn.T.copy()  # BLAS is several times faster on a plain layout
        return Solid(self.corners @ turned + offset, self.normals @ turned, self.colors)


def together(solids: Sequence[Solid]) -> Solid:
    return Solid(*(np.concatenate(parts) for parts in zip(*solids, strict=True)))


def rgb(color: str) -> Array:
    return np.array(list(bytes.fromhex(color.lstrip("#")))) / 255


def turn_about(axis: int, angle: float) -> Array:
    turn, (a, b) = np.eye(3), ((axis + 1) % 3, (axis + 2) % 3)
    turn[a, a], turn[a, b], turn[b, a], turn[b, b] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    return turn


def solid_from(mesh: Mesh, color: str) -> Solid:
    corners = mesh.vertices[mesh.faces]
    flat = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    area = np.linalg.norm(flat, axis=1, keepdims=True)
    kept = area[:, 0] > 1e-9 * area.max()
    flat, faces = flat[kept] / area[kept], mesh.faces[kept]
    smooth = np.zeros_like(mesh.vertices)
    np.add.at(smooth, faces, flat[:, None])
    smooth = (smooth / (np.linalg.norm(smooth, axis=1, keepdims=True) + 1e-12))[faces]
    is_smooth = (smooth * flat[:, None]).sum(axis=2, keepdims=True).min(axis=1, keepdims=True) > _CREASE
    normals = np.where(is_smooth, smooth, flat[:, None]).reshape(-1, 3)
    return Solid(corners[kept].reshape(-1, 3), normals, np.tile(rgb(color), (len(normals), 1)))


def turned(profile: Sequence[tuple[float, float]], sides: int, size: Sequence[float], color: str) -> Solid:
    """A profile of (radius, z), from the top down, swept about z. Both run to 1, and are stretched to `size`."""
    angles = (np.arange(sides + 1) + 0.5) * 2 * np.pi / sides
    outline = np.stack([np.cos(angles), np.sin(angles)], axis=1) / np.cos(np.pi / sides)
    bands = []
    for band in pairwise(profile):
        vertices = np.array([[(*(radius * point), z) for point in outline] for radius, z in band]).reshape(-1, 3)
        bands.append(solid_from(Mesh(vertices * size / 2, grid_faces(2, sides + 1)[:, ::-1]), color))
    solid = together(bands)
    if sides == 4:  # a box has flat sides
        corners = solid.corners.reshape(-1, 3, 3)
        flat = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        return solid._replace(normals=np.repeat(flat / np.linalg.norm(flat, axis=1, keepdims=True), 3, axis=0))
    return solid


def primitive(shape: str, size: Sequence[float], color: str, taper: float = 1.0) -> Solid:
    """A box, an upright cylinder or a sphere, about its centre. `taper` is the top's width over the bottom's."""
    if shape == "sphere":
        return turned([(np.sin(a), -np.cos(a)) for a in np.linspace(0, np.pi, 9)], 14, size, color)
    return turned([(0, -1), (taper, -1), (1, 1), (0, 1)], 4 if shape == "box" else 14, size, color)
