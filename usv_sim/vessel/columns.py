"""A closed mesh sliced into thin upright columns, from which every integral over the hull is a sum."""

from typing import NamedTuple

import numpy as np

from usv_sim.physics.layout import Array
from usv_sim.vessel.lines import Mesh
from usv_sim.world.fields import cells_of

ALONG, ACROSS = 96, 64  # columns in one half of a hull


class Columns(NamedTuple):
    """The starboard half. A ray may give several, where it passes through several parts."""

    x: Array
    y: Array
    top: Array
    bottom: Array
    length: float
    width: float

    def volume_below(self, z: float) -> float:
        """Of both halves."""
        return 2 * self.length * self.width * float(np.clip(self.bottom - np.maximum(self.top, z), 0, None).sum())


def _crossings(corners: Array) -> tuple[Array, Array, Array]:
    """Where triangles meet the upright rays at whole x and y: each ray's number, the z, and +1 on the way in."""
    low = np.clip(np.ceil(corners[..., :2].min(axis=1)), 0, [ALONG, ACROSS]).astype(int)
    high = np.clip(np.floor(corners[..., :2].max(axis=1)), -1, [ALONG - 1, ACROSS - 1]).astype(int)
    face, row, column = cells_of(low, np.maximum(high - low + 1, 0))

    dx, dy = corners[face, :, 0] - row[:, None], corners[face, :, 1] - column[:, None]
    weights = dx[:, [1, 2, 0]] * dy[:, [2, 0, 1]] - dy[:, [1, 2, 0]] * dx[:, [2, 0, 1]]
    inside = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
    weights = weights[inside]
    area = weights.sum(axis=1)
    return (row * ACROSS + column)[inside], (weights * corners[face[inside], :, 2]).sum(axis=1) / area, -np.sign(area)


def slice_hull(mesh: Mesh) -> Columns:
    corners = mesh.vertices[mesh.faces]
    starboard = corners[corners[..., 1].max(axis=1) > 0].reshape(-1, 3)
    low, high = np.maximum(starboard.min(axis=0), [-np.inf, 0, 0])[:2], starboard.max(axis=0)[:2]
    size = (high - low) / [ALONG, ACROSS]
    first = low + size * [0.5 + 1.1e-6, 0.5 + 2.3e-6]  # off centre, so that no ray runs exactly along an edge
    ray, z, entering = _crossings((corners - [*first, 0]) / [*size, 1])

    order = np.lexsort((z, ray))
    ray, z, entering = ray[order], z[order], entering[order]
    # Counting the shells that a ray is inside makes overlapping parts count once.
    shells = np.cumsum(entering)
    tops, bottoms = (shells > 0) & (shells - entering <= 0), (shells <= 0) & (shells - entering > 0)
    row, column = np.divmod(ray[tops], ACROSS)
    return Columns(first[0] + row * size[0], first[1] + column * size[1], z[tops], z[bottoms], size[0], size[1])
