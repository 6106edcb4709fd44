"""The depth-averaged shallow-water equations on a staggered grid, with wetting, drying and bottom friction.

After Stelling & Duinmeijer (2003): upwind depths keep every depth positive, and advection is in a form that conserves
momentum. A face may be partly shut, and a cell partly land, so a coarse grid can hold narrow channels.

Rows run north. `u` is northward on the faces between rows, and `v` eastward on those between columns.
"""

import math

from usv_sim.physics.compiler import entry, kernel
from usv_sim.physics.layout import GRAVITY, Array, record

DRY = 1e-3  # m

CELL = record("bed area level")  # area is the share of it that holds water
FACE = record("sill width speed flux outside")  # width is a share; outside is the speed beyond the map's edge


@kernel
def _new_speed(
    cells: Array, faces: Array, others: Array, i: int, j: int, dt: float, spacing: float, drag: float
) -> float:
    """For an inner face between rows. Given everything transposed, it does one between columns."""
    face, behind, ahead = faces[i, j], cells[i - 1, j], cells[i, j]
    depth = max(behind.level, ahead.level) - face.sill
    if face.width == 0.0 or depth < DRY:
        return 0.0
    speed = face.speed
    # Water that flows in brings its own speed. These are the four inflows, and the speeds that they bring.
    south, north = max(faces[i - 1, j].flux + face.flux, 0.0), max(-faces[i + 1, j].flux - face.flux, 0.0)
    west = max(others[i - 1, j].flux + others[i, j].flux, 0.0)
    east = max(-others[i - 1, j + 1].flux - others[i, j + 1].flux, 0.0)
    brought = south * faces[i - 1, j].speed + north * faces[i + 1, j].speed
    brought += west * faces[i, max(j - 1, 0)].speed + east * faces[i, min(j + 1, cells.shape[1] - 1)].speed
    inflow = south + north + west + east
    held = (behind.level - behind.bed) * behind.area + (ahead.level - ahead.bed) * ahead.area
    mixed = speed + (brought - inflow * speed) * dt / max(held * spacing, inflow * dt, 1e-100)

    across = 0.25 * (others[i - 1, j].speed + others[i, j].speed + others[i - 1, j + 1].speed + others[i, j + 1].speed)
    pushed = mixed - dt * GRAVITY * (ahead.level - behind.level) / spacing
    return pushed * depth / (depth + dt * drag * math.sqrt(speed * speed + across * across))


@kernel
def _carry(cells: Array, faces: Array, i: int, j: int, speed: float, level: float, share: float, limit: float) -> None:
    """Take up a face's new speed, and find its flux. The map's edge lets waves out and the sea in (Flather)."""
    face, rows = faces[i, j], len(cells)
    if face.width == 0.0:
        return
    behind, ahead = cells[max(i - 1, 0), j], cells[min(i, rows - 1), j]
    levels = behind.level, ahead.level
    if i == 0 or i == rows:
        inward, depth = (1.0 if i == 0 else -1.0), max(level, behind.level) - face.sill
        speed = 0.0
        if face.width > 0.0 and depth > DRY:
            speed = share * face.outside + inward * 0.7 * math.sqrt(GRAVITY / depth) * (level - behind.level)
        levels = (level, ahead.level) if i == 0 else (behind.level, level)
    source = behind if speed > 0.0 else ahead
    depth = max((levels[0] if speed > 0.0 else levels[1]) - face.sill, 0.0)
    # No face may take more than a quarter of a cell's water in one step.
    most = limit * source.area * (max(levels[0] if speed > 0.0 else levels[1], source.bed) - source.bed)
    face.speed, face.flux = speed, min(max(speed * depth * face.width, -most), most)


@entry
def advance_flow(
    cells: Array,
    north_faces: Array,
    east_faces: Array,
    new_u: Array,
    new_v: Array,
    forcing: Array,
    dt: float,
    spacing: float,
    drag: float,
) -> None:
    """One step for each row of `forcing`: the level outside the map, and the share of the outside current that acts."""
    (rows, columns), turned = cells.shape, (cells.T, east_faces.T, north_faces.T)
    for step in range(len(forcing)):
        level, share, limit = forcing[step, 0], forcing[step, 1], 0.25 * spacing / dt
        # Both kinds of face in one pass, in the order of memory.
        for i in range(rows):
            for j in range(columns):
                if i:
                    new_u[i, j] = _new_speed(cells, north_faces, east_faces, i, j, dt, spacing, drag)
                if j:
                    new_v[i, j] = _new_speed(turned[0], turned[1], turned[2], j, i, dt, spacing, drag)
        for i in range(rows + 1):
            for j in range(columns + 1):
                if j < columns:
                    _carry(cells, north_faces, i, j, new_u[i, j], level, share, limit)
                if i < rows:
                    _carry(turned[0], turned[1], j, i, new_v[i, j], level, share, limit)
        for i in range(rows):
            for j in range(columns):
                net = (
                    north_faces[i, j].flux
                    - north_faces[i + 1, j].flux
                    + east_faces[i, j].flux
                    - east_faces[i, j + 1].flux
                )
                cells[i, j].level += net * dt / (spacing * cells[i, j].area)


@kernel
def _lowest_way(block: Array, start: tuple[int, int], end: tuple[int, int], lowest: Array) -> float:
    """The height of the highest point on the lowest path between two nodes. `lowest` is working space."""
    rows, columns = block.shape
    lowest[: rows + 2, : columns + 2] = math.inf
    lowest[start[0] + 1, start[1] + 1] = block[start]
    changed, way = True, 1
    while changed:
        changed = False
        for a in range(rows):
            for b in range(columns):
                i, j = (a + 1, b + 1) if way > 0 else (rows - a, columns - b)
                needed = max(
                    min(lowest[i - 1, j], lowest[i + 1, j], lowest[i, j - 1], lowest[i, j + 1]), block[i - 1, j - 1]
                )
                if needed < lowest[i, j]:
                    lowest[i, j], changed = needed, True
        way = -way
    return lowest[end[0] + 1, end[1] + 1]


@entry
def find_sills(
    heights: Array, size: int, margin: int, deepest: Array, wanted: Array, lowest: Array, sills: Array
) -> None:
    """For two cells, one north of the other: how high the water must be to join their deepest points.

    A cell is `size` nodes a side, and the path may stray `margin` nodes beyond the two. A cell counts as being on the
    side of any barrier where its deepest point is, so a breakwater stays shut however thin it is.
    """
    for i in range(1, deepest.shape[0]):
        for j in range(deepest.shape[1]):
            if wanted[i, j]:
                south, west = max((i - 1) * size - margin, 0), max(j * size - margin, 0)
                block = heights[south : (i + 1) * size + margin, west : (j + 1) * size + margin]
                start = (i - 1) * size + deepest[i - 1, j] // size - south, j * size + deepest[i - 1, j] % size - west
                end = i * size + deepest[i, j] // size - south, j * size + deepest[i, j] % size - west
                sills[i, j] = _lowest_way(block, start, end, lowest)
