"""Where the land keeps the waves off."""

import itertools
import math

import numpy as np

from usv_sim.config.weather import Waves
from usv_sim.physics.layout import Array
from usv_sim.physics.shelter import sweep_waves
from usv_sim.physics.spectra import spread
from usv_sim.world.fields import Field, in_blocks
from usv_sim.world.world import World

LEAST_HEIGHT = 0.08  # of that in the open: some gets everywhere, by reflection
_CELLS = 380  # a side, at most
_DIRECTIONS = 12


class Shelter:
    def __init__(self, world: World, high_water: float) -> None:
        self._world, self._size = world, math.ceil(max(world.heights.shape) / _CELLS)
        # Any land in a cell shuts it, so that no breakwater is lost.
        blocks = in_blocks(world.heights < high_water, self._size)
        self._is_open = np.logical_and.reduce(
            [blocks[:, :, i, j] for i in range(self._size) for j in range(self._size)]
        )
        self._known: dict[tuple[float, float], Field] = {}

    def _energy(self, waves: Waves) -> Array:
        offsets = spread(waves.spreading, (np.arange(_DIRECTIONS) + 0.5) / _DIRECTIONS)
        bearings = math.radians(waves.from_deg + 180) + offsets
        north, east = np.cos(bearings), np.sin(bearings)
        shares = (abs(north) / (abs(north) + abs(east))).astype(np.float32)
        total, energy = np.zeros((2, *self._is_open.shape), np.float32)
        work = np.empty((_DIRECTIONS + 1, 2, len(total) + 1), np.float32)
        for row_step, column_step in itertools.product((1, -1), repeat=2):
            is_ours = ((north > 0) == (row_step > 0)) & ((east > 0) == (column_step > 0))
            if is_ours.any():
                flipped = np.s_[::row_step, ::column_step]
                sweep_waves(self._is_open[flipped].copy(), shares[is_ours], work[1:], work[0], energy)
                total += energy[flipped]
        return total / _DIRECTIONS

    def field(self, waves: Waves) -> Field | None:
        """The share of the waves' height that reaches each place. A lake's waves are its own, and are not sheltered."""
        is_open = self._is_open
        if not waves.sheltered or is_open.all() or not (is_open[[0, -1]].any() or is_open[:, [0, -1]].any()):
            return None
        if (key := (waves.from_deg, waves.spreading)) not in self._known:
            share = np.sqrt(np.maximum(self._energy(waves), LEAST_HEIGHT**2))
            field = Field.of_blocks(np.stack([share, share], axis=-1)[None], self._world, self._size)
            self._known = dict(list(self._known.items())[-3:]) | {key: field}
        return self._known[key]
