"""The patterns of flow that the offshore current and the tide make around a world's land. Solved once, then cached.

The step scales and adds them, so any current, and any tide within the solved range, needs no new solve.
"""

import hashlib
import io
import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np

from usv_sim.physics.cache import read_cached, write_cached
from usv_sim.physics.layout import Array
from usv_sim.world import basin as basin_module
from usv_sim.world.basin import Basin
from usv_sim.world.fields import Field
from usv_sim.world.world import World

CELL_SIZE = 25.0  # m, unless that would give more than MAX_CELLS a side
MAX_CELLS = 160
TIDE_PERIOD = 44_712.0  # s
LEVELS = 9
_SOLVED_CURRENT = 1.0  # m/s
_CHUNKS = 60  # that a steady solve is reported in


@contextmanager
def _progress(task: str, total: float) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    if not console.is_terminal:
        console.print(f"usv_sim: solving {task}. This happens once.", markup=False, highlight=False, soft_wrap=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        bar_task = bar.add_task(f"Solving {task}", total=total)
        yield lambda done: bar.advance(bar_task, done)


class FlowSolver:
    """`world` is at scale 1."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._size = max(round(CELL_SIZE / world.spacing), math.ceil(max(world.heights.shape) / MAX_CELLS), 1)

    def _basin(self, high_water: float) -> Basin:
        return Basin.coarsened(self._world.heights, self._world.spacing, self._size, high_water)

    def _cached(self, forcing: str, solve: Callable[[], Array]) -> Array:
        digest = hashlib.sha256(f"{forcing} {self._world.spacing} {self._world.heights.shape}".encode())
        for part in (self._world.heights.data, Path(__file__).read_bytes(), Path(basin_module.__file__).read_bytes()):
            digest.update(part)
        if stored := read_cached("physics", digest.hexdigest()):
            return np.load(io.BytesIO(stored))
        values, file = solve().astype(np.float32), io.BytesIO()
        np.save(file, values)
        write_cached("physics", digest.hexdigest(), file.getvalue())
        return values

    def _field(self, values: Array, *frames: float) -> Field:
        return Field.of_blocks(values, self._world, self._size, *frames)

    def _steady(self, bearing: float, level: float, done: Callable[[float], None]) -> Array:
        basin = self._basin(level)
        basin.fill(level)
        basin.set_outside_current(_SOLVED_CURRENT * math.cos(bearing), _SOLVED_CURRENT * math.sin(bearing), level)
        dt = basin.longest_step(level)
        # Long enough for the water to cross the map, so that eddies form; the last third is averaged.
        steps = math.ceil(max(1.2 * max(basin.cells.shape) * basin.spacing / _SOLVED_CURRENT / dt, 1500) / _CHUNKS)
        late = []
        for chunk in range(_CHUNKS):
            ramp = np.clip((chunk + np.arange(steps) / steps) / (0.15 * _CHUNKS), 0, 1)
            basin.advance(dt, np.full(steps, level), ramp * ramp * (3 - 2 * ramp))
            late.append(basin.velocities())
            done(1)
        return np.mean(late[-_CHUNKS // 3 :], axis=0) / _SOLVED_CURRENT

    def offshore(self, level: float) -> Field:
        """Frames for a unit current to the north, the east, the south and the west."""

        def solve() -> Array:
            with (
                _progress("the current around the land", 4 * _CHUNKS) as done,
                ThreadPoolExecutor(os.cpu_count()) as pool,
            ):
                return np.array(
                    list(pool.map(lambda quarter: self._steady(quarter * math.pi / 2, level, done), range(4)))
                )

        return self._field(self._cached(f"offshore {level}", solve))

    def tidal(self, low: float, high: float) -> tuple[Field, Field]:
        """The flood and the ebb at each of some levels, per unit of the level's rate."""
        levels = np.linspace(low, high, LEVELS)
        middle, amplitude = (low + high) / 2, 0.56 * (high - low)  # a little more, so that no level is at slack water

        def half_tide(way: int, done: Callable[[float], None]) -> list[Array]:
            """From slack water, rising (1) or falling (-1)."""
            basin = self._basin(middle + amplitude)
            basin.fill(middle - way * amplitude)
            frames = []
            for start, end in pairwise([0.0, *np.arccos((middle - levels) / amplitude)]):
                duration = (end - start) * TIDE_PERIOD / math.tau
                steps = math.ceil(duration / basin.longest_step(middle + amplitude))
                basin.advance(
                    duration / steps, middle - way * amplitude * np.cos(np.linspace(start, end, steps + 1)[1:])
                )
                frames.append(basin.velocities() / (way * amplitude * math.sin(end) * math.tau / TIDE_PERIOD))
                done(1)
            return frames[::way]

        def solve() -> Array:
            with _progress("the tidal flow", 2 * LEVELS) as done, ThreadPoolExecutor(2) as pool:
                return np.array(list(pool.map(lambda way: half_tide(way, done), (1, -1))))

        flood, ebb = (self._field(part, low, levels[1] - low) for part in self._cached(f"tide {low} {high}", solve))
        return flood, ebb
