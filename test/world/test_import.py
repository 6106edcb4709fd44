"""Each kind of file that users bring, as a small generated twin of one known slope."""

import http.server
import re
import threading

import numpy as np
import pyproj
import pytest
import rasterio
from rasterio.transform import Affine
from scipy.io import netcdf_file

from support import usv_sim
from usv_sim import ConfigError
from usv_sim.world import store
from usv_sim.world.importer.build import Options, build_world
from usv_sim.world.importer.source import Hints
from usv_sim.world.world import World

LAT, LON, CELL, SIZE = 36.96, -122.0, 1e-4, 120
SPOTS = np.array([(0.003, 0.002), (-0.004, 0.001), (0.001, -0.004), (-0.002, -0.003)]) + np.array([LAT, LON])
OFFSETS = (np.arange(SIZE) - SIZE / 2 + 0.5) * CELL


def truth(lat, lon):
    return 2000 * (lat - LAT) + 700 * (lon - LON)


def grid():
    return truth(LAT + OFFSETS[::-1, None], LON + OFFSETS)


def write(path, values, crs="EPSG:4326", transform=None, lon=LON, scale=1.0, offset=0.0, unit=None, **profile):
    transform = transform or Affine(CELL, 0, lon - SIZE / 2 * CELL, 0, -CELL, LAT + SIZE / 2 * CELL)
    height, width = values.shape
    with rasterio.open(
        path, "w", width=width, height=height, count=1, dtype=values.dtype, crs=crs, transform=transform, **profile
    ) as out:
        out.write(values, 1)
        if unit:
            out.scales, out.offsets, out.units = [scale], [offset], [unit]
    return str(path)


def build(*paths, options=None, **hints):
    files = [path if isinstance(path, tuple) else (str(path), Hints(**hints)) for path in paths]
    return build_world("test", files, options or Options())


def assert_true(imported, level=0.0, tolerance=0.02):
    assert imported.world.elevation_at(*SPOTS.T) == pytest.approx(truth(*SPOTS.T) - level, abs=tolerance)


def soundings(columns=(0, 1, 2), header="", separator=" ", sign=1):
    lon, lat = np.random.default_rng(0).uniform(-0.006, 0.006, (2, 400)) + np.array([[LON], [LAT]])
    rows = np.transpose([lon, lat, sign * truth(lat, lon)])[:, columns]
    return header + "".join(separator.join(f"{value:.7f}" for value in row) + "\n" for row in rows)


def test_a_geotiff_with_a_water_level(tmp_path):
    assert_true(build(write(tmp_path / "a.tif", grid()), water_level=0.9), level=0.9)


def test_scaled_integers_in_feet_on_a_state_plane_with_holes(tmp_path):
    x0, y0 = pyproj.Transformer.from_crs(4326, 2227, always_xy=True).transform(LON, LAT)
    axis = (np.arange(160) - 79.5) * 25
    lon, lat = pyproj.Transformer.from_crs(2227, 4326, always_xy=True).transform(*np.meshgrid(x0 + axis, y0 - axis))
    values = np.round((truth(lat, lon) * 3937 / 1200 - 5) / 0.01).astype("int16")
    for spot in SPOTS[:2]:
        values[np.hypot(lat - spot[0], lon - spot[1]) < 5e-4] = -32768
    transform = Affine(25, 0, x0 - 2000, 0, -25, y0 + 2000)
    path = write(
        tmp_path / "a.tif", values, "EPSG:2227", transform, scale=0.01, offset=5, unit="US survey foot", nodata=-32768
    )
    assert_true(build(path), tolerance=0.4)
    with pytest.raises(ConfigError, match="--units"):
        build(write(tmp_path / "b.tif", values, "EPSG:2227", transform))


def test_feet_and_depths_when_the_user_says_so(tmp_path):
    assert_true(build(write(tmp_path / "a.tif", -grid() / 0.3048), units="feet", depth_positive=True))


def test_esri_ascii_with_longitudes_to_360_asks_for_its_crs(tmp_path):
    path = write(tmp_path / "a.asc", grid().astype("float32"), None, lon=LON + 360, driver="AAIGrid")
    with pytest.raises(ConfigError, match="--crs, such as EPSG:4326"):
        build(path)
    assert_true(build(path, crs="EPSG:4326"))


def test_netcdf_with_rows_running_north(tmp_path):
    with netcdf_file(tmp_path / "a.nc", "w") as out:
        for name, middle, unit in (("lat", LAT, "degrees_north"), ("lon", LON, "degrees_east")):
            out.createDimension(name, SIZE)
            axis = out.createVariable(name, "d", (name,))
            axis[:], axis.units = middle + OFFSETS, unit
        for name in ("elevation", "quality"):
            variable = out.createVariable(name, "h", ("lat", "lon"))
            variable[:], variable.scale_factor, variable.units = (
                np.round(grid()[::-1] * 100) * (name == "elevation"),
                0.01,
                "m",
            )
    assert_true(build(tmp_path / "a.nc"))


def test_an_srtm_tile_gets_a_stated_bottom_under_its_flat_sea(tmp_path):
    heights = np.clip(np.arange(1201)[::-1, None] - 600, 0, None) * np.ones(1201)
    heights[300, 300] = -32768
    heights.astype(">i2").tofile(tmp_path / "N43E007.hgt")
    imported = build(tmp_path / "N43E007.hgt", options=Options(center=(43.5, 7.5), size=6000))
    assert imported.world.elevation_at(43.51, 7.5) == pytest.approx(12, abs=0.1)
    assert imported.world.height_at([-200, -2000], 0) == pytest.approx([-12, -20], abs=3)
    assert "flat sea" in imported.notes[-1]


