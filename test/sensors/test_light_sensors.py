import math

import numpy as np
import pyproj
import pytest
from scipy.spatial.transform import Rotation

from support import STORM, G, launch, make_world, sample, turn_of
from usv_sim import ConfigError, Simulation
from usv_sim.sensors import sky
from usv_sim.sensors.noise import Wander

EXACT_IMU = {"type": "imu", "attitude_noise_deg": 0} | {
    f"{part}_{error}": 0 for part in ("gyro", "accel") for error in ("noise", "bias", "walk")
}
LIGHT = ("imu", "gps", "mag", "compass", "log", "sounder", "wind", "ais")


def fitted(sensor, **keys):
    sim, boat = launch({"base": "patrol", "sensors": {"it": sensor}}, **keys)
    return sim, boat, boat.sensors["it"]


def test_at_rest_an_imu_feels_gravity_along_its_own_axes():
    for mount, expected in (({}, (0, 0, -G)), ({"roll_deg": 180}, (0, 0, G)), ({"pitch_deg": 90}, (G, 0, 0))):
        sim, _, imu = fitted(EXACT_IMU | mount)
        sim.run(1)
        assert imu.read().specific_force == pytest.approx(expected, abs=0.02)


def test_an_offset_imu_in_a_turn_shows_the_centripetal_term():
    sensors = {"middle": EXACT_IMU | {"position": [0, 0, 0]}, "bow": EXACT_IMU | {"position": [3, 0, 0]}}
    sim, boat = launch({"base": "patrol", "sensors": sensors})
    boat.helm(1, 1)
    sim.run(120)
    spin, middle, bow = boat.state.velocity[3:], boat.sensors["middle"].read(), boat.sensors["bow"].read()
    assert spin[2] > 0.2
    assert middle.angular_velocity == pytest.approx(spin, abs=1e-6)
    assert np.subtract(bow.specific_force, middle.specific_force) == pytest.approx(
        np.cross(spin, np.cross(spin, [3, 0, 0])), abs=1e-5
    )


def test_a_minute_of_the_noiseless_imu_in_waves_integrates_to_the_true_pose():
    arm, mount = np.array([1.5, -0.5, -2.0]), Rotation.from_euler("ZYX", [30, 10, -20], degrees=True)
    sim, boat, imu = fitted(
        EXACT_IMU | {"position": list(arm), "yaw_deg": 30, "pitch_deg": 10, "roll_deg": -20}, weather=STORM
    )
    boat.helm(0.7, 0.2)
    state, dt = boat.state, sim.time_step
    turn, place = turn_of(state) * mount, state.position + turn_of(state).apply(arm)
    velocity = turn_of(state).apply(state.velocity[:3] + np.cross(state.velocity[3:], arm))
    for _ in range(6000):
        sim.step()
        half = Rotation.from_rotvec(np.multiply((reading := imu.read()).angular_velocity, dt / 2))
        change = ((turn * half).apply(reading.specific_force) + np.array([0, 0, G])) * dt
        place, velocity, turn = place + (velocity + change / 2) * dt, velocity + change, turn * half * half
    assert place == pytest.approx(boat.state.position + turn_of(boat.state).apply(arm), abs=0.005)
    assert (turn.inv() * turn_of(boat.state) * mount).magnitude() < 1e-8


def test_a_teleport_is_not_an_acceleration():
    sim, boat, imu = fitted(EXACT_IMU)
    sim.run(1)
    boat.place(100, 50, 2.0, speed=3)
    for _ in range(3):
        assert np.abs(np.add(imu.read().specific_force, (0, 0, G))).max() < 1
        sim.step()


