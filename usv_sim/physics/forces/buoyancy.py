"""The water's pressure on the hull, at any attitude."""

import numpy as np
from numpy import float32 as f32

from usv_sim.physics.compiler import entry, kernel, vector_kernel
from usv_sim.physics.frames import cross, times
from usv_sim.physics.layout import CELLS, GRAVITY, Array, Record, Vector3, Vector6


@vector_kernel
def immersion(cells: Record, depth: float, down: Vector3) -> tuple[float, Vector3]:
    """The volume under a plane, and its first moment about the origin. A point's depth is `depth + down · point`.

    Each cell fills evenly over its extent along `down`. The result derives from a potential, so it makes no energy.
    Each cell stands for its mirror image too, so an upright hull feels exactly no heeling moment.
    """
    at_origin, down_x, down_y, down_z = f32(depth), f32(down[0]), f32(down[1]), f32(down[2])
    half, one, zero = f32(0.5), f32(1), f32(0)
    volume = moment_x = moment_y = moment_z = zero
    for i in range(CELLS):
        lean_x, lean_y, lean_z = cells.xx[i] * down_x, cells.yy[i] * down_y, cells.zz[i] * down_z
        per_extent = one / np.sqrt(lean_x * down_x + lean_y * down_y + lean_z * down_z)
        middle = half + half * per_extent * (at_origin + cells.x[i] * down_x + cells.z[i] * down_z)
        offset = half * per_extent * cells.y[i] * down_y
        starboard, port = middle + offset, middle - offset
        starboard, port = (starboard if starboard > zero else zero), (port if port > zero else zero)
        starboard, port = (starboard if starboard < one else one), (port if port < one else one)
        wet = cells.volume[i] * (starboard + port)
        # The wet part of a cell lies on its deeper side.
        shift = cells.volume[i] * per_extent * (starboard * (one - starboard) + port * (one - port))
        volume += wet
        moment_x += wet * cells.x[i] + shift * lean_x
        moment_y += cells.volume[i] * (starboard - port) * cells.y[i] + shift * lean_y
        moment_z += wet * cells.z[i] + shift * lean_z
    return np.float64(volume), (np.float64(moment_x), np.float64(moment_y), np.float64(moment_z))


@kernel
def pressure_force(model: Record, depth: float, down: Vector3) -> tuple[Vector6, float]:
    """The wrench and the displaced volume. The force is normal to the surface, so a wave's slope pushes the boat."""
    volume, moment = immersion(model.cells, depth, down)
    per_volume = times(down, -model.density * GRAVITY)
    return times(per_volume, volume) + cross(moment, per_volume), volume


@entry
def displacement(cells: Array, depth: float, down: Vector3) -> tuple[float, Vector3]:
    """`immersion`, for set-up code."""
    return immersion(cells[0], depth, down)
