"""Real elevation files. They are not ours to ship, so these tests are skipped without them."""

import numpy as np
import pytest

from support import launch, outside_data
from usv_sim.world.importer.build import Options, build_world
from usv_sim.world.importer.source import Hints
from usv_sim.world.store import save_world

DEGREES = {"crs": "EPSG:4326"}
CHECK_POINTS = {
    "santa_cruz_harbor.tif": (
        {},
        [(36.942407, -122.009722, -17.79), (36.960093, -122.023889, -1.40), (36.976296, -121.985093, 23.44)],
    ),
    "maine_cudem_stateplane.tif": (
        {},
        [(44.056592, -69.513491, -0.10), (44.056915, -69.508788, 4.53), (44.052837, -69.510586, 22.42)],
    ),
    "mississippi_vertical_feet.tif": (
        {"units": "feet"},
        [(33.534684, -90.471971, 34.99), (33.573555, -90.297552, 38.80), (33.782858, -90.280608, 42.32)],
    ),
    "pleasant_lake_depth_down.tif": (
        {"depth_positive": True},
        [(43.984479, -89.555239, -7.31), (43.987193, -89.554466, -1.27), (43.985284, -89.559133, 0)],
    ),
    "N43E007.hgt": ({}, [(43.369167, 7.748333, 0), (43.874167, 7.173333, 471), (43.948333, 7.772500, 1216)]),
    "kahului_lon360.asc": (
        DEGREES,
        [(20.898217, -156.468902, -12.40), (20.894012, -156.468902, -1.14), (20.890928, -156.479835, 10.34)],
    ),
    "cabo_soundings_depth_down.xyz": (
        DEGREES | {"depth_positive": True},
        [(23.2448, -110.49979, -829), (22.70261, -109.70122, -1474), (22.30068, -109.11084, -3109)],
    ),
    "santa_cruz_ftus_int16_holes.tif": (
        {},
        [(36.953116, -122.004664, -11.07), (36.971642, -122.000499, 0.79), (36.973069, -121.996334, 18.24)],
    ),
    "santa_cruz_south_up.nc": (
        DEGREES,
        [(36.953148, -122.004074, -11.06), (36.970463, -121.999907, 0.01), (36.972407, -121.994352, 18.24)],
    ),
}


def imported(name, options, **hints):
    return build_world(name, [(str(outside_data(f"terrain/{name}")), Hints(**hints))], options).world


@pytest.mark.parametrize("name", CHECK_POINTS)
def test_it_meets_its_check_points_to_the_relief_of_one_cell(name):
    hints, points = CHECK_POINTS[name]
    world = imported(name, Options(shelf_depth=0), **hints)
    around = np.array([-1, 0, 1]) * world.spacing
    for latitude, longitude, height in points:
        north, east = world.geodesy.to_local(latitude, longitude)
        relief = np.ptp(world.height_at(north + around[:, None], east + around))
        assert world.elevation_at(latitude, longitude) == pytest.approx(height, abs=relief / 2 + 0.01)


@pytest.fixture(scope="module")
def santa_cruz(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worlds") / "santa_cruz"
    save_world(imported("santa_cruz_harbor.tif", Options(), water_level=0.905), folder, chart=False)
    return str(folder)


def test_patrol_leaves_santa_cruz_harbour(santa_cruz):
    sim, boat = launch("patrol", {"lat": 36.9645, "lon": -122.0021, "heading_deg": 180}, world=santa_cruz)
    way_out = [(36.9630, -122.0022), (36.9618, -122.0019), (36.9606, -122.0013), (36.9585, -122.0015)]
    boat.follow([sim.world.geodesy.to_local(*point) for point in way_out], speed=2.5)
    sim.run(400)
    assert [event.kind for event in sim.events] == ["route_finished"]


def test_patrol_grounds_on_santa_cruz_beach_where_depth_equals_draft(santa_cruz):
    sim, boat = launch("patrol", {"lat": 36.9585, "lon": -122.0065}, world=santa_cruz)
    boat.steer(2.0, heading=0)
    while not sim.events and sim.time < 600:
        sim.step(5)
    assert -sim.world.height_at(*sim.events[0].position[:2]) == pytest.approx(0.55, abs=0.02)
