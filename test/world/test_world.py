import math

import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import launch, make_world
from usv_sim import ConfigError, Simulation, UsvSimError
from usv_sim.world import harbor
from usv_sim.world.geodesy import Geodesy
from usv_sim.world.world import World


@given(st.floats(-80, 80), st.floats(-180, 180), st.floats(0, 360), st.floats(1, 10_000))
def test_local_distances_and_bearings_are_the_ellipsoids(latitude, longitude, bearing, distance):
    geodesy = Geodesy(latitude, longitude)
    lon, lat, back = pyproj.Geod(ellps="WGS84").fwd(longitude, latitude, bearing, distance)
    north, east = geodesy.to_local(lat, lon)
    assert complex(north, east) == pytest.approx(distance * np.exp(1j * math.radians(bearing)), abs=0.01)
    assert geodesy.to_local(*geodesy.to_geodetic(north, east)) == pytest.approx((north, east), abs=1e-6)
    true_heading = math.radians(bearing) + geodesy.convergence(north, east)
    assert math.remainder(true_heading - math.radians(back + 180), math.tau) == pytest.approx(0, abs=1e-5)


def test_open_sea_goes_where_its_origin_says():
    sim, boat = launch(start={"lat": -33.7, "lon": 150.7}, origin={"lat": -33.72, "lon": 150.68})
    assert (boat.state.latitude, boat.state.longitude) == pytest.approx((-33.7, 150.7), abs=1e-9)
    assert sim.world.elevation_at(-33.7, 150.7) < -100


def test_heights_are_bilinear_with_north_and_east_the_right_way_round(tmp_path):
    world = World.load(make_world(tmp_path, lambda north, east: 0.1 * north - 0.03 * east + 1e-3 * north * east))
    assert world.height_at(13.3, -71.9) == pytest.approx(1.33 + 2.157 - 0.95627, abs=1e-5)


def test_a_damaged_world_says_so(tmp_path):
    folder = make_world(tmp_path, lambda *_: -5.0)
    (tmp_path / "made" / "elevation.npy").write_bytes(b"\x93NUMPY")
    with pytest.raises(ConfigError, match="elevation.npy cannot be read"):
        World.load(folder)


def test_the_shipped_harbor_is_what_its_generator_makes():
    shipped, made = World.load("harbor"), harbor.generate()
    assert np.abs(shipped.heights - made.heights).max() < 0.01
    assert shipped.spec == made.spec
    assert (shipped.spacing, shipped.north - shipped.south) == (4, 3000)


def test_the_tour_reaches_its_end_with_no_contact():
    sim = Simulation.load("harbor_tour")
    sim.run(500)
    assert [event.kind for event in sim.events] == ["route_finished"]


def test_a_place_or_a_time_that_is_not_one_is_our_error():
    sim = Simulation.load("open_water")
    for ask in (
        lambda: sim.world.elevation_at("a", 0),
        lambda: sim.world.height_at([1, 2], [1, 2, 3]),
        lambda: sim.sea.height(0, 0, [1.0, 2.0]),
        lambda: sim.sea.wind(float("nan")),
    ):
        with pytest.raises(UsvSimError):
            ask()
