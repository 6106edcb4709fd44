"""Tide, flow, shelter and forecasts."""

import math

import numpy as np
import pytest
from scipy.io import netcdf_file

from support import G, launch, make_world, sample
from usv_sim import ConfigError
from usv_sim.config.weather import Waves
from usv_sim.world.basin import Basin
from usv_sim.world.shelter import Shelter
from usv_sim.world.world import World

M2 = 44714.16


def volume(basin):
    return ((basin.cells["level"] - basin.cells["bed"]) * basin.cells["area"]).sum()


def rough_beds():
    return np.random.default_rng(0).uniform(-5, 1.5, (30, 40))


def test_a_lake_stays_at_rest():
    basin = Basin(rough_beds(), 10.0)
    basin.fill(0.0)
    basin.advance(basin.longest_step(0.0), np.zeros(2000))
    assert not basin.velocities().any()


def test_a_closed_basin_keeps_its_volume_through_wetting_and_drying():
    basin = Basin(rough_beds(), 10.0)
    basin.fill(np.linspace(-1.5, 1.5, 40))
    before, was_dry = volume(basin), basin.cells["level"] == basin.cells["bed"]
    basin.advance(basin.longest_step(1.5), np.zeros(5000))
    assert volume(basin) == pytest.approx(before, rel=1e-12)
    assert (basin.cells["level"] >= basin.cells["bed"] - 1e-12).all()
    assert (basin.cells["level"] > basin.cells["bed"] + 0.1)[was_dry].any()


@pytest.mark.parametrize("axis", [0, 1])
def test_a_dam_break_matches_ritter(axis):
    x, shape = (np.arange(1000) - 499.5) * 0.2, [(-1, 1), (1, -1)][axis]
    basin = Basin(np.zeros((2, 2)).repeat(500, axis), 0.2, drag=0.0)
    basin.fill(np.where(x < 0, 1.0, 0.0).reshape(shape))
    basin.advance(0.01, np.zeros(1000))
    wave = math.sqrt(G)
    expected = np.clip((2 * wave - x / 10) / 3, 0, wave) ** 2 / G
    assert np.abs(basin.cells["level"].take(0, 1 - axis) - expected).max() < 0.03
    assert basin.velocities().take(0, 1 - axis)[500, axis] == pytest.approx(2 * wave / 3, rel=0.03)


def narrows(north, east):
    return np.where(np.abs(north) < 300 - 200 * np.exp(-((east / 250) ** 2)), -8.0, 5.0)


def test_the_solver_carries_equal_flux_through_a_narrows():
    north, east = np.meshgrid(np.arange(-400.0, 400, 5), np.arange(-1000.0, 1000, 5), indexing="ij")
    basin = Basin.coarsened(narrows(north, east).astype(np.float32), 5.0, 5, 0.0)
    basin.fill(0.0)
    basin.set_outside_current(0.0, 0.3, 0.0)
    basin.advance(basin.longest_step(0.0), np.zeros(8000), 1.0)
    fluxes = basin.east_faces["flux"].sum(axis=0) * 25
    assert fluxes == pytest.approx(fluxes[0], rel=0.005)
    assert fluxes[0] == pytest.approx(0.3 * 8 * 600, rel=0.1)


def test_the_current_that_boats_feel_follows_the_channel_and_speeds_up_in_its_narrows(tmp_path):
    sim, boat = launch(
        start={"east": -700},
        world=make_world(tmp_path, narrows, 2000, 5),
        weather={"current": {"speed": 0.4, "to_deg": 90}},
    )
    fluxes = [
        sum(8 * sim.sea.current(0, north, east)[1] for north in range(-400, 400)) for east in (-800, -300, 0, 500)
    ]
    assert fluxes == pytest.approx([np.mean(fluxes)] * 4, rel=0.05)
    assert sim.sea.current(0, 0, 0)[1] == pytest.approx(3 * sim.sea.current(0, 0, -800)[1], rel=0.12)
    assert sim.sea.current(0, 200, 0) == (0, 0)
    assert sample(sim, 1500, 10, lambda: boat.state.speed).max() > 1


