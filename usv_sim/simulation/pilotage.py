"""Where a vessel's draft can go, and how long it has."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from usv_sim.physics.layout import Array
from usv_sim.physics.probe import time_to_ground
from usv_sim.vessel.design import Design
from usv_sim.world.fields import in_blocks
from usv_sim.world.obstacles import Placed
from usv_sim.world.sea import Sea

GROUNDING_HORIZON = 600.0  # s
_MOST_CELLS = 2048  # a side
_OPEN_SEA_CELLS, _OPEN_SEA_CELL = 1000, 2.0


def time_to_grounding(sea: Sea, design: Design, motion: Array, time: float) -> float:
    ground = sea.world.terrain, sea.world.heights
    return time_to_ground(*ground, design.hull.points, motion, design.depths, sea.level(time), GROUNDING_HORIZON)


class NoGoMap(NamedTuple):
    is_blocked: Array  # rows run north
    south: float  # of the first cell's corner
    west: float
    cell: float


def no_go_map(sea: Sea, level: float, design: Design, obstacles: Iterable[Placed]) -> NoGoMap:
    """Water shallower than the draft, and whatever would stop the hull and does not drift."""
    world = sea.world
    if world.endless:
        cell = _OPEN_SEA_CELL * world.scale
        corner = -_OPEN_SEA_CELLS * cell / 2
        chart = NoGoMap(np.zeros((_OPEN_SEA_CELLS, _OPEN_SEA_CELLS), bool), corner, corner, cell)
    else:
        size = math.ceil(max(world.heights.shape) / _MOST_CELLS)
        is_blocked = np.asarray(in_blocks(world.heights > level - design.draft, size).any(axis=(2, 3)))
        chart = NoGoMap(
            is_blocked, world.south - world.spacing / 2, world.west - world.spacing / 2, size * world.spacing
        )

    for item in obstacles:
        spec = item.spec
        length, width, height = spec.extent
        middle = spec.elevation - (level if spec.motion == "fixed" else 0.0)
        is_in_the_way = middle + height / 2 > -design.draft and middle - height / 2 < design.spec.freeboard
        if not is_in_the_way or spec.motion == "drifting" or spec.responses.vessel != "block":
            continue
        reach = math.hypot(length, width) / 2 + chart.cell
        rows, columns = (
            np.arange(
                *np.clip(np.ceil((np.array([-reach, reach]) + place - start) / chart.cell - 0.5), 0, count).astype(int)
            )
            for place, start, count in zip(
                (item.north, item.east), (chart.south, chart.west), chart.is_blocked.shape, strict=True
            )
        )
        offsets = (
            chart.south
            + (rows[:, None] + 0.5) * chart.cell
            - item.north
            + 1j * (chart.west + (columns + 0.5) * chart.cell - item.east)
        )
        offsets = offsets * np.exp(-1j * item.heading)
        beyond = [
            np.clip(np.abs(part) - size / 2 + item.rounding, 0, None)
            for part, size in ((offsets.real, length), (offsets.imag, width))
        ]
        # Any cell that it might reach into, so that a thin wall has no gaps.
        chart.is_blocked[np.ix_(rows, columns)] |= np.hypot(*beyond) <= item.rounding + chart.cell * math.sqrt(0.5)
    return chart
