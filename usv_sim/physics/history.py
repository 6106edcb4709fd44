"""Every vessel's motion at each of the last steps. Sensors and checks read it, so the step need not know of them."""

import numpy as np

from usv_sim.physics.layout import Array


class History:
    def __init__(self, steps: int, vessels: int) -> None:
        """It keeps at least that many steps."""
        self.size = 1 << (steps - 1).bit_length()
        self.motions = np.zeros((self.size, vessels, 13))  # a ring: a step's row is the step modulo `size`
        self.placed = np.zeros(vessels, int)  # the step of each one's last teleport

    def at(self, step: int) -> Array:
        """A row for each vessel."""
        return self.motions[step % self.size]

    def span(self, first: int, last: int, rows: int | slice) -> Array:
        """Both steps are included."""
        start, count = first % self.size, last - first + 1
        if start + count <= self.size:
            return self.motions[start : start + count, rows]
        return np.concatenate([self.motions[start:, rows], self.motions[: start + count - self.size, rows]])

    def begin(self, step: int, row: int, motion: Array) -> None:
        self.motions[step % self.size, row], self.placed[row] = motion, step