@pytest.mark.parametrize("gap", [0, 8])
def test_a_thin_slanting_breakwater_stays_shut_and_a_narrow_gap_in_it_stays_open(gap):
    north, east = np.meshgrid(*[np.arange(-300.0, 300, 2)] * 2, indexing="ij")
    ring = np.abs(np.abs(north) + np.abs(east) - 200) < 2.5
    heights = np.where(ring & ~((np.abs(north - east) < gap) & (east > 0)), 3.0, -5.0).astype(np.float32)
    basin = Basin.coarsened(heights, 2.0, 12, 1.0)
    basin.fill(0.0)
    basin.advance(basin.longest_step(1.0), np.linspace(0, 1, 6000))
    assert basin.cells["level"][12, 12] == pytest.approx(1 if gap else 0, abs=0.05)


def test_the_tidal_stream_carries_the_tidal_prism(tmp_path):
    def lagoon(north, east):
        is_bar = (np.abs(north + 200) < 100) & (np.abs(east) >= 60)
        return np.where(is_bar | (north >= 400) | ((north > -200) & (np.abs(east) >= 400)), 5.0, -6.0)

    sim, _ = launch(
        world=make_world(tmp_path, lagoon, 1200, 5),
        tide={"constituents": [{"name": "M2", "amplitude": 1.0, "phase_deg": 90}]},
    )
    for time, sign in ((0, 1), (M2 / 2, -1)):
        flux = sum(6 * sim.sea.current(time, -200, east)[0] for east in range(-80, 80))
        assert flux == pytest.approx(sign * (800 * 500 + 100 * 120) * math.tau / M2, rel=0.12)


def test_a_boat_aground_at_low_water_floats_off_on_the_flood(tmp_path):
    tide = {"constituents": [{"period": 1200, "amplitude": 1.0, "phase_deg": 180}]}
    sim, boat = launch(world=make_world(tmp_path, lambda *_: -0.5), tide=tide, flow=False)
    sim.run(600)
    begin, end = sim.events
    assert (begin.kind, begin.time, end.kind) == ("contact_begin", pytest.approx(0, abs=0.2), "contact_end")
    assert sim.sea.level(end.time) == pytest.approx(0.05, abs=0.02)
    assert boat.state.position[2] == pytest.approx(-1, abs=0.01)


TABLE = "time,height\n2027-01-02 03:00,1.5\n2027-01-02 09:00,-0.5\n2027-01-02 15:00,1.5\n"


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "Tides at the quay\n\nDate;Time;Height (m);Type\n02.01.2027;03:00;1,5;H\n02.01.2027;09:00;-0,5;L\n"
        "02.01.2027;15:00;1,5;H\n03.01.2027;03:00;-0,5;L\n",
        "Date Time, Prediction (cm)\n"
        "2027-01-02T04:00+01:00, 150\n2027-01-02T10:00+01:00, -50\n2027-01-02T16:00+01:00, 150\n",
        "hours level\n-3 1.5\n3 -0.5\n9 1.5\n",
    ],
    ids=range(4),
)
def test_a_table_of_highs_and_lows_gives_nearly_a_cosine(text, tmp_path):
    (tmp_path / "tide.csv").write_text(text)
    sea = launch(tide={"table": tmp_path / "tide.csv"}, start_time="2027-01-02T06:00:00Z")[0].sea
    hours = np.arange(9)
    assert [sea.level(3600 * hour) for hour in hours] == pytest.approx(
        0.5 + np.cos((hours + 3) * math.pi / 6), abs=0.025
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.replace("2027-01-02", "02/01/2027"), "day first or month first"),
        (TABLE.replace("2027", "2026"), "Check start_time"),
        (TABLE.replace("09:00", "nine"), "line 3"),
    ],
    ids=range(3),
)
def test_an_unclear_table_names_the_cause(text, message, tmp_path):
    (tmp_path / "tide.csv").write_text(text)
    with pytest.raises(ConfigError, match=message):
        launch(tide={"table": tmp_path / "tide.csv"}, start_time="2027-01-02T06:00:00Z")


def height_at(sea, north, east):
    return 4 * np.std([sea.height(north, east, time) for time in np.arange(0, 1500, 0.7)])


def test_waves_shoal_break_and_end_at_the_shore(tmp_path):
    waves = {"height": 0.5, "period": 8, "from_deg": 180, "regular": True}
    sea = launch(
        start={"north": -150}, world=make_world(tmp_path, lambda north, _: north / 20), weather={"waves": waves}
    )[0].sea
    kh = 0.11837 * 5  # published, for 8 s in 5 m
    shoaling = (math.tanh(kh) * (1 + 2 * kh / math.sinh(2 * kh))) ** -0.5
    assert [height_at(sea, north, 0) / math.sqrt(2) for north in (-100, -10, 1)] == pytest.approx(
        [0.5 * shoaling, 0.55 * 0.5, 0], rel=0.01
    )


