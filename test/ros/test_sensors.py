"""What a stack reads, over real DDS."""

import importlib.util
import json
import math
from xml.etree import ElementTree

import numpy as np
import pyproj
import pytest
import yaml
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseArray, PoseStamped, PoseWithCovarianceStamped, TwistWithCovarianceStamped
from nav_msgs.msg import Odometry, Path
from rclpy.qos import qos_profile_sensor_data
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image, Imu, JointState, LaserScan, MagneticField, NavSatFix, PointCloud2, Range
from std_msgs.msg import Float32, Float64, Float64MultiArray, String
from visualization_msgs.msg import MarkerArray

from support import STORM, launch
from usv_sim.config.files import shared_folder
from usv_sim.recording.fields import motion_of, seconds_of, wxyz, xyz
from usv_sim.ros.messages import LATCHED

HEADINGS = np.radians(np.arange(0, 360, 45))
EXACT = {
    "gps": {"noise": 1e-3, "velocity_noise": 1e-3},
    "imu": {"attitude_noise_deg": 0.01},
    "compass": {"noise_deg": 0.01},
}


def turn_of(quaternion):
    return Rotation.from_quat(np.roll(wxyz(quaternion), -1))


def yaw_of(quaternion):
    return turn_of(quaternion).as_euler("ZYX")[0]


def at_one_stamp(graph, topics):
    """The newest messages that have the same stamp."""

    def shared():
        by_stamp = [{seconds_of(m.header.stamp): m for m in graph.heard[topic]} for topic in topics]
        stamps = set(by_stamp[0]).intersection(*by_stamp)
        return stamps and [messages[max(stamps)] for messages in by_stamp]

    return graph.until(shared)


def eight_boats(graph):
    model = {"base": "patrol", "sensors": EXACT}
    starts = ({"north": 40 * i, "east": -30 * i, "heading_deg": 45 * i, "speed": 3} for i in range(8))
    return graph.scenario(
        vessels={f"b{i}": {"model": model, "start": start} for i, start in enumerate(starts)},
        origin={"lat": -34, "lon": 149.999},
    )


def test_on_eight_headings_every_sensor_agrees_with_odometry_in_both_frames(graph):
    graph.start("dynamics", eight_boats(graph))
    kinds = {"odom": Odometry, "gps/fix": NavSatFix, "compass": Imu, "imu/data": Imu, "imu/data_ned": Imu}
    kinds |= dict.fromkeys(("gps/velocity", "gps/velocity_ned", "log"), TwistWithCovarianceStamped)
    graph.watch(NavSatFix, "/sim/origin", LATCHED)
    origin = graph.until_latest("/sim/origin")
    for i, heading in enumerate(HEADINGS):
        topics = [f"/b{i}/{topic}" for topic in kinds]
        for topic, kind in zip(topics, kinds.values(), strict=True):
            graph.watch(kind, topic, qos_profile_sensor_data)
        odom, fix, compass, imu, imu_ned, velocity, velocity_ned, log = at_one_stamp(graph, topics)
        for subscription in list(graph.node.subscriptions):
            graph.node.destroy_subscription(subscription)
        ahead, speed = np.array([math.sin(heading), math.cos(heading), 0]), odom.twist.twist.linear.x
        for quaternion in (odom.pose.pose.orientation, imu.orientation, compass.orientation):
            assert turn_of(quaternion).apply([1, 0, 0]) == pytest.approx(ahead, abs=0.02)
        assert math.remainder(yaw_of(imu_ned.orientation) - heading, math.tau) == pytest.approx(0, abs=0.002)
        assert xyz(velocity.twist.twist.linear) == pytest.approx(speed * ahead, abs=0.03)
        assert xyz(velocity_ned.twist.twist.linear) == pytest.approx(speed * ahead[[1, 0, 2]], abs=0.03)
        assert log.twist.twist.linear.x == pytest.approx(speed, abs=0.2)
        assert (imu.linear_acceleration.z, imu_ned.linear_acceleration.z) == pytest.approx((9.81, -9.81), abs=0.2)
        assert velocity.twist.covariance[0] == velocity_ned.twist.covariance[7] > 0
        bearing, _, distance = pyproj.Geod(ellps="WGS84").inv(
            origin.longitude, origin.latitude, fix.longitude, fix.latitude
        )
        antenna = xyz(odom.pose.pose.position) + turn_of(odom.pose.pose.orientation).apply([-0.6, -0.38, 2.75])
        assert distance * np.array([math.sin(math.radians(bearing)), math.cos(math.radians(bearing))]) == pytest.approx(
            antenna[:2], abs=0.02
        )
        assert (fix.header.frame_id, odom.child_frame_id) == (f"b{i}/gps_link", f"b{i}/base_link")