def test_a_made_up_bottom_does_not_rise_towards_the_edge_of_the_data(tmp_path):
    world = build(write(tmp_path / "a.tif", np.maximum(grid(), 0))).world
    assert world.heights[0, :20] == pytest.approx(-20)


def test_land_across_the_date_line_is_in_one_piece(tmp_path):
    world = build(write(tmp_path / "a.tif", grid(), lon=180.0)).world
    assert world.elevation_at([LAT, LAT], [179.997, -179.997]) == pytest.approx([-2.1, 2.1], abs=0.02)


def test_a_file_with_no_water_says_so(tmp_path):
    assert "There is no water" in build(write(tmp_path / "a.tif", grid() + 40)).notes[-1]


@pytest.mark.parametrize(
    ("text", "hints"),
    [
        (soundings(), {"crs": "EPSG:4326"}),
        (soundings(sign=-1, separator="\t"), {"crs": "EPSG:4326", "depth_positive": True}),
        (soundings((1, 0, 2), "Survey of 3 May, north basin\n\nLatitude,Longitude,Elevation (m)\n", ","), {}),
        ("\ufeff" + soundings(header="LON;LAT;Z\n", separator=";").replace(".", ",").replace("\n", "\r\n;;\r\n"), {}),
        (soundings(header="# lon lat z\n") * 2, {}),
        (soundings((1, 0, 2), "lat,lon,depth\ndeg,deg,ft\n-,-,-\nN/A,-122,3\n", ",", -1 / 0.3048), {}),
    ],
    ids=range(6),
)
def test_soundings_as_people_save_them(text, hints, tmp_path):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert_true(build(tmp_path / "a.csv", **hints))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (soundings() + "-122.0 36.9 deep\n", "line 401: 'deep' in column 3"),
        (soundings((1, 0, 2)), "longitude comes before latitude"),
        (soundings((0, 1, 2, 2)), "which column is which"),
        ("1 1 1\n2 1 2\n3 1 3\n".replace(" 1 ", " 0 "), "along one line"),
    ],
    ids=range(4),
)
def test_unclear_soundings_name_the_cause(text, message, tmp_path):
    (tmp_path / "a.xyz").write_text(text)
    with pytest.raises(ConfigError, match=message):
        build(tmp_path / "a.xyz", crs="EPSG:4326")


@pytest.mark.parametrize("order", [1, -1])
def test_land_comes_from_one_source_and_depths_from_another(order, tmp_path):
    land = write(tmp_path / "land.tif", np.maximum(grid(), 0))
    (tmp_path / "sea.xyz").write_text(
        "".join(line for line in soundings().splitlines(True) if float(line.split()[2]) < 0)
    )
    assert_true(build(*[land, tmp_path / "sea.xyz"][::order], crs="EPSG:4326"))
    assert_true(build(*[land, write(tmp_path / "sea.tif", np.minimum(grid(), 0))][::order]))


def test_a_window_of_a_url_reads_little_of_it_and_keeps_no_secret(tmp_path):
    noise = np.random.default_rng(0).random((3000, 3000), np.float32) * 1e-3
    axis = (np.arange(3000) - 1499.5) * CELL
    transform = Affine(CELL, 0, LON - 1500 * CELL, 0, -CELL, LAT + 1500 * CELL)
    write(
        tmp_path / "a.tif",
        (truth(LAT - axis[:, None], LON + axis) + noise).astype("float32"),
        transform=transform,
        tiled=True,
    )
    data, served = (tmp_path / "a.tif").read_bytes(), []

    class Ranges(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            first, last = map(int, re.findall(r"\d+", self.headers.get("Range", f"0-{len(data) - 1}")))
            part = data[first : last + 1]
            self.send_response(206 if "Range" in self.headers else 200)
            self.send_header("Content-Range", f"bytes {first}-{first + len(part) - 1}/{len(data)}")
            self.send_header("Content-Length", str(len(part)))
            self.end_headers()
            if self.command == "GET":
                served.append(self.wfile.write(part))

        do_HEAD = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Ranges) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.tif?token=secret"
        result = usv_sim(
            "world", "import", url, "--center", f"{LAT},{LON}", "--size", 1200, "--out", "bay", cwd=tmp_path
        )
        server.shutdown()
    assert result.returncode == 0, result.stderr
    assert World.load(tmp_path / "bay").elevation_at(*SPOTS.T) == pytest.approx(truth(*SPOTS.T), abs=0.02)
    assert sum(served) < len(data) / 10
    assert "secret" not in result.stdout + (tmp_path / "bay" / "world.yaml").read_text()


def test_a_window_off_the_data_says_where_the_data_is(tmp_path):
    with pytest.raises(ConfigError, match="no data there.*latitude 36.95"):
        build(write(tmp_path / "a.tif", grid()), options=Options(center=(37.5, LON), size=500))


def test_a_world_is_replaced_only_when_told_and_never_by_half(tmp_path, monkeypatch):
    first, second = (build(write(tmp_path / "a.tif", grid()), water_level=level).world for level in (0, 1))
    out = tmp_path / "worlds" / "bay"
    store.save_world(first, out, chart=False)
    (out / "notes.txt").write_text("mine")
    with pytest.raises(ConfigError, match="--force"):
        store.save_world(second, out)
    with pytest.raises(ConfigError, match="not a world"):
        store.save_world(second, tmp_path, replace=True)

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(store.yaml, "safe_dump", interrupt)
        with pytest.raises(KeyboardInterrupt):
            store.save_world(second, out, replace=True)
    assert list(out.parent.iterdir()) == [out]
    assert (World.load(out).heights == first.heights).all()
    store.save_world(second, out, replace=True, chart=False)
    assert (World.load(out).heights == second.heights).all()
    assert (out / "notes.txt").read_text() == "mine"
