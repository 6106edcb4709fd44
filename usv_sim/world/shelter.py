"""Where the land keeps the waves off."""

import math

import numpy as np

from usv_sim.config.weather import Waves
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

    def field(self, waves: Waves) -> Field | None:
        """The share of the waves' height that reaches each place. A lake's waves are its own, and are not sheltered."""
        is_open = self._is_open
        if not waves.sheltered or is_open.all() or not (is_open[[0, -1]].any() or is_open[:, [0, -1]].any()):
            return None
        if (key := (waves.from_deg, waves.spreading)) not in self._known:
            total, energy = np.zeros(is_open.shape, np.float32), np.empty(is_open.shape, np.float32)
            for bearing in math.radians(waves.from_deg + 180) + spread(
                waves.spreading, (np.arange(_DIRECTIONS) + 0.5) / _DIRECTIONS
            ):
                sweep_waves(is_open, math.cos(bearing), math.sin(bearing), energy)
                total += energy
            share = np.sqrt(np.maximum(total / _DIRECTIONS, LEAST_HEIGHT**2))
            field = Field.of_blocks(np.stack([share, share], axis=-1)[None], self._world, self._size)
            self._known = dict(list(self._known.items())[-3:]) | {key: field}
        return self._known[key]