def test_ros_and_python_get_the_same_readings_and_an_outage_shows(graph):
    graph.start("dynamics", graph.scenario(weather=STORM, seed=3), speed="3")
    kinds = {"imu/data_ned": Imu, "gps/fix": NavSatFix, "imu/mag": MagneticField, "sounder": Range}
    for topic, kind in kinds.items():
        graph.watch(kind, f"/usv/{topic}")
    imu, fix, mag, sounder = at_one_stamp(graph, [f"/usv/{topic}" for topic in kinds])
    sim, boat = launch(weather=STORM, seed=3)
    sim.run(seconds_of(fix.header.stamp))
    assert xyz(imu.angular_velocity) == boat.sensors["imu"].read().angular_velocity
    assert (fix.latitude, fix.status.status) == (boat.sensors["gps"].read().latitude, 0)
    assert fix.position_covariance[[0, 4, 2]] == pytest.approx(
        boat.sensors["gps"].read().covariance.ravel()[[4, 0, 5]] * (1, 1, -1)
    )
    assert (mag.magnetic_field.z, sounder.range) == (-boat.sensors["mag"].read().vector[2], math.inf)
    stamps = [seconds_of(message.header.stamp) for message in graph.heard["/usv/imu/data_ned"]]
    assert np.diff(stamps) == pytest.approx(0.01)
    graph.send("/sim/faults", String(data='{"kind": "gnss_outage"}'))
    assert math.isnan(graph.until_latest("/usv/gps/fix", lambda fix: fix.status.status == -1).latitude)


def test_perception_publishes_what_is_subscribed_to_and_loads_nothing_before(graph):
    wall = {"shape": "box", "size": [2, 10, 20], "north": 31, "east": -15}
    scenario = graph.scenario(obstacles={"wall": wall})
    graph.start("dynamics", scenario)
    process = graph.start("perception", scenario)
    graph.watch(Odometry, "/usv/odom")
    graph.until(lambda: graph.node.count_publishers("/usv/scan") and len(graph.heard["/usv/odom"]) > 20)
    with open(f"/proc/{process.pid}/maps") as libraries:
        assert not any("open3d" in line or "llvmlite" in line for line in libraries)

    kinds = {
        "lidar/points": PointCloud2,
        "scan": LaserScan,
        "camera/camera_info": CameraInfo,
        "camera/label_names": String,
    }
    for topic, kind in (kinds | dict.fromkeys(("camera/image_raw", "camera/depth", "camera/labels"), Image)).items():
        graph.watch(kind, f"/usv/{topic}")
    cloud, scan = graph.until_latest("/usv/lidar/points"), graph.until_latest("/usv/scan")
    points = np.frombuffer(cloud.data, np.float32).reshape(cloud.width, 4)
    assert (points[:, 0].max(), points[:, 1].min(), points[:, 1].max()) == pytest.approx((31.8, 10, 20), abs=0.4)
    angles = scan.angle_min + scan.angle_increment * np.flatnonzero(np.isfinite(scan.ranges))
    assert (angles.min(), angles.max()) == pytest.approx(np.arctan2([10, 20], [29.15, 27.15]), abs=0.015)

    info, color, depth, labels = at_one_stamp(
        graph, [f"/usv/camera/{t}" for t in ("camera_info", "image_raw", "depth", "labels")]
    )
    assert (color.header.frame_id, color.encoding, len(color.data)) == (
        "usv/camera_link_optical",
        "rgb8",
        640 * 360 * 3,
    )
    column = round(info.k[2] + info.k[0] * -15 / 28.95)
    names = json.loads(graph.until_latest("/usv/camera/label_names").data)
    assert names[np.frombuffer(labels.data, np.uint16).reshape(360, 640)[170, column]] == "wall"
    assert np.frombuffer(depth.data, np.float32).reshape(360, 640)[170, column] == pytest.approx(28.95, abs=0.1)