def test_each_reported_variance_is_within_a_tenth_of_the_measured_one(tmp_path):
    sim, boat = launch(world=make_world(tmp_path, lambda *_: -20.0))
    read = {name: boat.sensors[name].read for name in LIGHT}

    def errors():
        imu, mag, compass, log, sounder, wind = (read[name]() for name in LIGHT if name not in ("gps", "ais"))
        values = [2 * imu.quaternion[3], imu.angular_velocity[0], imu.specific_force[1], mag.vector[2]]
        values += [math.remainder(compass.heading, math.tau), log.vector[0], sounder.range, wind.vector[1]]
        return values, [*imu.variances, *(other.variance for other in (mag, compass, log, sounder, wind))]

    values, variances = sample(sim, 600, 0.1, errors).transpose(1, 0, 2)
    assert values.var(axis=0) == pytest.approx(variances[0], rel=0.1, abs=0)


def test_a_wander_has_unit_variance_and_forgets_exponentially():
    wander = Wander(2, 5, "a")
    values = np.array([wander.at(time) for time in np.arange(0, 8000, 0.2503)])
    assert values.var(axis=0) == pytest.approx([1, 1], rel=0.07)
    assert np.corrcoef(values[4:, 0], values[:-4, 0])[0, 1] == pytest.approx(math.exp(-1), abs=0.03)


def test_an_imu_bias_differs_by_seed_and_walks_in_time():
    spec = EXACT_IMU | {"gyro_bias": 0.01}
    biases = [fitted(spec, seed=seed)[2].read().angular_velocity for seed in range(12)]
    assert np.std(biases) == pytest.approx(0.01, rel=0.35)
    sim, _, imu = fitted(EXACT_IMU | {"gyro_walk": 0.01, "walk_time": 2})
    rates = sample(sim, 600, 0.25, lambda: imu.read().angular_velocity)
    assert rates.std() == pytest.approx(0.01, rel=0.1)
    assert np.diff(rates, axis=0).std() < 0.006


def streams(sim, names=LIGHT):
    sensors = sim.vessels["usv"].sensors
    return sample(sim, 3, 0.1, lambda: repr([sensors[name].read() for name in names])).tolist()


def test_a_seed_repeats_every_stream_and_a_new_sensor_or_boat_changes_none():
    near = {"start": {"north": 60}, "route": {"points": [{"north": 500}]}}
    plain = {"seed": 4, "weather": STORM, "vessels": {"usv": {}, "near": near}}
    sim = Simulation.load(plain)
    first = streams(sim)
    sim.reset()
    assert streams(sim) == first
    more = {"far": {"start": {"east": 50_000}}, "usv": {"model": {"base": "patrol", "sensors": {"a": {"type": "imu"}}}}}
    assert streams(Simulation.load(plain | {"vessels": more | {"near": near}})) == first
    for name in set(LIGHT) - {"sounder"}:
        calm = [streams(Simulation.load(plain | {"weather": None, "seed": seed}), [name]) for seed in (4, 5)]
        assert calm[0] != calm[1], name


def test_a_reading_is_as_old_as_its_rate_and_latency_make_it():
    sim, boat, compass = fitted({"type": "compass", "rate": 4, "latency": 0.6, "noise_deg": 0})
    boat.helm(1, 1)
    sim.run(0.59)
    assert compass.read() is None
    sim.run(9.41)
    heading = boat.state.attitude[2]
    sim.run(0.84)
    assert (compass.read().time, compass.read().heading) == pytest.approx((10, heading % math.tau), abs=1e-5)
    sim.step()
    reading = compass.read()
    assert reading.time == pytest.approx(10.25)
    boat.place(0, 0, heading=reading.heading + 1)
    assert compass.read() == reading


@pytest.mark.parametrize("kind", ["anemometer", "speed_log"])
def test_a_late_reading_tells_of_the_weather_when_it_was_taken(kind):
    def readings(latency):
        ramp = [{"at": 1, "over": 30, "wind": {"speed": 9}, "current": {"speed": 1}}]
        sim, _, sensor = fitted({"type": kind, "rate": 1, "latency": latency}, forecast=ramp)
        taken = []
        for second in range(25):
            if second in (5, 8, 11):
                sim.set_weather(wind={"speed": second}, current={"speed": 5 / second})
            sim.run(1)
            sim.restore(sim.snapshot())
            taken.append(repr(sensor.read()))
        return taken

    assert readings(8)[8:] == readings(0)[:-8]


