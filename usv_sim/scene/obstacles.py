"""Obstacles as solids."""

import math

import numpy as np

from usv_sim.scene.shapes import Solid, primitive, together, turn_about, turned
from usv_sim.world.obstacles import Placed

_FRAME = 0.08  # m: the thickness of the bars that show a volume that boats may pass through


def _frame(size: tuple[float, float, float], color: str, unit: float) -> Solid:
    bars = []
    for axis in range(3):
        along = np.eye(3)[axis]
        bar = primitive("box", np.where(along, size, _FRAME * unit + 0.002 * max(size)).tolist(), color)
        for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            bars.append(bar.moved(np.insert(signs, axis, 0) * np.array(size) / 2))
    return together(bars)


def obstacle_solid(item: Placed, unit: float) -> Solid:
    """About its centre, on its heading."""
    spec = item.spec
    if spec.responses.vessel != "block":
        solid = _frame(spec.extent, item.color, unit)
    elif spec.shape == "capsule":
        cap = 2 * spec.radius / spec.length
        top = [(math.sin(angle), cap * (1 - math.cos(angle)) - 1) for angle in np.linspace(0, math.pi / 2, 4)]
        solid = turned(
            [*top, *((radius, -z) for radius, z in top[::-1])],
            12,
            (2 * spec.radius, 2 * spec.radius, spec.length),
            item.color,
        )
        solid = solid.moved((0, 0, 0), turn_about(1, spec.lying * math.pi / 2))
    else:
        solid = primitive(spec.shape, spec.extent, item.color)
    return solid.moved((0, 0, 0), turn_about(2, item.heading))
