"""The nodes in separate processes, over real DDS."""

import json
import math
import re
import signal

import numpy as np
import pytest
from geometry_msgs.msg import PoseWithCovarianceStamped, Twist, Vector3Stamped, WrenchStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float64, String
from visualization_msgs.msg import MarkerArray

from ros_support import CLEAR, DEADMAN, STOP, joy
from support import ROOT, make_world
from usv_sim.recording.fields import motion_of, seconds_of
from usv_sim.ros.messages import EVENTS, LATCHED


def speed(message):
    return message.twist.twist.linear.x


def is_neutral(orders):
    return not any([*orders.position, *orders.velocity, *orders.effort])


def source_is(graph, name):
    graph.until_latest("/usv/control/source", lambda message: message.data == name)


def watch_the_boat(graph):
    graph.watch(String, "/usv/control/source", LATCHED)
    graph.watch(JointState, "/usv/joint_orders", LATCHED)
    return graph.watch(Odometry, "/usv/odom")


def test_joy_drives_the_boat_the_frames_agree_and_silence_stops_it(graph):
    scenario = graph.scenario()
    graph.start("dynamics", scenario, speed="10")
    for name in ("environment", "collision", "teleop"):
        graph.start(name, scenario)
    enu, ned = watch_the_boat(graph), graph.watch(Odometry, "/usv/odom_ned")
    graph.repeated["/joy"] = joy(DEADMAN, forward=1.0)
    graph.until_latest("/usv/odom", lambda message: speed(message) > 2)

    for heading in np.radians(np.arange(0, 360, 45)):
        pose = PoseWithCovarianceStamped()
        turn = pose.pose.pose.orientation
        turn.w, turn.z = math.cos(math.pi / 4 - heading / 2), math.sin(math.pi / 4 - heading / 2)
        graph.repeated["/usv/set_pose"] = pose

        def is_there(message, heading=heading):
            motion = motion_of(message)
            found = Rotation.from_quat(motion[[4, 5, 6, 3]]).as_euler("ZYX")[0]
            return np.hypot(*motion[:2]) < 1 and abs(math.remainder(found - heading, math.tau)) < 0.01

        graph.until_latest("/usv/odom_ned", is_there)
        del graph.repeated["/usv/set_pose"]
        ours = graph.until_latest("/usv/odom_ned", lambda message: np.hypot(*motion_of(message)[:2]) > 10)
        graph.until_latest(
            "/usv/odom", lambda message, at=ours.header.stamp: seconds_of(message.header.stamp) >= seconds_of(at)
        )
        a, b = motion_of(ours), motion_of(next(m for m in reversed(enu) if m.header.stamp == ours.header.stamp))
        assert a[:2] / np.hypot(*a[:2]) == pytest.approx([math.cos(heading), math.sin(heading)], abs=0.01)
        assert b[:3] == pytest.approx([a[1], a[0], -a[2]])
        assert b[7:] == pytest.approx(a[7:] * [1, -1, -1, 1, -1, -1])
        assert Rotation.from_quat(b[[4, 5, 6, 3]]).apply([1, 0, 0])[:2] == pytest.approx(
            [math.sin(heading), math.cos(heading)], abs=0.01
        )
    assert [m.header.frame_id for m in (enu[0], ned[0])] == ["map", "map_ned"]

    graph.repeated.clear()
    source_is(graph, "none")
    graph.until_latest("/usv/joint_orders", is_neutral)
    graph.until_latest("/usv/odom", lambda message: speed(message) < 0.2)
    for name, process in graph.processes.items():
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0, graph.log(name)