def test_sensors_add_to_those_of_a_base_that_lists_none_and_null_removes_one():
    sensors = launch(
        {"base": "otter", "sensors": {"gps": {"noise": 0.02}, "camera": None, "aft": {"type": "compass"}}}
    )[1].sensors
    assert (set(sensors), sensors["gps"].spec.noise) == ({*LIGHT, "lidar", "scan", "aft"}, 0.02)


def test_the_log_and_the_anemometer_read_what_is_relative_to_the_boat():
    sensors = {"log": {"noise": 0}, "wind": {"noise": 0, "position": [0, 0, -10]}}
    weather = {"wind": {"speed": 8, "from_deg": 90}, "current": {"speed": 1, "to_deg": 0}}
    _, boat = launch({"base": "patrol", "sensors": sensors}, {"speed": 2}, weather=weather)
    assert boat.sensors["log"].read().vector == pytest.approx((2, 0, 0), abs=0.01)
    assert boat.water_velocity[:3] == pytest.approx((2, 0, 0), abs=0.01)
    assert boat.sensors["wind"].read().vector == pytest.approx((-3, -8, 0), abs=0.02)


def test_the_sounder_measures_along_its_beam_to_a_slope(tmp_path):
    world, spec = make_world(tmp_path, lambda north, _: north / 10 - 20), {"type": "echo_sounder", "noise": 0}
    _, boat, sounder = fitted(spec | {"position": [0, 0, 0], "pitch_deg": 30}, world=world)
    boat.place(0, 0, down=0, pitch=0)
    assert sounder.read().range == pytest.approx(20 / (math.cos(math.pi / 6) + 0.05), abs=1e-4)
    assert fitted(spec | {"max_range": 15}, world=world)[2].read().range == math.inf


def test_the_compass_reads_true_and_the_magnetometer_the_published_field():
    model = {"base": "patrol", "sensors": {"compass": {"noise_deg": 0}, "mag": {"noise": 0}}}
    sim, boat = launch(model, origin={"lat": 80, "lon": 0})
    boat.place(0, 20_000, down=0, roll=0, pitch=0)
    here, ahead = (sim.world.geodesy.to_geodetic(north, 20_000)[::-1] for north in (0, 10))
    true = math.radians(pyproj.Geod(ellps="WGS84").inv(*here, *ahead)[0])
    assert boat.sensors["compass"].read().heading == pytest.approx(true, abs=2e-5)
    field = Rotation.from_rotvec([0, 0, true]).apply(boat.sensors["mag"].read().vector)
    assert field * 1e9 == pytest.approx([6521.6, 145.9, 54791.5], abs=0.2)  # a test value of WMM2025


def test_ais_lists_the_vessels_in_range_nearest_first():
    starts = {
        "far": {"north": 20_000},
        "b": {"east": -900},
        "a": {"north": 300, "east": 300, "heading_deg": 270, "speed": 2},
    }
    model = {"base": "patrol", "sensors": {"ais": {"noise": 0}}}
    sim = Simulation.load(
        {"vessels": {"usv": {"model": model}} | {name: {"start": start} for name, start in starts.items()}}
    )
    a, b = sim.vessels["usv"].sensors["ais"].read().vessels
    assert (a.name, b.name) == ("a", "b")
    assert (a.range, a.bearing, a.speed, a.course, a.length) == pytest.approx(
        (424.26, math.pi / 4, 2, 1.5 * math.pi, 7), rel=1e-3
    )
    assert a.latitude == pytest.approx(sim.vessels["a"].state.latitude, abs=1e-9)


