import math

import numpy as np
import pytest
from scipy import signal

from support import G, barge, launch, sample
from usv_sim.checks.sea_state import measure_sea
from usv_sim.checks.seakeeping import wave_response
from usv_sim.physics import spectra


@pytest.mark.parametrize(("height", "period", "seed"), [(0.5, 4.0, 0), (2.0, 8.0, 1), (1.0, 5.0, 2), (0.2, 2.0, 3)])
def test_the_sea_has_the_height_and_period_asked_for(height, period, seed):
    assert measure_sea(height, period, seed)[:2] == (pytest.approx(height, rel=0.03), pytest.approx(period, rel=0.05))


def test_the_spectra_match_published_values():
    peak = math.tau / 5
    shape = spectra.jonswap(np.array([1.0, peak, 2.0]) / peak, 3.3)
    assert shape / shape[1] == pytest.approx(np.array([0.023073, 0.154554, 0.013174]) / 0.154554, rel=1e-3)
    assert spectra.npd(np.array([0.001, 0.01, 0.1]), 10.0) == pytest.approx([87.602, 16.765, 1.2119], rel=1e-4)


def test_waves_come_from_their_bearing_at_the_deep_water_speed():
    sea = launch(weather={"waves": {"height": 1, "period": 5, "from_deg": 270, "regular": True}})[0].sea
    east = np.linspace(0, 40, 50)
    assert sea.height(0, east + G * 5 / math.tau * 1.3, 1.3) == pytest.approx(sea.height(0, east, 0), abs=1e-5)
    assert np.ptp(sea.height(0, east, 0)) == pytest.approx(1, rel=0.01)


def test_directions_spread_as_cos_2s():
    blocks = spectra.irregular_sea(1, 5, 0.7, 3.3, 10, 256, 0)
    mean = np.exp(1j * np.arctan2(blocks["k_east"], blocks["k_north"])).mean()
    assert mean == pytest.approx(10 / 11 * np.exp(0.7j), abs=0.01)


def test_the_sea_is_exact_far_away_and_late():
    sea = launch(weather={"waves": {"height": 2, "period": 6}})[0].sea
    w, north, east, time = sea.waves[0], 80_000.3, -60_000.7, 600_000.1
    exact = w["amplitude"] @ np.cos(
        math.tau * (w["turns_north"] * north + w["turns_east"] * east - w["frequency"] * time + w["phase"])
    )
    assert sea.height(north, east, time) == pytest.approx(exact, abs=1e-5)


@pytest.mark.parametrize("model", ["patrol", "wamv", "kvlcc2"])
def test_a_boat_follows_long_waves_and_ignores_short_ones(model):
    (_, *short), (_, *long) = wave_response(model, 7.0, (0.05, 60.0))
    assert long == pytest.approx([1, 1], abs=0.03)
    assert max(short) < 0.03


def test_a_box_heaves_as_the_closed_form_froude_krylov_oscillator():
    damping = 20_000.0
    model = barge(
        damping=barge()["damping"] | {"linear": barge()["damping"]["linear"] | {"heave": damping, "pitch": 6e4}}
    )
    for ratio, heave, _ in wave_response(model, 6.0, (1.0, 1.5, 2.5, 5.0)):
        k = math.tau / (ratio * 6)
        omega, stiffness = math.sqrt(G * k), 1025 * G * 18
        force = (stiffness - 12000 * omega**2 + 1j * damping * omega) * np.sinc(1 / ratio) * math.exp(-k * 0.5)
        assert heave == pytest.approx(
            abs(force / (stiffness - (9225 + 12000) * omega**2 + 1j * damping * omega)), abs=0.01
        )


def test_a_long_wave_carries_the_boat_round_its_orbit():
    sim, boat = launch("patrol", {"heading_deg": 45}, weather={"waves": {"height": 1, "period": 14, "regular": True}})
    path = signal.detrend(sample(sim, 140, 0.25, lambda: boat.state.position), axis=0)
    assert path.std(axis=0) * math.sqrt(2) == pytest.approx([0.5, 0, 0.5], abs=0.03)


def test_gusts_vary_speed_and_direction_about_the_mean_at_any_step():
    def winds(step):
        sea = launch(step=step, weather={"wind": {"speed": 10, "from_deg": 270, "gusts": True}})[0].sea
        return np.array([sea.wind(time) for time in np.arange(0, 20_000, 0.9)])

    wind = winds(0.01)
    assert wind.mean(axis=0) == pytest.approx([0, 10], abs=0.02)
    assert wind.std(axis=0) == pytest.approx([0.75 * 0.871, 0.871], rel=0.04)
    assert (winds(0.05) == wind).all()


def test_a_change_of_weather_makes_no_jump():
    sim, _ = launch(weather={"waves": {"height": 1, "period": 5}, "current": {"speed": 1}})
    sim.run(500)
    rows = []
    for step in range(700):
        if step in (20, 60):  # the second comes while the first is blending in
            sim.set_weather(
                waves={"height": step / 30, "period": 6, "from_deg": step},
                current={"to_deg": 2 * step},
                wind={"speed": step / 4},
            )
        sim.step()
        rows.append([sim.sea.height(30, 40, sim.time), *sim.sea.wind(sim.time), *sim.sea.current(sim.time)])
    assert np.abs(np.diff(rows, axis=0)).max() < 0.06
    assert rows[-1][1:] == pytest.approx([-15, 0, -0.5, math.sqrt(0.75)])
