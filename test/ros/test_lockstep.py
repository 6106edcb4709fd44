import re
import sys

import pytest
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Float64, String

from support import ROOT, STORM, launch
from usv_sim.recording.fields import motion_of, seconds_of
from usv_sim.ros.messages import LATCHED


def on_each_period(graph, answer, period=0.1):
    def hear(odom):
        if seconds_of(odom.header.stamp) / period == pytest.approx(round(seconds_of(odom.header.stamp) / period)):
            answer(odom)

    graph.node.create_subscription(Odometry, "/usv/odom", hear, 100)


def hash_of(graph):
    graph.until(lambda: graph.processes["run"].poll() is not None)
    return re.search(r"State hash (\w+)", graph.log("run"))[1]


def test_stamped_answers_give_the_run_that_python_gives(graph):
    commands = graph.publisher(TwistStamped, "/usv/cmd_vel_stamped")

    def answer(odom):
        stale, message = TwistStamped(), TwistStamped(header=odom.header)
        stale.twist.linear.x, message.twist.linear.x = -3.0, 3.0
        message.twist.angular.z = 0.02 * odom.pose.pose.position.x
        commands.publish(stale)
        commands.publish(message)

    on_each_period(graph, answer)
    graph.run(graph.scenario(weather=STORM), "--sync", "lockstep", "--duration", 20)
    sim, boat = launch(weather=STORM)
    for _ in range(200):
        sim.run(0.1)
        boat.steer(3.0, turn_rate=-0.02 * boat.state.position[1])
    assert hash_of(graph) == sim.state_hash()[:16]


def test_unstamped_answers_are_one_on_each_named_topic(graph):
    left, right = (graph.publisher(Float64, f"/usv/thrusters/{side}/thrust") for side in ("left", "right"))

    def answer(odom):
        right.publish(Float64(data=300 * odom.twist.twist.linear.x))
        left.publish(Float64(data=400.0))

    on_each_period(graph, answer, 0.06)
    lockstep = {"period": 0.06, "topics": ["thrusters/left/thrust", "thrusters/right/thrust"]}
    graph.run(graph.scenario("wamv", lockstep=lockstep, duration=6))
    sim, boat = launch("wamv")
    sim.run(0.06)
    for _ in range(99):
        boat.actuate(left=400, right=300 * boat.state.velocity[0])
        sim.run(0.06)
    assert hash_of(graph) == sim.state_hash()[:16]


def test_the_clock_waits_for_the_stack_and_its_silence_or_death_is_an_error(graph):
    process = graph.start("dynamics", graph.scenario(lockstep={"timeout": 1.5}))
    clock = graph.watch(Clock, "/clock")
    assert "waiting for a publisher" in graph.trigger("step").message
    assert not any(seconds_of(message.clock) for message in clock)
    commands = graph.publisher(TwistStamped, "/usv/cmd_vel_stamped")
    graph.repeated["/usv/cmd_vel_stamped"] = TwistStamped()
    graph.until(lambda: process.poll() is not None)
    assert process.returncode == 2
    assert re.search("at 0.100 s: no answer came .* bore the stamp 0.000000000", graph.log("dynamics"))

    graph.repeated.clear()
    clock.clear()
    process = graph.start("dynamics", graph.scenario(lockstep={"timeout": 100}))
    graph.until_latest("/clock", lambda message: message.clock.nanosec == 10**8)
    graph.node.destroy_publisher(commands)
    graph.until(lambda: process.poll() is not None)
    assert "the stack has gone" in graph.log("dynamics")


def test_a_long_period_holds_its_answer_and_a_step_and_a_reset_keep_the_turns(graph):
    graph.start(
        "dynamics",
        graph.scenario(lockstep={"period": 2, "topics": ["cmd/throttle"], "timeout": 100}),
        paused=True,
        step_count=300,
    )
    odom, sources = graph.watch(Odometry, "/usv/odom"), graph.watch(String, "/usv/control/source", LATCHED)
    graph.publisher(Float64, "/usv/cmd/throttle")

    def reaches(seconds):
        return graph.until_latest(
            "/usv/odom", lambda message: seconds_of(message.header.stamp) == pytest.approx(seconds)
        )

    graph.until(lambda: graph.trigger("step").success)
    reaches(2)
    graph.trigger("step")
    for seconds in (4, 6):
        graph.send("/usv/cmd/throttle", Float64(data=1.0))
        reaches(seconds)
    assert [message.data for message in sources] == ["none", "stack"]
    graph.trigger("reset")
    graph.trigger("resume")
    reaches(10)
    assert 8 not in [seconds_of(message.header.stamp) for message in odom]


def test_a_best_effort_answer_is_refused(graph):
    graph.node.create_publisher(TwistStamped, "/usv/cmd_vel_stamped", qos_profile_sensor_data)
    graph.start("dynamics", "open_water", sync="lockstep")
    graph.until(lambda: "answers must be reliable" in graph.log("dynamics"))


def test_a_client_with_no_rclpy_reads_odom_and_drives_the_boat(graph):
    pytest.importorskip("cyclonedds")
    graph.start("dynamics", "open_water", speed="3")
    graph.watch(Odometry, "/usv/odom")
    client = graph.spawn("client", [sys.executable, "-X", "importtime", ROOT / "examples/plain_dds.py"])
    graph.until(lambda: client.poll() is not None)
    assert "usv/base_link makes 2." in graph.log("client")
    assert "rclpy" not in graph.log("client")
    assert motion_of(graph.until_latest("/usv/odom"))[1] > 1
