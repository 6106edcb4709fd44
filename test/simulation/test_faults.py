import math

import pytest

from support import launch, sample
from usv_sim import CommandError, ConfigError


def test_scheduled_sensor_faults_last_exactly_their_time():
    faults = [
        {"kind": "gnss_outage", "at": 1, "duration": 1},
        {"kind": "GNSS_Jump", "at": 3, "north": 100},
        {"kind": "dropout", "target": "imu", "at": 2, "duration": 0.5},
        {"kind": "repair", "at": 4},
    ]
    sim, boat = launch(faults=faults)

    def read():
        fix = boat.sensors["gps"].read()
        north = round(sim.world.geodesy.to_local(fix.latitude, fix.longitude)[0], -2) if fix.has_fix else None
        return north, boat.sensors["imu"].read() is None

    north, is_silent = sample(sim, 4.5, 0.5, read).T.tolist()
    assert north == [0, None, None, 0, 0, 100, 100, 0, 0]
    assert [i for i, silent in enumerate(is_silent) if silent] == [3]


def test_a_lost_thruster_gives_no_thrust_until_it_is_back():
    sim, boat = launch("wamv")
    boat.actuate(left=500, right=500)
    sim.faults.add("lost_thruster", target="left", duration=5)
    sim.run(5)
    assert (boat.actuators["left"], boat.actuators["right"], boat.orders["left"]) == (0, 500, 500)
    assert boat.state.velocity[5] < -0.1
    sim.step(2)
    assert boat.actuators["left"] == 500


def test_a_stuck_rudder_ignores_the_helm_and_a_reset_frees_it():
    sim, boat = launch()
    boat.helm(1, 0.5)
    sim.run(5)
    angle = boat.actuators["rudder"]
    sim.faults.add("stuck_rudder")
    boat.steer(3, heading=0)
    sim.run(5)
    assert boat.actuators["rudder"] == angle
    sim.faults.add("stuck_rudder", angle_deg=-10)
    sim.run(5)
    assert boat.actuators["rudder"] == math.radians(-10)
    sim.reset()
    boat.helm(0, 1)
    sim.run(5)
    assert boat.actuators["rudder"] == pytest.approx(math.radians(35))


def test_a_fault_of_something_that_is_not_there_is_refused():
    with pytest.raises(ConfigError, match="applies to only left, right"):
        launch("otter", faults=[{"kind": "lost_thruster", "target": "middle"}])
    with pytest.raises(CommandError, match="applies to nothing"):
        launch("otter")[0].faults.add("stuck_rudder")
