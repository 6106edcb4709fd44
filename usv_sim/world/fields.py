"""Grids of values over the map, gathered into the one array that the kernels sample."""

from typing import NamedTuple

import numpy as np

from usv_sim.physics.layout import GRID, Array, blank, fill
from usv_sim.world.world import World


class Field(NamedTuple):
    values: Array  # by frame, row and column, in pairs
    row: Array  # see GRID
    column: Array
    first_frame: float = 0.0
    frame_spacing: float = 1.0

    @classmethod
    def of_blocks(cls, values: Array, world: World, size: int, *frames: float) -> "Field":
        """With a node at the middle of each block of `size` by `size` of the world's nodes."""
        inset, spacing = (size - 1) / 2 * world.spacing, size * world.spacing
        row, column = [-(world.south + inset), 1, 0, 0, 0, 0], [-(world.west + inset), 0, 1, 0, 0, 0]
        return cls(values, np.array(row) / spacing, np.array(column) / spacing, *frames)

    def scaled(self, scale: float, value_power: float, frame_power: float) -> "Field":
        """Over a map `scale` times as large. The powers are those of `scale` in its values and its frames."""
        by = scale ** -np.array([0.0, 1, 1, 2, 2, 2])
        frames = self.first_frame * scale**frame_power, self.frame_spacing * scale**frame_power
        return Field(self.values * scale**value_power, self.row * by, self.column * by, *frames)


class Pool:
    def __init__(self) -> None:
        self._parts: list[Array] = [np.zeros(0, np.float32)]

    def add_values(self, values: Array) -> int:
        """Returns their offset."""
        self._parts.append(values.astype(np.float32, copy=False).ravel())
        return sum(part.size for part in self._parts[:-1])

    def add(self, field: Field | None) -> Array:
        """Returns its GRID record."""
        grid = blank(GRID)
        if field:
            frames, rows, columns, _ = field.values.shape
            fill(grid, offset=self.add_values(field.values), frames=frames, rows=rows, columns=columns)
            fill(
                grid,
                row=field.row,
                column=field.column,
                first_frame=field.first_frame,
                frames_per_unit=1 / field.frame_spacing,
            )
        return grid[0]

    def array(self) -> Array:
        return np.concatenate(self._parts)


def in_blocks(heights: Array, size: int) -> Array:
    """By row and column of block, then within it. The last nodes are repeated to fill the last blocks."""
    padded = np.pad(heights, [(0, max(-count % size, 2 * size - count)) for count in heights.shape], mode="edge")
    return padded.reshape(len(padded) // size, size, -1, size).swapaxes(1, 2)


def cells_of(low: Array, sizes: Array) -> tuple[Array, Array, Array]:
    """Every cell of some rectangles, given by their first cells and their sizes: its rectangle, row and column."""
    counts = sizes.prod(axis=1)
    owner = np.repeat(np.arange(len(counts)), counts)
    row, column = np.divmod(np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts), sizes[owner, 1])
    return owner, row + low[owner, 0], column + low[owner, 1]
