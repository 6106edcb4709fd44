"""Noise that is a function of the seed, a name and an index. So it has no state to reset or to save."""

import numpy as np

from usv_sim.physics.layout import Array
from usv_sim.physics.spectra import random_stream

_BLOCK = 256  # samples that are drawn at once
_KNOTS = 16  # in a correlation time; a block of them is so long that its start is forgotten by its end


class White:
    """Rows of independent numbers of unit variance."""

    def __init__(self, width: int, seed: int, *names: str) -> None:
        self._width, self._seed, self._names = width, seed, names
        self._number: int | None = None

    def block(self, number: int) -> Array:
        return random_stream(self._seed, *self._names, str(number)).standard_normal((_BLOCK, self._width))

    def _make(self, number: int) -> Array:
        return self.block(number)

    def __getitem__(self, index: int) -> list[float]:
        number, row = divmod(index, _BLOCK)
        if number != self._number:
            self._number, self._rows = number, self._make(number).tolist()
        return self._rows[row]


class Wander(White):
    """A first-order Gauss-Markov process of unit variance, in straight lines between knots."""

    def _make(self, number: int) -> Array:
        """One row more than a block, so that the last knot has its neighbour."""
        kicks = np.concatenate([self.block(number - 1), self.block(number), self.block(number + 1)[:1]])
        memory = np.exp(-np.arange(len(kicks)) / _KNOTS)[:, None]
        knots = (np.cumsum(kicks / memory, axis=0) * memory * np.sqrt(1 - memory[1] ** 2))[_BLOCK:]
        return np.hstack([knots[:-1], np.diff(knots, axis=0)])

    def at(self, correlation_times: float) -> list[float]:
        knot, share = divmod(correlation_times * _KNOTS, 1.0)
        row = self[int(knot)]
        return [value + share * change for value, change in zip(row, row[self._width :], strict=False)]