def test_setting_the_wind_moves_the_boat_and_a_reset_restores_it(graph):
    scenario = graph.scenario(weather={"wind": {"from_deg": 270}})
    graph.start("dynamics", scenario, speed="10")
    graph.start("environment", scenario)
    watch_the_boat(graph)
    graph.watch(Vector3Stamped, "/environment/wind")
    assert graph.until_latest("/usv/odom").pose.pose.position.x == pytest.approx(0, abs=1e-6)
    refusal = graph.set_parameter("environment", "wind.speed", -3.0)
    assert not refusal.successful
    assert "wind.speed" in refusal.reason
    assert graph.set_parameter("environment", "wind.speed", 15).successful
    graph.until_latest("/usv/odom", lambda message: message.pose.pose.position.x > 3)
    graph.until_latest("/environment/wind", lambda message: message.vector.x == pytest.approx(15))
    graph.trigger("reset")
    graph.until_latest("/environment/wind", lambda message: message.vector.x == 0)


def test_touching_the_bottom_gives_one_begin_and_one_end(graph):
    scenario = graph.scenario(start={"north": -25}, world=make_world(graph.folder, lambda north, _: north / 20))
    graph.start("dynamics", scenario, speed="5", command_timeout=0)
    graph.start("collision", scenario)
    contacts = graph.watch(String, "/usv/contacts", EVENTS)
    graph.watch(Bool, "/usv/aground", LATCHED)
    graph.watch(Float64, "/usv/clearance")
    assert graph.until_latest("/usv/clearance").data == pytest.approx((25 - 2.15) / 20 - 0.55, abs=0.02)
    graph.repeated["/usv/cmd/throttle"] = Float64(data=0.15)
    graph.until_latest("/usv/aground", lambda message: message.data)
    graph.repeated["/usv/cmd/throttle"] = Float64(data=-1.0)
    graph.until(lambda: len(contacts) == 2)
    begin, end = (json.loads(message.data) for message in contacts)
    assert (begin["kind"], begin["vessel"], begin["other"], end["kind"]) == (
        "contact_begin",
        "usv",
        "sand",
        "contact_end",
    )
    assert begin["position"] == pytest.approx([0, -11, -0.55], abs=0.1)
    assert begin["normal"] == pytest.approx([0, -0.05, 1], abs=0.01)


def test_each_command_topic_reaches_the_actuators_and_lapses(graph):
    graph.start("dynamics", graph.scenario("wamv"), speed="2")
    watch_the_boat(graph)
    graph.watch(JointState, "/usv/joint_states")
    twist, wrench = Twist(), WrenchStamped()
    twist.linear.x, twist.angular.z, wrench.wrench.force.y, wrench.header.frame_id = 1.0, 0.2, 400.0, "map"
    both = JointState(name=["right", "right_angle"], position=[0.0, -0.2], effort=[-50.0, 0.0])
    for topic, message, result, condition in (
        ("cmd/wrench", wrench, "odom", lambda m: m.pose.pose.position.y > 1 and abs(m.pose.pose.position.x) < 0.1),
        ("thrusters/left/thrust", Float64(data=9e3), "joint_states", lambda m: list(m.effort) == [2353.5, 0, 0, 0]),
        ("thrusters/left/pos", Float64(data=0.3), "joint_states", lambda m: list(m.position) == [0, 0.3, 0, 0]),
        ("cmd/actuators", both, "joint_states", lambda m: (m.effort[2], m.position[3]) == (-50, -0.2)),
        ("cmd/rudder", Float64(data=0.5), "joint_states", lambda m: m.effort[0] > 0 > m.effort[2]),
        ("cmd_vel", twist, "odom", lambda m: (speed(m), m.twist.twist.angular.z) == pytest.approx((1, 0.2), abs=0.01)),
    ):
        graph.repeated = {f"/usv/{topic}": message}
        graph.until_latest(f"/usv/{result}", condition)
        graph.repeated = {}
        source_is(graph, "none")
        graph.until_latest("/usv/joint_orders", is_neutral)
    assert "was limited to 2353.5" in graph.log("dynamics")


