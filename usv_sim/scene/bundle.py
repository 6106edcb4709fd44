"""Rays from one point, cast against meshes through Open3D.

Each shape is built once, in its own axes, and rays are brought to it. Open3D would rebuild a whole scene for each move.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from open3d.core import Tensor
from open3d.t.geometry import RaycastingScene

from usv_sim.physics.compiler import entry
from usv_sim.physics.frames import dot, to_world, vector
from usv_sim.physics.layout import Array
from usv_sim.vessel.lines import Mesh

_BLOCK = 32  # neighbouring rays that are ruled out together


class Shape:
    def __init__(self, mesh: Mesh) -> None:
        self.bounds = np.array([mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)], float)
        self.radius = float(np.linalg.norm(np.abs(self.bounds).max(axis=0)))
        self._scene = RaycastingScene(nthreads=1)
        vertices, faces = np.ascontiguousarray(mesh.vertices, np.float32), np.ascontiguousarray(mesh.faces, np.uint32)
        self._scene.add_triangles(Tensor.from_numpy(vertices), Tensor.from_numpy(faces))

    def cast(self, rays: Array) -> tuple[Array, Array]:
        """How far each goes, and the triangle that it meets. One thread, so as to leave the physics its core."""
        hits = self._scene.cast_rays(Tensor.from_numpy(rays), nthreads=1)
        return hits["t_hit"].numpy(), hits["primitive_ids"].numpy()


class Copies(NamedTuple):
    """Of one shape, in world axes."""

    shape: Shape
    numbers: Array  # which hits on each are marked with
    centres: Array
    radii: Array
    to_shape: Array  # 3 by 3 each


class Hits(NamedTuple):
    ranges: Array  # infinite for none
    numbers: Array  # -1 for none
    triangles: Array


@entry
def _aim(
    directions: Array,
    cones: Array,
    bounds: Array,
    targets: Array,
    ranges: Array,
    first: int,
    rays: Array,
    owners: Array,
) -> tuple[int, int]:
    """List the rays that enter each target's box before what they have already met, until half the room is used.

    A target is rows of: its centre in the bundle's axes, the bundle's origin in its own axes, the matrix between the
    two, and its radius. Returns the next target, and the number of rays.
    """
    count = 0
    for target in range(first, len(targets)):
        if count > len(directions):
            return target, count
        centre, origin = vector(targets[target, 0]), vector(targets[target, 1])
        matrix = vector(targets[target, 2]), vector(targets[target, 3]), vector(targets[target, 4])
        distance, radius = math.sqrt(dot(centre, centre)), targets[target, 5, 0]
        tangent = math.sqrt(max(distance * distance - radius * radius, 0.0))
        for block in range(len(cones)):
            cos, sin = cones[block, 3], cones[block, 4]
            if distance > radius and cos > 0.0 and dot(vector(cones[block]), centre) < cos * tangent - sin * radius:
                continue
            for i in range(block * _BLOCK, min((block + 1) * _BLOCK, len(directions))):
                ray, near, far = to_world(matrix, vector(directions[i])), 0.0, 1.0 * ranges[i]
                for axis in range(3):
                    inverse = 1.0 / (ray[axis] + 1e-30)
                    a, b = (bounds[0, axis] - origin[axis]) * inverse, (bounds[1, axis] - origin[axis]) * inverse
                    near, far = max(near, min(a, b)), min(far, max(a, b))
                if near <= far * (1.0 + 1e-9):
                    for axis in range(3):
                        rays[count, axis], rays[count, 3 + axis] = origin[axis], ray[axis]
                    owners[count, 0], owners[count, 1] = i, target
                    count += 1
    return len(targets), count


@entry
def _keep_nearest(found: Array, triangles: Array, owners: Array, numbers: Array, hits: Any) -> None:
    for j in range(found.size):
        i = owners[j, 0]
        if found[j] < hits[0][i]:
            hits[0][i], hits[1][i], hits[2][i] = found[j], numbers[owners[j, 1]], triangles[j]


class Bundle:
    def __init__(self, directions: Array) -> None:
        """Rows of unit vectors, in which neighbours point much the same way."""
        self.directions = np.ascontiguousarray(directions, float)
        blocks = np.pad(self.directions, [(0, -len(directions) % _BLOCK), (0, 0)], "edge").reshape(-1, _BLOCK, 3)
        axes = blocks[:, _BLOCK // 2]
        cos = np.einsum("ijk,ik->ij", blocks, axes).min(axis=1).clip(-1, 1) - 1e-9
        self._cones = np.column_stack([axes, cos, np.sqrt(np.abs(1 - cos**2))])
        self._rays, self._owners = (
            np.empty((2 * len(directions), 6), np.float32),
            np.empty((2 * len(directions), 2), np.int32),
        )

    def cast(self, origin: Array, turn: Array, groups: list[Copies], reach: Array | float) -> Hits:
        """`turn` takes the bundle's axes to the world's. Nothing beyond `reach` is met."""
        size = len(self.directions)
        hits = Hits(np.full(size, reach, np.float32), np.full(size, -1, np.int32), np.zeros(size, np.uint32))
        for shape, numbers, centres, radii, to_shape in groups:
            targets, offsets = np.zeros((len(numbers), 6, 3)), centres - origin
            targets[:, 0], targets[:, 1] = offsets @ turn, -(to_shape @ offsets[..., None])[..., 0]
            targets[:, 2:5], targets[:, 5, 0] = to_shape @ turn, radii
            target = 0
            while target < len(targets):
                room = self._rays, self._owners
                target, count = _aim(self.directions, self._cones, shape.bounds, targets, hits.ranges, target, *room)
                if count:
                    _keep_nearest(*shape.cast(self._rays[:count]), self._owners, numbers, tuple(hits))
        hits.ranges[hits.numbers < 0] = math.inf
        return hits
