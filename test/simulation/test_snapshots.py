import pickle

import pytest

from support import STORM, launch
from usv_sim import CommandError, Simulation

SCENARIO = {
    "weather": STORM,
    "duration": 60,
    "forecast": [{"at": 25, "over": 5, "wind": {"speed": 3}}],
    "faults": [{"kind": "lost_thruster", "at": 15, "duration": 8}],
    "obstacles": {"log": {"shape": "sphere", "radius": 1, "north": 30, "east": 8, "motion": "drifting"}},
    "vessels": {"usv": {"route": {"points": [{"north": 70}, {"east": 90}]}}, "other": {"start": {"north": 22}}},
    "checks": [{"kind": "no_contact"}, {"kind": "station_keeping"}, {"kind": "separation", "least": 5}],
}


def go_on(sim):
    sensors = sim.vessels["usv"].sensors
    now = [sensors[name].read() for name in ("imu", "gps", "ais")]
    sim.run(40)
    return repr(
        (now, sim.state_hash(), list(sim.events), dict(sim.obstacles), sim.verdict().results, sensors["gps"].read())
    )


def meddle(sim):
    sim.set_weather(waves={"height": 2})
    sim.obstacles.edit({"remove": ["log"], "add": {"post": {"shape": "sphere", "radius": 2, "north": 40}}})
    sim.faults.add("gnss_outage")
    sim.vessels["usv"].place(20, 0)
    sim.vessels["usv"].follow([(0, -50)])
    sim.run(30)


def test_a_snapshot_branches_any_number_of_times_and_in_another_simulation():
    sim = Simulation.load(SCENARIO)
    sim.run(12.34)
    sim.set_weather(current={"speed": 1})
    sim.obstacles.add("rock", shape="sphere", radius=2, north=55)
    sim.run(0.5)
    snapshot = sim.snapshot()
    expected = go_on(sim)
    assert "contact_begin" in expected
    for _ in range(2):
        sim.restore(snapshot)
        meddle(sim)
        sim.restore(snapshot)
        assert go_on(sim) == expected
    other = Simulation.load(SCENARIO)
    other.restore(pickle.loads(pickle.dumps(snapshot)))
    assert go_on(other) == expected


def test_a_reset_restores_noise_actuators_events_and_score():
    sim = Simulation.load(SCENARIO)
    meddle(sim)
    sim.reset()
    assert go_on(sim) == go_on(Simulation.load(SCENARIO))


def test_another_scenarios_snapshot_is_refused():
    for snapshot in (launch(seed=1)[0].snapshot(), None):
        with pytest.raises(CommandError, match="not a snapshot of this scenario"):
            launch()[0].restore(snapshot)
