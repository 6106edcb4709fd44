import importlib.util
import shutil
import signal

import pytest
from nav_msgs.msg import Odometry

pytestmark = [
    pytest.mark.full_ros,
    pytest.mark.skipif(
        not (importlib.util.find_spec("launch_ros") and shutil.which("ros2")),
        reason="needs a whole ROS 2, with usv_sim built and sourced",
    ),
]


def test_the_launch_file_starts_every_node_and_ends_cleanly(graph):
    scenario = graph.scenario(start={"speed": 2})
    launch = graph.spawn(
        "launch",
        ["ros2", "launch", "usv_sim", "sim.launch.py", f"scenario:={scenario}", "speed:=5", "seed:=3", "joy:=true"],
    )
    graph.watch(Odometry, "/usv/odom")
    graph.until_latest("/usv/odom", lambda message: message.pose.pose.position.y > 5)
    graph.until(
        lambda: {"dynamics", "environment", "collision", "teleop", "gamepad"} <= set(graph.node.get_node_names())
    )
    launch.send_signal(signal.SIGINT)
    assert launch.wait(30) == 0
    assert graph.log("launch").count("process has finished cleanly") == 6


def test_a_node_runs_alone_under_ros2_run(graph):
    graph.spawn("dynamics", ["ros2", "run", "usv_sim", "dynamics", "--ros-args", "-p", "scenario:=open_water"])
    graph.watch(Odometry, "/usv/odom")
    assert graph.until_latest("/usv/odom").child_frame_id == "usv/base_link"
