"""What the physics needs of a hull's shape: cells for buoyancy, points for contact, and its waterplane."""

from dataclasses import dataclass, replace

import numpy as np

from usv_sim.errors import ConfigError
from usv_sim.physics.layout import HULL_CELLS, Array, blank
from usv_sim.vessel.columns import Columns, slice_hull
from usv_sim.vessel.lines import Mesh

# Cells along and across one half, for columns that pierce the waterline, and for those wholly above or below it.
_PIERCING_CELLS, _OTHER_CELLS = (8, 4), (4, 1)
_CONTACT_STATIONS = 8


@dataclass(frozen=True)
class Hull:
    mesh: Mesh
    cells: Array  # one HULL_CELLS record
    points: Array
    volume: float  # below the design waterline
    whole_volume: float
    center_of_buoyancy: Array
    deck_height: float  # over most of the waterplane, whatever stands on it
    waterplane_area: float
    waterplane_x: float
    waterplane_spread: Array  # the root mean square x and y of the waterplane, about its centre

    def outline(self, most: int) -> Array:
        """Its convex outline in plan, clockwise from above, with at most that many corners."""
        half, directions = (
            self.mesh.vertices[self.mesh.vertices[:, 1] >= 0, :2],
            np.linspace(0, np.pi, most // 2 + 1)[1:] - np.pi / most,
        )
        ends = half[np.argmax(half / np.abs(half).max(axis=0) @ [np.cos(directions), np.sin(directions)], axis=0)]
        corners = np.concatenate([ends, ends[::-1] * [1, -1]])
        return corners[np.abs(corners - np.roll(corners, 1, axis=0)).max(axis=1) > 1e-6 * np.abs(corners).max()]

    def scaled(self, scale: float) -> "Hull":
        cells = self.cells.copy()
        for name, power in {"x": 1, "y": 1, "z": 1, "xx": 2, "yy": 2, "zz": 2, "volume": 3}.items():
            cells[name] *= scale**power
        return replace(
            self,
            mesh=Mesh(self.mesh.vertices * scale, self.mesh.faces),
            cells=cells,
            points=self.points * scale,
            volume=self.volume * scale**3,
            whole_volume=self.whole_volume * scale**3,
            center_of_buoyancy=self.center_of_buoyancy * scale,
            deck_height=self.deck_height * scale,
            waterplane_area=self.waterplane_area * scale**2,
            waterplane_x=self.waterplane_x * scale,
            waterplane_spread=self.waterplane_spread * scale,
        )


def _bins(values: Array, size: float, count: int) -> Array:
    return ((values - values.min() + size / 2) / (np.ptp(values) + size) * count).astype(int)


def _cells_of(columns: Columns, chosen: Array, pierces: bool) -> Array:
    """Rows of x, y, z, xx, yy, zz and volume, for boxes that each stand for a group of the chosen columns."""
    if not chosen.any():
        return np.zeros((0, 7))
    x, y, top, bottom = (values[chosen] for values in columns[:4])
    along, across = _PIERCING_CELLS if pierces else _OTHER_CELLS
    group = np.unique(_bins(x, columns.length, along) * across + _bins(y, columns.width, across), return_inverse=True)[
        1
    ]
    height = bottom - top
    # At the waterline a box keeps its group's area, and its volume above and below. Elsewhere it keeps its centroid.
    weight = np.ones_like(x) if pierces else height

    def mean(values: Array) -> Array:
        return np.bincount(group, values * weight) / np.bincount(group, weight)

    z = (top + bottom) / 2
    xx = 3 * (mean(x * x) - mean(x) ** 2) + columns.length**2 / 4
    yy = 3 * (mean(y * y) - mean(y) ** 2) + columns.width**2 / 4
    if pierces:
        zz = mean(height) ** 2 / 4
        # A box that is the share f under water adds 6 f (1 - f) times its own waterplane inertia. Make that once.
        wet = np.clip(mean(bottom) / mean(height), 0.1, 0.9)
        xx, yy = xx / (6 * wet * (1 - wet)), yy / (6 * wet * (1 - wet))
    else:
        zz = 3 * (mean(z * z) - mean(z) ** 2) + mean(height**2) / 4
    volume = np.bincount(group, height) * columns.length * columns.width
    return np.stack([mean(x), mean(y), mean(z), xx, yy, zz, volume], axis=1)


def _buoyancy_cells(columns: Columns) -> Array:
    solid = columns.bottom > columns.top
    above, below = solid & (columns.bottom <= 0), solid & (columns.top >= 0)
    groups = [(solid & ~above & ~below, True), (above, False), (below, False)]
    rows = np.concatenate([_cells_of(columns, chosen, pierces) for chosen, pierces in groups])
    cells = blank(HULL_CELLS)
    cells["xx"] = cells["yy"] = cells["zz"] = 1  # unused cells have no volume, but are still divided by
    for name, values in zip(("x", "y", "z", "xx", "yy", "zz", "volume"), rows.T, strict=True):
        cells[name][0, : len(rows)] = values
    return cells


def _contact_points(mesh: Mesh, columns: Columns) -> Array:
    """The keel, the bilge and the deck edge at each of some stations, and the corners of the bow and the stern."""
    skin = np.concatenate([np.stack([columns.x, columns.y, z], axis=1) for z in (columns.top, columns.bottom)])
    corners = mesh.vertices[mesh.vertices[:, 1] >= 0]
    size = np.ptp(np.concatenate([corners, skin]), axis=0)

    def farthest(points: Array, directions: list[tuple[float, float, float]]) -> Array:
        return points[np.argmax(points / size @ np.transpose(directions), axis=0)]

    found = [farthest(corners, [(end * 40, 1, side) for end in (-1, 1) for side in (-1, 1)])]
    rows = np.unique(columns.x)
    for x in rows[np.linspace(0.04 * len(rows), 0.96 * len(rows), _CONTACT_STATIONS).astype(int)]:
        station = np.concatenate([skin[skin[:, 0] == x], corners[np.abs(corners[:, 0] - x) < size[0] / 40]])
        found.append(farthest(station, [(0, 0.01, 1), (0, 0.7, 1), (0, 1, -0.3)]))
    points = np.concatenate(found)
    points[points[:, 1] < 0.03 * size[1], 1] = 0
    points = np.concatenate([points, points[points[:, 1] > 0] * [1, -1, 1]])
    return points[np.sort(np.unique(points, axis=0, return_index=True)[1])]


def measure_hull(mesh: Mesh) -> Hull:
    """`mesh` must be the same on both sides, and cross z = 0."""
    columns = slice_hull(mesh)
    plane = (columns.top < 0) & (columns.bottom > 0)
    if not plane.any():
        raise ConfigError("no part of the hull crosses the waterline. Check draft and mass against its shape.")
    cells = _buoyancy_cells(columns)
    # From the cells, not the columns, so that a centre of gravity put over it floats the boat exactly level.
    x, z, zz, volume = (cells[name][0].astype(float) for name in ("x", "z", "zz", "volume"))
    wet = np.clip(0.5 + 0.5 * z / np.sqrt(zz), 0, 1)
    center = np.array([x, 0 * x, z + np.sqrt(zz) * (1 - wet)]) @ (wet * volume) / (wet @ volume)
    spread = [np.var(columns.x[plane]) + columns.length**2 / 12, np.mean(columns.y[plane] ** 2) + columns.width**2 / 12]
    return Hull(
        mesh=mesh,
        cells=cells,
        points=_contact_points(mesh, columns),
        volume=columns.volume_below(0.0),
        whole_volume=columns.volume_below(-np.inf),
        center_of_buoyancy=center,
        deck_height=-float(np.median(columns.top[plane])),
        waterplane_area=2 * columns.length * columns.width * int(plane.sum()),
        waterplane_x=float(columns.x[plane].mean()),
        waterplane_spread=np.sqrt(spread),
    )
