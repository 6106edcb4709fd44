"""Across the date line, and at 80° north."""

import math

import numpy as np
import pyproj
import pytest
from rasterio.transform import Affine
from robustness.spoiling import import_world, write_forecast, write_raster

from support import launch
from usv_sim import Simulation
from usv_sim.cli.world import show
from usv_sim.world.store import save_world

GLOBE = pyproj.Geod(ellps="WGS84")


def wrapped(longitude):
    return (longitude + 180) % 360 - 180


def ground(lat, lon):
    """Falling to the south and the west of 80° north, 180°."""
    return 500 * (lat - 80) + 40 * wrapped(lon - 180) - 8


def in_degrees(folder):
    lat, lon = 80.02 - 1e-3 * (np.arange(40)[:, None] + 0.5), 179.9 + 2e-3 * (np.arange(100) + 0.5)
    return write_raster(folder / "a.tif", ground(lat, lon), Affine(2e-3, 0, 179.9, 0, -1e-3, 80.02))


def in_polar_metres(folder):
    x, y = pyproj.Transformer.from_crs(4326, 3413, always_xy=True).transform(180, 80)
    axis = 50 * (np.arange(80) - 39.5)
    lon, lat = pyproj.Transformer.from_crs(3413, 4326, always_xy=True).transform(*np.meshgrid(x + axis, y - axis))
    return write_raster(folder / "a.tif", ground(lat, lon), Affine(50, 0, x - 2000, 0, -50, y + 2000), "EPSG:3413")


def as_soundings(folder):
    lat, lon = np.random.default_rng(0).uniform((79.98, 179.9), (80.02, 180.1), (500, 2)).T
    np.savetxt(folder / "a.csv", np.transpose([lat, wrapped(lon), ground(lat, lon)]), "%.7f", header="lat lon z")
    return folder / "a.csv"


@pytest.mark.parametrize("source", [in_degrees, in_polar_metres, as_soundings])
def test_a_coast_is_imported_in_one_piece(source, tmp_path):
    world = import_world(source(tmp_path))
    lat, lon = np.array([79.995, 80.005, 80.0]), np.array([179.96, -179.96, 180.0])
    assert world.elevation_at(lat, lon) == pytest.approx(ground(lat, lon), abs=0.02)
    assert world.east - world.west < 6000


def test_a_coast_is_shown_and_sailed_by_latitude_and_longitude(tmp_path, capsys):
    folder = tmp_path / "my bay"
    save_world(import_world(in_degrees(tmp_path)), folder, chart=False)
    show(str(folder), tmp_path / "my chart.png")
    assert "origin at lat 80.000000, lon 180.000000" in capsys.readouterr().out.replace("-180", "180")
    assert (tmp_path / "my chart.png").stat().st_size > 10_000

    route = {"points": [{"lat": 79.996, "lon": -179.98}]}
    sim = Simulation.load(
        {"world": folder, "vessels": {"usv": {"start": {"lat": 79.995, "lon": 179.98}, "route": route}}}
    )
    sim.run(400)
    state = sim.vessels["usv"].state
    assert [event.kind for event in sim.events] == ["route_finished"]
    assert -180 < state.longitude < -179.9
    assert GLOBE.inv(state.longitude, state.latitude, -179.98, 79.996)[2] < 10


@pytest.mark.parametrize("origin", [(80, 179.99), (80, -180), (-17, 180), (80, 359.99)])
def test_positions_agree_with_the_geodesic(origin):
    _, boat = launch(origin={"lat": origin[0], "lon": origin[1]}, start={"north": 3000, "east": 4000})
    bearing, _, distance = GLOBE.inv(*origin[::-1], boat.state.longitude, boat.state.latitude)
    assert (bearing, distance) == pytest.approx((math.degrees(math.atan2(4, 3)), 5000), abs=0.01)


@pytest.mark.parametrize("west", [-180, 0])
def test_a_world_on_the_seam_of_a_global_raster_has_both_sides(west, tmp_path):
    lon = 0.1 * (np.arange(3600) + 0.5)
    path = write_raster(tmp_path / "a.tif", np.tile(40 * wrapped(lon), (10, 1)), Affine(0.1, 0, west, 0, -0.1, 80.5))
    world = import_world(path, center=(80, west), size=20_000)
    assert world.elevation_at([80, 80], [west - 0.4, west + 0.4]) == pytest.approx([-16, 16], abs=0.1)


def test_thinning_narrow_cells_keeps_the_detail_along_them(tmp_path):
    ridges = np.tile(5 * np.sin(np.arange(100)[:, None] * math.tau / 8), (1, 500))  # in cells of 11 by 1.9 m
    path = write_raster(tmp_path / "a.tif", ridges, Affine(1e-4, 0, 15, 0, -1e-4, 80))
    assert import_world(path, size=600, cell=16).heights.max() > 4


@pytest.mark.parametrize("west", [-180, 0])
def test_a_global_forecast_holds_across_its_seam_and_keeps_its_true_direction(west, tmp_path):
    latitudes, offsets = np.arange(79, 81.1, 0.25), np.arange(0, 360, 0.5)
    path = write_forecast(
        tmp_path / "my currents.nc", latitudes, west + offsets, 1 + 0.2 * np.sin(np.radians(60 * offsets))
    )
    sim, _ = launch(origin={"lat": 80, "lon": west}, fields={"current": path})
    for offset in (-1.5, 0, 1.5):
        place = sim.world.geodesy.to_local(80, west + offset)
        current = complex(*sim.sea.current(0, *place)) * np.exp(1j * sim.world.geodesy.convergence(*place))
        assert current == pytest.approx(1 + 0.2 * math.sin(math.radians(60 * offset)), abs=2e-3)