def test_the_breakwater_shelters_the_port_and_the_boat_in_it():
    def heave(start):
        sim, boat = launch(start=start, world="harbor", weather={"waves": {"height": 1, "period": 6, "from_deg": 190}})
        return height_at(sim.sea, *boat.state.position[:2]), 4 * sample(
            sim, 200, 0.5, lambda: boat.state.position[2]
        ).std()

    assert heave({"north": -1700, "east": -300}) == pytest.approx((1, 1), abs=0.2)
    assert max(heave({"north": -200, "east": -170})) < 0.2


def test_the_shadow_of_an_island_turns_with_the_waves(tmp_path):
    world = World.load(make_world(tmp_path, lambda north, east: 40 - np.hypot(north, east)))
    shelter = Shelter(world, high_water=0.0)
    shares = [shelter.field(Waves(height=1, from_deg=20 + 90 * turns)).values[0, :, :, 0] for turns in range(4)]
    assert shares[0][72, 90] < 0.6  # south-south-west of it
    assert shares[0][170, 130] == pytest.approx(1, abs=0.01)
    for turns, share in enumerate(shares):
        assert np.rot90(shares[0], turns) == pytest.approx(share, abs=1e-4)


def test_a_forecast_changes_the_weather_repeatably_and_a_live_edit_cuts_in_with_no_jump():
    forecast = [
        {"at": 10, "over": 20, "wind": {"speed": 10}, "waves": {"height": 1}},
        {"at": 40, "over": 100, "waves": {"from_deg": 90}, "wind": {"speed": 0}},
    ]

    def run(sim):
        rows = sample(sim, 60, 0.02, lambda: [sim.sea.height(5, 5, sim.time), -sim.sea.wind(sim.time)[0]])
        sim.set_weather(waves={"height": 0.3})
        return np.vstack(
            [rows, sample(sim, 5, 0.02, lambda: [sim.sea.height(5, 5, sim.time), -sim.sea.wind(sim.time)[0]])]
        )

    sim, _ = launch(forecast=forecast)
    rows = run(sim)
    assert rows[[499, 999, 1499, 2999], 1] == pytest.approx([0, 5, 10, 8])
    assert np.abs(np.diff(rows[:, 0])).max() < 0.04
    whole, _ = launch(forecast=forecast)
    whole.run(60)
    sim.reset()
    sample(sim, 60, 0.1, lambda: 0)
    assert sim.state_hash() == whole.state_hash()


@pytest.mark.parametrize(("kind", "names"), [("current", ("vo", "uo")), ("wind", ("v10", "u10"))])
def test_a_gridded_forecast_reproduces_its_node_values_and_moves_the_boat(kind, names, tmp_path):
    latitudes, longitudes = 50 + 0.02 * np.arange(-3, 4), 355 + 0.03 * np.arange(-4, 4)
    values = np.random.default_rng(0).uniform(0.2, 1, (2, 3, 7, 8)) * (10 if kind == "wind" else 1)
    with netcdf_file(tmp_path / "f.nc", "w") as out:
        for name, axis, unit in (
            ("time", [0, 1, 3], "hours since 2027-01-02 00:00"),
            ("lat", latitudes, "degrees_north"),
            ("lon", longitudes, "degrees_east"),
        ):
            out.createDimension(name, len(axis))
            variable = out.createVariable(name, "d", (name,))
            variable[:], variable.units = axis, unit
        for name, part in zip(names, values, strict=True):
            variable = out.createVariable(name, "f", ("time", "lat", "lon"))
            variable[:], variable.units = part, "m s-1"
    sim, boat = launch(
        origin={"lat": 50, "lon": -5}, fields={kind: tmp_path / "f.nc"}, start_time="2027-01-02T01:00:00Z"
    )
    for row, column in ((1, 2), (3, 4), (5, 6)):
        place = sim.world.geodesy.to_local(latitudes[row], longitudes[column])
        for time, expected in ((0, values[:, 1]), (3600, values[:, 1:].mean(axis=1)), (7200, values[:, 2])):
            assert getattr(sim.sea, kind)(time, *place) == pytest.approx(expected[:, row, column], rel=5e-3)
    sim.run(60)
    assert (boat.state.position[:2] > 1).all()
    with pytest.raises(ConfigError, match="does not cover the world"):
        launch(fields={kind: tmp_path / "f.nc"})