def test_boats_have_their_own_topics_traffic_has_none_and_goals_and_paths_are_sailed(graph):
    ferry = {"traffic": True, "start": {"north": 500}, "route": {"points": [{"north": 5000}]}}
    vessels = {name: {"model": "wamv_t", "start": {"east": 100 * i}} for i, name in enumerate("abc")}
    scenario = graph.scenario(vessels=vessels | {"ferry": ferry})
    graph.start("dynamics", scenario, speed="20")
    graph.start("collision", scenario)
    for name in "abc":
        graph.watch(Odometry, f"/{name}/odom")
    graph.watch(Float64MultiArray, "/sim/fleet")
    graph.watch(MarkerArray, "/collision/traffic")

    def pose(east, north):
        message = PoseStamped()
        message.header.frame_id, message.pose.position.x, message.pose.position.y = "map", float(east), float(north)
        return message

    def is_at(east, north):
        return lambda m: (
            math.dist(motion_of(m)[:2], (east, north)) < 0.3 and abs(yaw_of(m.pose.pose.orientation)) < 0.02
        )

    graph.send("/a/cmd/goal", pose(20, 30))
    corner = [pose(100, north / 10) for north in range(400)] + [pose(100 + east / 10, 40) for east in range(401)]
    graph.send("/b/cmd/path", Path(poses=corner))
    graph.until_latest("/a/odom", is_at(20, 30))
    graph.until_latest("/b/odom", is_at(140, 40))
    assert min(math.dist(motion_of(message)[:2], (100, 40)) for message in graph.heard["/b/odom"]) < 5
    assert motion_of(graph.until_latest("/c/odom"))[:2] == pytest.approx((200, 0), abs=1e-3)
    assert graph.until_latest("/sim/fleet").data[1 + 13 * 3] > 520
    assert graph.until_latest("/collision/traffic", lambda message: message.markers).markers[0].ns == "ferry"
    assert not [topic for topic, _ in graph.node.get_topic_names_and_types() if "ferry" in topic]


def test_the_description_the_diagnostics_and_the_rviz_file_fit_the_graph(graph):
    graph.simulate("harbor_tour", speed="3")
    graph.watch(String, "/usv/robot_description", LATCHED)
    graph.watch(MarkerArray, "/usv/markers", LATCHED)
    graph.watch(DiagnosticArray, "/diagnostics")
    robot = ElementTree.fromstring(graph.until_latest("/usv/robot_description").data)
    children = [joint.find("child").get("link") for joint in robot.iter("joint")]
    assert sorted([*children, "usv/base_link"]) == sorted(link.get("name") for link in robot.iter("link"))
    assert robot.find("joint[@name='usv/gps_link_joint']/origin").get("xyz") == "-0.6 -0.38 2.75"
    hull, route = graph.until_latest("/usv/markers").markers
    assert (np.ptp([point.x for point in hull.points]), route.points[1].y) == pytest.approx((7, -610), abs=0.2)

    graph.repeated["/usv/thrusters/propeller/thrust"] = Float64(data=1e9)
    pace, commands = graph.until_latest("/diagnostics", lambda m: m.status[1].level == DiagnosticStatus.WARN).status
    assert "was limited" in commands.values[0].value
    assert float(pace.values[0].value) > 0

    rviz = yaml.safe_load((shared_folder() / "config/rviz/usv_sim.rviz").read_text())["Visualization Manager"]
    topics = {item[key]["Value"] for item in rviz["Displays"] + rviz["Tools"] for key in item if key.endswith("Topic")}
    graph.until(lambda: topics <= {topic for topic, _ in graph.node.get_topic_names_and_types()})
    assert graph.log("usv_sim").count("no /tf") == (not importlib.util.find_spec("tf2_msgs"))


