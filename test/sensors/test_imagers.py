import math

import numpy as np
import pytest

from support import STORM, make_world
from usv_sim import Simulation

WALL = {"shape": "box", "size": [2, 40, 30], "north": 31, "color": "ff0000"}


def looking(sensor, others=None, heading=0.0, **keys):
    model = {"base": "patrol", "sensors": {"it": {"position": [0, 0, -2], "noise": 0} | sensor}}
    sim = Simulation.load({"vessels": {"usv": {"model": model}} | (others or {}), **keys})
    sim.vessels["usv"].place(0, 0, heading, down=0, roll=0, pitch=0)
    return sim, sim.vessels["usv"].sensors["it"]


def test_a_lidar_finds_a_wall_where_it_is_and_nothing_on_or_under_the_water():
    _, lidar = looking({"type": "lidar", "yaw_deg": 60}, heading=math.radians(30), obstacles={"wall": WALL})
    scan = lidar.read()
    assert scan.ranges.shape == (16, 1875)
    east, south, down = scan.points.T  # it faces east
    assert -south == pytest.approx(30, abs=1e-3)
    assert (east.min(), east.max()) == pytest.approx((-20, 20), abs=0.2)
    assert 1.5 < down.max() <= 2
    above = np.degrees(np.arcsin(-scan.directions[:, 0, 2])) > -3
    assert np.isfinite(scan.ranges[above]).sum(axis=1) == pytest.approx(1875 * math.atan(20 / 30) / math.pi, abs=2)


def test_a_planar_lidar_sees_land_and_boats_and_what_is_added_but_no_gate(tmp_path):
    world = make_world(tmp_path, lambda north, _: -north / 10 - 6)
    gate = WALL | {"north": 10, "responses": {"vessel": "overlap"}}
    others = {
        "barge": {
            "model": {"type": "barge", "length": 20, "beam": 6, "draft": 1, "freeboard": 4, "mass": 123e3},
            "start": {"east": 23},
        }
    }
    sim, lidar = looking({"type": "planar_lidar", "rays": 4}, others, world=world, obstacles={"gate": gate})
    assert lidar.read().ranges[0] == pytest.approx([80, 20, math.inf, math.inf], abs=0.01)
    sim.obstacles.add("ball", shape="sphere", radius=3, east=-50, elevation=2)
    assert lidar.read().ranges[0, 3] == pytest.approx(47, abs=0.1)


def test_lidar_noise_is_as_declared_and_follows_the_seed():
    scans = [
        looking({"type": "lidar", "noise": 0.05}, obstacles={"wall": WALL}, seed=seed)[1].read() for seed in (1, 1, 2)
    ]
    assert np.array_equal(scans[0].ranges, scans[1].ranges)
    assert not np.array_equal(scans[0].ranges, scans[2].ranges)
    points = scans[0].points
    assert np.std(np.linalg.norm(points, axis=1) * (1 - 30 / points[:, 0])) == pytest.approx(0.05, rel=0.05)


def test_a_camera_is_a_pinhole_with_depth_labels_and_colour():
    spec = {"type": "camera", "width": 200, "height": 100, "field_deg": 90}
    _, camera = looking(spec, obstacles={"wall": WALL | {"size": [2, 12, 16], "east": 9}})
    picture = camera.read()
    rows, columns = np.nonzero(picture.labels == picture.names.index("wall"))
    # The focal length is 100 pixels. The face is 30 m off, from 3 to 15 m right, and from 6 m up to 2 m down.
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == pytest.approx((109.5, 149, 30, 56), abs=0.6)
    assert picture.depth[40, 115:145] == pytest.approx(30, abs=1e-3)
    assert [picture.names[picture.labels[row, 20]] for row in (49, 50)] == ["sky", "water"]
    assert (picture.depth[0, 0], picture.depth[99, 20]) == pytest.approx((math.inf, 2 * 100 / 49.5))
    (red, green, _), (water_red, _, blue) = picture.color[40, 130].tolist(), picture.color[90, 20].tolist()
    assert red > green + 80
    assert blue > water_red + 20


def test_a_picture_repeats_with_its_seed_and_depends_on_nothing_that_went_before():
    def picture(seed, detour):
        model = {"base": "patrol", "sensors": {"camera": {"width": 160, "height": 90}}}
        sim = Simulation.load(
            {"world": "harbor", "flow": False, "seed": seed, "weather": STORM, "vessels": {"usv": {"model": model}}}
        )
        boat = sim.vessels["usv"]
        if detour:
            boat.place(-100, 90)
            boat.sensors["camera"].read()
            sim.reset()
        sim.run(1)
        return boat.sensors["camera"].read()

    first = picture(1, False)
    assert {"sky", "water", "land", "middle_pier"} <= {first.names[label] for label in np.unique(first.labels)}
    assert np.array_equal(first.color, picture(1, True).color)
    assert not np.array_equal(first.color[:5], picture(2, False).color[:5])
