import importlib.util
import re
import shutil
import signal
import sys

import pytest
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry

from support import ROOT
from usv_sim.recording.fields import motion_of, seconds_of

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
        lambda: (
            {"dynamics", "environment", "collision", "teleop", "perception", "gamepad"}
            <= set(graph.node.get_node_names())
        )
    )
    launch.send_signal(signal.SIGINT)
    assert launch.wait(30) == 0
    assert graph.log("launch").count("process has finished cleanly") == 6


def test_a_node_runs_alone_under_ros2_run(graph):
    graph.spawn("dynamics", ["ros2", "run", "usv_sim", "dynamics", "--ros-args", "-p", "scenario:=open_water"])
    graph.watch(Odometry, "/usv/odom")
    assert graph.until_latest("/usv/odom").child_frame_id == "usv/base_link"


@pytest.mark.parametrize(("limit", "status", "word"), [(3, 0, "passed  speed"), (1, 1, "FAILED  speed")])
def test_the_check_launch_file_ends_with_the_verdict(graph, limit, status, word):
    scenario = graph.scenario(start={"speed": 2}, duration=5, checks=[{"kind": "speed", "most": limit}])
    launch = graph.spawn(
        "launch", ["ros2", "launch", "usv_sim", "check.launch.py", f"scenario:={scenario}", "speed:=5"]
    )
    assert (launch.wait(120), word in graph.log("launch")) == (status, True), graph.log("launch")
    graph.until(lambda: graph.node.get_node_names() == ["test_client"])


def test_the_check_launch_file_waits_for_a_stack_in_lockstep(graph):
    launch = graph.spawn(
        "launch", ["ros2", "launch", "usv_sim", "check.launch.py", f"scenario:={ROOT}/examples/buoy_course.yaml"]
    )
    graph.spawn("stack", [sys.executable, ROOT / "examples/sail_course.py"])
    assert launch.wait(200) == 0, graph.log("launch")


def test_stock_robot_localization_converges(graph):
    if "robot_localization" not in pytest.importorskip("ament_index_python").get_packages_with_prefixes():
        pytest.skip("needs robot_localization")
    boat = {"tf": {"map_to_odom": False, "odom_to_base_link": False}}
    graph.start("dynamics", graph.scenario(vessels={"usv": boat}, origin={"lat": 50, "lon": 3}))
    settings = ["--ros-args", "--params-file", ROOT / "examples/robot_localization.yaml", "-r", "__ns:=/usv"]
    graph.spawn("ekf", ["ros2", "run", "robot_localization", "ekf_node", *settings])
    graph.spawn(
        "navsat",
        [
            "ros2",
            "run",
            "robot_localization",
            "navsat_transform_node",
            *settings,
            "-r",
            "imu:=imu/data",
            "-p",
            "datum:=[50.0,3.0,0.0]",
        ],
    )
    truth = graph.watch(Odometry, "/usv/odom")
    graph.watch(Odometry, "/usv/odometry/filtered")
    graph.watch(Odometry, "/usv/odometry/gps")
    graph.until_latest("/usv/odometry/gps")
    goal = PoseStamped()
    goal.pose.position.x = goal.pose.position.y = 60.0
    graph.send("/usv/cmd/goal", goal)
    graph.until_latest("/usv/odom", lambda message: message.pose.pose.position.x > 35)
    estimate = graph.until_latest("/usv/odometry/filtered")
    then = min(truth, key=lambda message: abs(seconds_of(message.header.stamp) - seconds_of(estimate.header.stamp)))
    assert motion_of(estimate)[:2] == pytest.approx(motion_of(then)[:2], abs=4), graph.explain()
    assert motion_of(estimate)[7] == pytest.approx(motion_of(then)[7], abs=0.3)


def test_a_stack_that_dies_beside_the_check_launch_file_leaves_no_pass(graph):
    (graph.folder / "mine.launch.yaml").write_text(
        "launch:\n"
        "- include: {file: $(find-pkg-share usv_sim)/launch/check.launch.py, arg: [{name: scenario, value: slalom}]}\n"
        "- executable: {cmd: sh -c 'exit 3'}\n"
    )
    assert graph.spawn("launch", ["ros2", "launch", "mine.launch.yaml", "speed:=20"]).wait(120) == 1
    assert re.search(r"sh-\d+ failed", graph.log("launch")), graph.log("launch")