def test_bad_messages_are_reported_and_kill_no_node(graph):
    scenario = graph.scenario()
    for name in ("dynamics", "environment", "collision", "teleop"):
        graph.start(name, scenario)
    watch_the_boat(graph)
    nowhere, latched = PoseWithCovarianceStamped(), graph.node.create_publisher(String, "/sim/events", EVENTS)
    nowhere.pose.pose.position.x = math.nan
    graph.repeated = {
        "/usv/cmd/throttle": Float64(data=math.nan),
        "/usv/cmd/rudder": Float64(data=7.0),
        "/usv/thrusters/propeller/thrust": Float64(data=math.inf),
        "/usv/cmd/actuators": JointState(name=["sail"]),
        "/usv/set_pose": nowhere,
        "/usv/teleop/command": String(data="{"),
        "/joy": joy(DEADMAN, forward=math.nan),
    }
    latched.publish(String(data='{"vessel": [], "kind": "contact_begin"}'))
    expected = [
        "throttle is NaN",
        "rudder is 7, out of range",
        "propeller is inf",
        "no actuator 'sail'",
        "pose is NaN",
        "not JSON",
    ]
    graph.until(lambda: all(text in graph.log("dynamics") for text in expected))
    graph.until(lambda: "NaN" in graph.log("teleop") and "not an event" in graph.log("collision"))
    assert all(process.poll() is None for process in graph.processes.values())
    assert graph.until_latest("/usv/joint_orders", is_neutral)


def test_stop_beats_operator_beats_stack_beats_route(graph):
    graph.start("dynamics", "harbor_tour")
    graph.start("teleop", "harbor_tour")
    watch_the_boat(graph)
    graph.watch(String, "/usv/teleop/mode", LATCHED)
    graph.repeated["/usv/joy"] = joy(3, forward=1.0)  # an idle pad, and a button to show that it is heard
    graph.until_latest("/usv/teleop/mode", lambda message: message.data == "assisted")
    source_is(graph, "route")
    assert len(graph.heard["/usv/control/source"]) == 1
    graph.repeated["/usv/cmd/throttle"] = Float64(data=1.0)
    for buttons, source in (((), "stack"), ((DEADMAN,), "operator"), ((), "stack"), ((STOP,), "stop")):
        graph.repeated["/usv/joy"] = joy(*buttons)
        source_is(graph, source)
    graph.repeated["/usv/joy"] = joy(3, DEADMAN, forward=1.0)
    graph.until_latest("/usv/teleop/mode", lambda message: message.data == "manual")
    source_is(graph, "stop")
    graph.until_latest("/usv/joint_orders", is_neutral)
    graph.repeated["/usv/joy"] = joy(CLEAR)
    source_is(graph, "stack")


@pytest.mark.parametrize("what_fails", ["pad", "teleop"])
def test_silence_gives_neutral_even_while_paused(graph, what_fails):
    scenario = graph.scenario()
    graph.start("dynamics", scenario, paused=True)
    teleop = graph.start("teleop", scenario)
    watch_the_boat(graph)
    graph.repeated["/joy"] = joy(DEADMAN, forward=1.0, left=1.0)
    orders = graph.until_latest("/usv/joint_orders", lambda message: message.velocity[0] > 0)
    assert orders.position[1] == pytest.approx(-math.radians(35))
    graph.repeated.clear() if what_fails == "pad" else teleop.terminate()
    assert seconds_of(graph.until_latest("/usv/joint_orders", is_neutral).header.stamp) == 0


def test_a_step_is_exact_and_a_reset_keeps_the_clock_going(graph):
    graph.start("dynamics", "harbor_tour", paused=True, step_count=333)
    watch_the_boat(graph)
    graph.watch(Clock, "/clock")
    graph.until(lambda: graph.trigger("step") and graph.heard["/usv/odom"] and graph.heard["/clock"])
    ends = []
    for _ in range(2):
        began = float(graph.trigger("reset").message.split()[-1])
        graph.trigger("step")
        ends.append(
            graph.until_latest("/usv/odom", lambda m, t=began: seconds_of(m.header.stamp) == pytest.approx(t + 3.33))
        )
    assert (motion_of(ends[0]) == motion_of(ends[1])).all()
    assert (np.diff([seconds_of(message.clock) for message in graph.heard["/clock"]]) > 0).all()