def test_a_vrx_controller_finds_its_topics_and_its_commands_hold(graph):
    graph.simulate("vrx_stationkeeping", speed="10")
    for topic, kind in (
        ("gps/gps/fix", NavSatFix),
        ("imu/imu/data", Imu),
        ("lidars/lidar_wamv_sensor/scan", LaserScan),
    ):
        graph.watch(kind, f"/wamv/sensors/{topic}", qos_profile_sensor_data)
    graph.watch(PoseStamped, "/vrx/stationkeeping/goal")
    graph.watch(Float32, "/vrx/stationkeeping/pose_error")
    graph.watch(Odometry, "/wamv/odom")
    fix, imu = graph.until_latest("/wamv/sensors/gps/gps/fix"), graph.until_latest("/wamv/sensors/imu/imu/data")
    assert (fix.latitude, fix.longitude) == pytest.approx((-33.72276, 150.67399), abs=1e-4)
    assert [
        message.header.frame_id
        for message in (fix, imu, graph.until_latest("/wamv/sensors/lidars/lidar_wamv_sensor/scan"))
    ] == [
        "wamv/wamv/gps_wamv_link/navsat",
        "wamv/wamv/imu_wamv_link/imu_wamv_sensor",
        "wamv/wamv/base_link/lidar_wamv_sensor",
    ]
    assert graph.node.count_publishers("/wamv/sensors/cameras/front_left_camera_sensor/optical/image_raw")
    goal = graph.until_latest("/vrx/stationkeeping/goal").pose
    assert (goal.position.x, goal.position.y, yaw_of(goal.orientation)) == pytest.approx((-33.722718, 150.674031, 0))
    assert 0 < graph.until_latest("/vrx/stationkeeping/pose_error").data < 20
    for side in ("left", "right"):
        graph.send(f"/wamv/thrusters/{side}/thrust", Float64(data=250.0))
    began = seconds_of(graph.until_latest("/wamv/odom", lambda m: m.twist.twist.linear.x > 1.4).header.stamp)
    later = graph.until_latest("/wamv/odom", lambda m: seconds_of(m.header.stamp) > began + 10)
    assert later.twist.twist.linear.x == pytest.approx(1.52, abs=0.2)


def test_vrx_waypoints_are_published_as_latitude_and_longitude(graph):
    graph.start("dynamics", "vrx_wayfinding", speed="20")
    graph.watch(PoseArray, "/vrx/wayfinding/waypoints")
    graph.watch(Float32, "/vrx/wayfinding/mean_error")
    poses = graph.until_latest("/vrx/wayfinding/waypoints").poses
    assert [(round(pose.position.x, 1), round(pose.position.y, 1)) for pose in poses] == [(-33.7, 150.7)] * 3
    assert graph.until_latest("/vrx/wayfinding/mean_error").data > 10


@pytest.mark.full_ros
def test_vrx_task_info_goes_through_its_states(graph):
    graph.watch(pytest.importorskip("ros_gz_interfaces.msg").ParamVec, "/vrx/task/info")
    graph.start("dynamics", "vrx_stationkeeping", speed="30")

    def info(message):
        return {item.name: item.value for item in message.params}

    last = info(graph.until_latest("/vrx/task/info", lambda message: info(message)["state"].string_value == "finished"))
    assert (last["name"].string_value, last["elapsed_time"].double_value, last["timed_out"].bool_value) == (
        "stationkeeping",
        300,
        True,
    )
    assert last["score"].double_value > 1
    assert "running" in {info(message)["state"].string_value for message in graph.heard["/vrx/task/info"]}


