"""Tests to copy, with the two fixtures that installing usv_sim gives pytest."""

import pytest
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry


@pytest.mark.usv_sim("slalom", seed=3)
def test_the_slalom_cannot_be_run_straight(usv_simulation):
    usv_simulation.vessels["usv"].steer(speed=3.0, heading=0.0)
    usv_simulation.run()
    assert [failure.kind for failure in usv_simulation.verdict().failures] == ["gates", "no_contact"]


@pytest.mark.parametrize("speed", [1.0, 2.0])
@pytest.mark.usv_sim("open_water", speed=10)
def test_cmd_vel_is_held(usv_graph, speed):
    command = Twist()
    command.linear.x = speed
    usv_graph.repeated["/usv/cmd_vel"] = command
    usv_graph.watch(Odometry, "/usv/odom")
    odom = usv_graph.until_latest("/usv/odom", lambda odom: odom.pose.pose.position.y > 30)
    assert odom.twist.twist.linear.x == pytest.approx(speed, rel=0.05)