def test_the_docs_list_every_topic_with_its_type_and_qos(graph):
    graph.run(graph.scenario({"base": "wamv_t", "sensors": None}), "--headless")
    documented = {}
    for names, kind, qos in re.findall(
        r"^\| (`.*`) \| (\w+/\w+) \| ([\w ]+) \|", (ROOT / "docs/ros.md").read_text(), re.M
    ):
        for name in re.findall("`(.*?)`", names):
            for side in ("left", "right", "lateral")[: 2 if name.endswith("pos") else 3]:
                documented[name.replace("NAME", side) if name[0] == "/" else f"/usv/{name.replace('NAME', side)}"] = (
                    kind,
                    qos,
                )

    def running():
        found = {}
        for topic, (kind,) in graph.node.get_topic_names_and_types():
            ends = graph.node.get_publishers_info_by_topic(topic) or graph.node.get_subscriptions_info_by_topic(topic)
            if ends and topic not in ("/rosout", "/parameter_events", "/tf", "/tf_static"):
                qos = ends[0].qos_profile
                word = "reliable" if qos.reliability == ReliabilityPolicy.RELIABLE else "best effort"
                found[topic] = (
                    kind.replace("/msg", ""),
                    "latched" if qos.durability == DurabilityPolicy.TRANSIENT_LOCAL else word,
                )
        return found

    graph.until(lambda: "helm:" in graph.log("run") and "/usv/joy" in running() and len(running()) >= len(documented))
    assert running() == documented


def test_an_obstacle_added_through_collision_is_charted_struck_and_removed(graph):
    scenario = graph.scenario(
        start={"north": -100, "east": 20}, world=make_world(graph.folder, lambda north, _: north / 20)
    )
    graph.start("dynamics", scenario, speed="5")
    graph.start("collision", scenario)
    contacts = graph.watch(String, "/usv/contacts", EVENTS)
    graph.watch(OccupancyGrid, "/usv/map", LATCHED)
    graph.watch(MarkerArray, "/collision/markers", LATCHED)
    graph.watch(Float64, "/usv/time_to_grounding")

    def is_blocked(grid, east, north):
        corner, cell = grid.info.origin.position, grid.info.resolution
        return grid.data[int((north - corner.y) / cell) * grid.info.width + int((east - corner.x) / cell)] == 100

    grid = graph.until_latest("/usv/map")
    assert [is_blocked(grid, 20, north) for north in (-80, -13, -9)] == [False, False, True]
    wall = {"shape": "box", "size": [0.2, 30, 4], "north": -80, "east": 20}
    graph.repeated["/collision/edit"] = String(data=json.dumps({"add": {"wall": wall}}))
    graph.until_latest("/usv/map", lambda grid: is_blocked(grid, 20, -80) and not is_blocked(grid, -20, -80))
    marker = graph.until_latest("/collision/markers", lambda message: len(message.markers) == 2).markers[1]
    assert (marker.ns, marker.pose.position.x, marker.pose.position.y) == ("wall", 20, -80)

    graph.repeated = {"/usv/cmd/throttle": Float64(data=0.4)}
    graph.until_latest("/usv/time_to_grounding", lambda message: 20 < message.data < 100)
    begin = json.loads(graph.until(lambda: contacts)[0].data)
    assert (begin["other"], begin["other_kind"], begin["closing_speed"] > 1) == ("wall", "obstacle", True)
    graph.repeated["/collision/edit"] = String(data='{"remove": ["wall"]}')
    graph.until_latest("/usv/contacts", lambda message: json.loads(message.data)["other_kind"] == "ground")


def test_a_reset_takes_the_clock_back_only_when_asked_to(graph):
    graph.start("dynamics", "open_water", paused=True, step_count=50, rewind_clock=True)
    assert [graph.trigger(name).message.split()[-1] for name in ("step", "reset")] == ["0.500000", "0.000000"]