def test_a_satellite_falls_round_the_earth_in_11_hours_58_minutes():
    before, now, after = (sky.satellites(time, spin=0) for time in (990, 1000, 1010))
    assert np.linalg.norm(now, axis=1) == pytest.approx(np.full(24, 26_560e3))
    assert (before - 2 * now + after) / 100 == pytest.approx(-3.986004e14 * now / 26_560e3**3, abs=1e-5)
    poles = np.cross(now, after)
    poles /= np.linalg.norm(poles, axis=1, keepdims=True)
    assert np.degrees(np.arccos(poles[:, 2])) == pytest.approx(np.full(24, 55))
    assert len(np.unique(poles.round(6), axis=0)) == 6
    minutes = np.arange(600, 800)
    assert (
        minutes[np.argmin([np.abs(sky.satellites(1000 + 60 * m, spin=0) - now).max() for m in minutes])] == 11 * 60 + 58
    )


@pytest.mark.parametrize("latitude", [0, 60, -34])
def test_a_metre_of_gnss_noise_is_a_metre_at_any_latitude_and_the_covariance_is_true(latitude):
    spec, origin = {"type": "gnss", "noise": 1.0, "position": [0, 0, -2]}, {"lat": latitude, "lon": 151, "alt": 22}
    sim, _, gnss = fitted(spec, origin=origin)
    # At rest, every sample is of the same motion, so a whole day can be asked for without sailing it.
    sim._core.history.motions[:] = sim._core.history.motions[0]
    fixes = [gnss.sample(index) for index in range(0, 861_640, 400)]
    assert min(fix.satellites for fix in fixes) >= 5
    lats, lons = np.array([(fix.latitude, fix.longitude) for fix in fixes]).T
    bearings, _, ranges = pyproj.Geod(ellps="WGS84").inv(0 * lons + 151, 0 * lats + latitude, lons, lats)
    errors = ranges * np.array([np.cos(np.radians(bearings)), np.sin(np.radians(bearings))])
    assert errors.std(axis=1) == pytest.approx([1, 1], rel=0.06)
    assert errors.var(axis=1) == pytest.approx(np.mean([np.diag(fix.covariance)[:2] for fix in fixes], axis=0), rel=0.1)
    assert np.mean([fix.altitude for fix in fixes]) == pytest.approx(24, abs=0.3)
    assert np.corrcoef(errors[0, 1:], errors[0, :-1])[0, 1] == pytest.approx(math.exp(-40 / 60), abs=0.06)


def test_a_fix_worsens_under_a_cliff_and_is_lost_in_a_gorge(tmp_path):
    def height(north, east):
        return np.where((north > 10) | ((east > 100) & (north < -10)), 150.0, -10.0)

    world, seen = make_world(tmp_path, height, 2400, 4), {}
    for place, start in (
        ("open", {"north": -1100, "east": -1100}),
        ("cliff", {"east": -900}),
        ("gorge", {"east": 700}),
    ):
        sim, boat = launch(start=start | {"heading_deg": 90}, world=world)
        sim._core.history.motions[:] = sim._core.history.motions[0]
        seen[place] = [boat.sensors["gps"].sample(index) for index in range(0, 400_000, 10_000)]
    assert all(fix.has_fix for fix in seen["open"])
    assert not any(fix.has_fix for fix in seen["gorge"])
    pairs = [(free, hidden) for free, hidden in zip(seen["open"], seen["cliff"], strict=True) if hidden.has_fix]
    assert np.mean([free.satellites - hidden.satellites for free, hidden in pairs]) > 1.5
    assert np.median([np.trace(hidden.covariance) / np.trace(free.covariance) for free, hidden in pairs]) > 1.5


@pytest.mark.parametrize(
    ("sensors", "problem"),
    [
        ({"odom": {"type": "compass"}}, "'odom' is taken"),
        ({"a": {"type": "compass", "topic": "gps/fix"}}, "'gps/fix' is taken"),
        ({"a": {"type": "radar"}}, "radar"),
        ({"a": {"type": "camera", "width": 4000, "height": 4000}}, "2,100,000 pixels"),
        ({"imu": {"rate": 0}}, "rate"),
    ],
)
def test_an_impossible_sensor_is_refused(sensors, problem):
    with pytest.raises(ConfigError, match=problem):
        launch({"base": "patrol", "sensors": sensors})
