"""Generates the fictional bay `harbor`. `python -m usv_sim.world.harbor worlds/harbor` writes it again."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy import interpolate, ndimage, spatial

from usv_sim.config.obstacles import Obstacle
from usv_sim.config.world import Grid, Origin, Patch, WorldFile
from usv_sim.physics.layout import Array
from usv_sim.world.noise import fractal_noise
from usv_sim.world.store import save_world
from usv_sim.world.world import World

SEED = 11
GRID = Grid(north=-2000, east=-1500, spacing=4)
NODES = 751

# Places are (north, east). The origin is in the basin, and the channel runs due south from it.
# fmt: off
_COAST = [
    (-760, -1900), (-980, -1400), (-900, -1120), (-620, -960), (-380, -800), (-190, -560), (-130, -330), (-40, -215),
    (110, -190), (185, -70), (190, 110), (100, 225), (-20, 275), (-5, 440), (-50, 700), (-230, 930), (-480, 1060),
    (-700, 1190), (-690, 1400), (-480, 1900),
]
# fmt: on
_BREAKWATERS = [[(-110, -330), (-250, -255), (-300, -58)], [(-10, 285), (-205, 225), (-262, 58)]]
_CHANNEL = [(60, 0), (-750, 0)]
_ISLAND = (-1060, 430)
_REEFS = [(-1060, -1130), (-700, -860), (-430, -690), (-790, 1110), (-1270, 520), (-1010, 690), (-640, -260)]


def _ramp(values: Array, start: float, end: float) -> Array:
    t = np.clip((values - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def _distance_to(line: Array | list[tuple[int, int]], north: Array, east: Array) -> Array:
    points = np.array(line, float)
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
    dense = np.stack([np.interp(np.arange(0, along[-1], 1.0), along, axis) for axis in points.T], axis=1)
    return spatial.cKDTree(dense).query(np.stack([north, east], axis=-1), distance_upper_bound=200)[0].clip(max=200)


def _inland_distance(north: Array, east: Array) -> Array:
    """From the smooth coastline; negative at sea."""
    from matplotlib.path import Path as Outline

    coast = interpolate.CubicSpline(np.arange(len(_COAST)), _COAST)(np.linspace(0, len(_COAST) - 1, 300))
    outline = Outline(np.concatenate([coast, [(3000, 3000), (3000, -3000)]]))
    land = outline.contains_points(np.stack([north, east], axis=-1).reshape(-1, 2)).reshape(north.shape)
    distance = ndimage.distance_transform_edt(land) - ndimage.distance_transform_edt(~land)
    return ndimage.gaussian_filter(distance, 2.5) * GRID.spacing


def _furniture() -> dict[str, Obstacle]:
    """Piers on piles in the port, a light at each side of its mouth, and a buoyed channel: red to port coming in."""
    items: dict[str, dict[str, Any]] = {}
    for name, east in (("west", -85), ("middle", 5), ("east", 95)):
        items[f"{name}_pier"] = {
            "shape": "box",
            "north": 150,
            "east": east,
            "size": (110, 6, 5),
            "elevation": -0.5,
            "color": "#a59c8c",
        }
        items[f"{name}_dolphin"] = {
            "shape": "capsule",
            "north": 80,
            "east": east,
            "radius": 0.4,
            "length": 14,
            "elevation": -3,
            "color": "#4a3c30",
        }
    for side, sign, color, tip in (
        ("red", -1, "#d32f2f", _BREAKWATERS[0][-1]),
        ("green", 1, "#1f9d4d", _BREAKWATERS[1][-1]),
    ):
        items[f"{side}_light"] = {
            "shape": "capsule",
            "north": tip[0],
            "east": tip[1],
            "radius": 0.9,
            "length": 10,
            "elevation": 6,
            "color": color,
        }
        for number, north in enumerate((-560, -460, -360), 1):
            buoy = {
                "shape": "capsule",
                "radius": 0.55,
                "length": 3,
                "elevation": 0.5,
                "motion": "moored",
                "color": color,
            }
            items[f"{side}_{number}"] = {"north": north, "east": 35 * sign} | buoy
    return {name: Obstacle(**keys) for name, keys in items.items()}


def generate(seed: int = SEED) -> World:
    random = np.random.default_rng(seed)
    axis = np.arange(NODES) * GRID.spacing
    north, east = np.meshgrid(GRID.north + axis, GRID.east + axis, indexing="ij")

    def noise(wavelength: float, octaves: int) -> Array:
        return fractal_noise(random, north, east, wavelength, octaves)

    # The headlands and the island are rock, with cliffs and a ragged shore. Between them lie the port and a beach.
    from_island = np.hypot((north - _ISLAND[0] + 0.3 * (east - _ISLAND[1])) / 0.75, east - _ISLAND[1])
    on_island = 1 - _ramp(from_island, 330, 520)
    across = east + 110 * noise(300, 3)
    rocky = np.maximum.reduce([_ramp(-across, 380, 640), _ramp(across, 880, 1080), on_island])
    inland = np.maximum(_inland_distance(north, east), 175 - from_island) + (6 + 85 * rocky) * noise(150, 5)

    offshore = np.clip(-inland, 0, None)
    sand = 0.105 * (offshore + 15) ** (2 / 3) - 0.105 * 15 ** (2 / 3)  # Dean's equilibrium profile
    depth = sand + 14 * _ramp(-north, 250, 1700) * (1 - np.exp(-offshore / 120))
    depth = np.maximum(depth, 6.5 * rocky * (1 - np.exp(-offshore / 25)))
    depth *= 1 + 0.07 * noise(220, 4) + 0.12 * rocky * noise(45, 3)
    ridges = 1 - 1.8 * np.hypot(noise(430, 5), 0.06)
    hills = _ramp(inland, 40, 1100) * (55 + 75 * ridges) + _ramp(inland, 20, 200) * (4 + 3 * noise(110, 4))
    cliffs = rocky * (26 + 16 * noise(170, 4)) * (_ramp(inland, 0, 20) + on_island * _ramp(inland, 20, 170))
    beach = 2.2 * (1 - np.exp(-np.clip(inland, 0, None) / 45))
    heights = np.where(inland > 0, beach + cliffs + hills, -depth)

    # The port: a dredged basin inside quays, its channel, and two rubble breakwaters.
    in_port = 1 - _ramp(np.hypot(north + 10, east - 15), 235, 275)
    heights += in_port * (np.where(inland > 0, np.maximum(heights, 1.8), -5.0) - heights) * _ramp(np.abs(inland), 0, 6)
    dredged = -6.0 + 0.12 * np.clip(_distance_to(_CHANNEL, north, east) - 35, 0, None)
    heights = np.where(inland < -10, np.minimum(heights, dredged), heights)
    rubble = noise(6, 2)
    for line in _BREAKWATERS:
        heights = np.maximum(heights, 3.2 + 0.3 * rubble - 0.65 * np.clip(_distance_to(line, north, east) - 4, 0, None))

    crags = np.exp(0.9 * noise(14, 2))
    for reef in _REEFS:
        for place in reef + 38 * random.standard_normal((6, 2)):
            top, steepness = random.uniform(-1.2, 5), random.uniform(0.45, 0.9)
            distance = np.hypot(north - place[0], east - place[1]) * crags
            heights = np.maximum(heights, top + rubble - steepness * distance)

    spec = WorldFile(
        description="A fictional bay with a port, a beach, cliffs, rocks and an island.",
        origin=Origin(lat=47.25, lon=-8.5),
        grid=GRID,
        patches=[Patch(bottom="mud", north=-10, east=15, radius=250)],
        obstacles=_furniture(),
        source=f"usv_sim.world.harbor, seed {seed}",
    )
    return World("harbor", spec, np.round(heights * 128) / 128)  # short fractions pack well


if __name__ == "__main__":
    save_world(generate(), Path(sys.argv[1]), replace=True, chart=False)
