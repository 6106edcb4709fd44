"""A world as the shallow-water solver sees it."""

import math

import numpy as np

from usv_sim.physics.layout import GRAVITY, Array
from usv_sim.physics.shallow_water import CELL, DRY, FACE, advance_flow, find_sills
from usv_sim.world.fields import in_blocks

DRAG = 0.0025  # of the bottom
MAX_DEPTH = 100.0  # deeper water is taken as this deep; it would only shorten the solver's step
_LEAST_AREA, _DETOUR_WIDTH = 0.2, 0.1


def _openings(blocks: Array, high_water: float) -> tuple[Array, Array]:
    """The sill and the width of each face between rows of blocks, and of those at the map's edge."""
    rows, columns, size, _ = blocks.shape
    nodes = np.ascontiguousarray(blocks.swapaxes(1, 2)).reshape(rows * size, -1)
    lines = np.concatenate([blocks[:1, :, 0], (blocks[:-1, :, -1] + blocks[1:, :, 0]) / 2, blocks[-1:, :, -1]])
    deepest = np.ascontiguousarray(blocks.reshape(rows, columns, -1).argmin(axis=2))
    is_wet = np.pad(blocks.min(axis=(2, 3)) < high_water, [(1, 1), (0, 0)], constant_values=True)
    joins, scratch = np.ascontiguousarray(is_wet[1:] & is_wet[:-1]), np.empty((4 * size + 2, 3 * size + 2))
    sills = np.ascontiguousarray(np.where(joins, lines.min(axis=2), high_water), float)
    find_sills(nodes, size, 0, deepest, joins, scratch, sills)
    # As wide as gives the true cross-section at high water.
    section = np.clip(high_water - lines, 0, None).mean(axis=2)
    width = np.clip(section / np.maximum(high_water - sills, 1e-9), 0.05, 1)
    # A narrow channel may slip past between two cells' deepest points. So a shut face is let open a little if there is
    # a way round it within one cell.
    is_shut = joins & (sills >= high_water)
    find_sills(nodes, size, size, deepest, is_shut, scratch, sills)
    return sills, np.where(is_shut, _DETOUR_WIDTH, width) * (sills < high_water)


class Basin:
    """Square cells with nothing in them yet, every face between them open, and the map's edge shut."""

    def __init__(self, beds: Array, spacing: float, drag: float = DRAG) -> None:
        self.spacing, self.drag = spacing, drag
        rows, columns = beds.shape
        self.cells = np.zeros(beds.shape, CELL)
        self.north_faces, self.east_faces = np.zeros((rows + 1, columns), FACE), np.zeros((rows, columns + 1), FACE)
        self.cells["bed"], self.cells["level"], self.cells["area"] = beds, beds, 1.0
        for faces, bed in ((self.north_faces, beds), (self.east_faces.T, beds.T)):
            faces["sill"][1:-1], faces["width"][1:-1] = np.maximum(bed[1:], bed[:-1]), 1.0

    @classmethod
    def coarsened(cls, heights: Array, spacing: float, size: int, high_water: float) -> "Basin":
        """With cells of `size` nodes a side, and open wherever the map's edge is under high water."""
        blocks = in_blocks(np.maximum(heights, np.float32(-MAX_DEPTH)), size)
        basin = cls(blocks.min(axis=(2, 3)), spacing * size)
        area = np.maximum((blocks < high_water).mean(axis=(2, 3)), _LEAST_AREA)
        for faces, part, areas in (
            (basin.north_faces, blocks, area),
            (basin.east_faces.T, blocks.transpose(1, 0, 3, 2), area.T),
        ):
            faces["sill"], faces["width"] = _openings(part, high_water)
            width = faces["width"]
            np.maximum(areas, np.maximum(width[1:], width[:-1]), out=areas)  # or its waves would outrun the step
        basin.cells["area"] = area
        return basin

    def fill(self, level: float | Array) -> None:
        self.cells["level"] = np.maximum(level, self.cells["bed"])

    def longest_step(self, level: float, speed: float = 2.5) -> float:
        return 0.66 * self.spacing / (math.sqrt(GRAVITY * max(level - self.cells["bed"].min(), 0.0)) + speed)

    def set_outside_current(self, north: float, east: float, level: float) -> None:
        """What the coast stops from leaving is taken off evenly, so that the level stays where it is."""
        edges = [
            (self.north_faces[0], north, 1),
            (self.north_faces[-1], north, -1),
            (self.east_faces[:, 0], east, 1),
            (self.east_faces[:, -1], east, -1),
        ]
        sections = [np.sum(faces["width"] * np.clip(level - faces["sill"], 0, None)) for faces, _, _ in edges]
        excess = sum(section * speed * inward for section, (_, speed, inward) in zip(sections, edges, strict=True)) / (
            sum(sections) or 1
        )
        for faces, speed, inward in edges:
            faces["outside"] = speed - inward * excess

    def advance(self, dt: float, levels: Array, current_shares: float | Array = 0.0) -> None:
        """One step for each level outside the map."""
        forcing = np.column_stack(np.broadcast_arrays(levels, current_shares)).astype(float)
        new = np.zeros(self.north_faces.shape), np.zeros(self.east_faces.shape)
        advance_flow(self.cells, self.north_faces, self.east_faces, *new, forcing, dt, self.spacing, self.drag)

    def velocities(self) -> Array:
        """North and east at each cell's centre."""
        parts = []
        for faces in (self.north_faces, self.east_faces.T):
            speed = np.where(np.abs(faces["flux"]) > DRY * np.abs(faces["speed"]), faces["speed"], 0.0)
            parts.append((speed[1:] + speed[:-1]) / 2)
        return np.stack([parts[0], parts[1].T], axis=-1)