@pytest.mark.full_ros
def test_every_frame_resolves_to_map_and_odom_does_not_jump(graph):
    kind = pytest.importorskip("tf2_msgs.msg").TFMessage
    vessels = {
        "a": {"start": {"north": 30, "heading_deg": 60}},
        "b": {"frame_prefix": "", "tf": {"map_to_odom": False}, "start": {"east": 90}},
    }
    graph.start("dynamics", graph.scenario(vessels=vessels, weather=STORM))
    moving, fixed = graph.watch(kind, "/tf"), graph.watch(kind, "/tf_static", LATCHED)
    topics = {
        "odom": Odometry,
        "odom_ned": Odometry,
        "imu/data": Imu,
        "imu/data_ned": Imu,
        "gps/fix": NavSatFix,
        "sounder": Range,
        "joint_states": JointState,
    }
    for topic, its in topics.items():
        graph.watch(its, f"/a/{topic}")

    def tree_at(stamp):
        graph.until(lambda: fixed and seconds_of(moving[-1].transforms[0].header.stamp) > seconds_of(stamp))
        links = [link for message in moving for link in message.transforms if link.header.stamp == stamp] + fixed[
            0
        ].transforms
        assert len({link.child_frame_id for link in links}) == len(links)
        return {link.child_frame_id: link for link in links}

    def pose_in(tree, root, frame):
        if frame == root:
            return np.zeros(3), Rotation.identity()
        link = tree[frame]
        place, turn = pose_in(tree, root, link.header.frame_id)
        return place + turn.apply(xyz(link.transform.translation)), turn * turn_of(link.transform.rotation)

    def check_the_tree():
        graph.until(lambda: moving)
        for topic in topics:
            graph.heard[f"/a/{topic}"].clear()
        odom, ned, imu, imu_ned, *others, _ = at_one_stamp(graph, [f"/a/{topic}" for topic in topics])
        tree = tree_at(odom.header.stamp)
        for message in (odom, ned):
            (origin, axes), (place, turn) = (
                pose_in(tree, "map", frame) for frame in (message.header.frame_id, message.child_frame_id)
            )
            assert axes.inv().apply(place - origin) == pytest.approx(xyz(message.pose.pose.position))
            assert (turn.inv() * axes * turn_of(message.pose.pose.orientation)).magnitude() < 1e-9
        forces = [pose_in(tree, "map", m.header.frame_id)[1].apply(xyz(m.linear_acceleration)) for m in (imu, imu_ned)]
        assert forces[0] == pytest.approx(forces[1])
        assert pose_in(tree, "map", others[1].header.frame_id)[1].apply([1, 0, 0])[2] < -0.8
        assert pose_in(tree, "a/base_link", "a/camera_link_optical")[1].apply(np.eye(3)) == pytest.approx(
            np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]])
        )
        assert "odom" not in tree
        assert tree["base_link"].header.frame_id == "odom"

    check_the_tree()
    pose = PoseWithCovarianceStamped()
    pose.pose.pose.position.x = 500.0
    graph.send("/a/set_pose", pose)
    graph.until_latest("/a/odom", lambda message: message.pose.pose.position.x > 400)
    check_the_tree()
    graph.trigger("reset")
    graph.until_latest("/a/odom", lambda message: message.pose.pose.position.x < 100)
    check_the_tree()
    track = [
        xyz(link.transform.translation) for m in moving for link in m.transforms if link.child_frame_id == "a/base_link"
    ]
    assert np.abs(np.diff(track, axis=0))[:, :2].max() < 1
