"""The real window under Xvfb, with real key presses, and a real SDL pad."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from nav_msgs.msg import Odometry
from PIL import Image
from sensor_msgs.msg import JointState, Joy
from std_msgs.msg import String

from support import FLEET, usv_sim
from usv_sim import Simulation
from usv_sim.ros.messages import LATCHED

VIRTUAL_PAD = """
import select, sys
from usv_sim.ros.gamepad import Gamepad
from usv_sim.ros.node import ros_session
from usv_sim.teleop.gamepad import load_sdl

sdl = load_sdl()
with ros_session([]) as spinner:
    spinner.add(Gamepad())
    while True:
        spinner.spin(lambda: select.select([sys.stdin], [], [], 0)[0])
        if spinner.interrupted.is_set():
            break
        if sys.stdin.readline() == "plug\\n":
            index = sdl.SDL_JoystickAttachVirtual(sdl.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 21, 0)
            stick = sdl.SDL_JoystickOpen(index)
            for axis, value in enumerate([0, -32768, 32767, 0, -32768, -32768]):  # forward, and to the right
                sdl.SDL_JoystickSetVirtualAxis(stick, axis, value)
            sdl.SDL_JoystickSetVirtualButton(stick, sdl.SDL_CONTROLLER_BUTTON_LEFTSHOULDER, 1)
        else:
            sdl.SDL_JoystickDetachVirtual(index)
"""


def xdotool(display, *arguments):
    return subprocess.run(
        ["xdotool", *arguments], env=os.environ | {"DISPLAY": display}, capture_output=True, text=True, check=False
    ).stdout.strip()


def focus_the_window(graph, display):
    window = graph.until(lambda: xdotool(display, "search", "--onlyvisible", "--name", "^usv_sim$"))
    xdotool(display, "windowfocus", "--sync", window)


def watch(graph):
    for kind, topic in ((String, "control/source"), (String, "control/mode"), (JointState, "joint_orders")):
        graph.watch(kind, f"/usv/{topic}", LATCHED)
    return graph.watch(Odometry, "/usv/odom")


def says(graph, topic, text):
    graph.until_latest(f"/usv/control/{topic}", lambda message: message.data == text)


def viewer_of(process):
    return next(
        child.pid for child in psutil.Process(process.pid).children() if "usv_sim.ros.viewer" in child.cmdline()
    )


def test_keys_take_the_helm_from_the_tour_and_killing_the_viewer_gives_neutral(graph, display):
    run = graph.run(DISPLAY=display)
    odometry = watch(graph)
    says(graph, "source", "route")
    focus_the_window(graph, display)
    graph.watch(Joy, "/usv/joy")
    xdotool(display, "keydown", "w", "keydown", "a")
    graph.until_latest("/usv/joint_orders", lambda m: m.position[1] < -0.6 and m.velocity[0] > 100)
    says(graph, "source", "operator")
    graph.until_latest("/usv/odom", lambda m: m.twist.twist.angular.z > 0.15)
    xdotool(display, "keyup", "a", "key", "c", "key", "m")
    says(graph, "mode", "assisted")
    xdotool(display, "keyup", "w", "key", "space")
    says(graph, "source", "stop")
    xdotool(display, "key", "Return")
    says(graph, "source", "none")
    xdotool(display, "key", "h")
    says(graph, "mode", "hold")

    os.kill(viewer_of(run), signal.SIGKILL)
    says(graph, "source", "none")
    heard = len(odometry)
    graph.until(lambda: len(odometry) > heard + 50)
    run.send_signal(signal.SIGINT)
    assert run.wait(30) == 0


def test_a_pad_drives_the_boat_until_it_is_unplugged_and_again_once_it_is_back(graph):
    graph.run("open_water", "--headless")
    pad = graph.spawn("pad", [sys.executable, "-c", VIRTUAL_PAD])
    watch(graph)
    graph.until(lambda: "No gamepad yet" in graph.log("pad"))
    for _ in range(2):
        os.write(pad.stdin.fileno(), b"plug\n")
        graph.until_latest("/usv/joint_orders", lambda m: m.position[1] > 0.6 and m.velocity[0] > 100)
        graph.until_latest("/usv/odom", lambda m: m.twist.twist.linear.x > 0.5 and m.twist.twist.angular.z < -0.05)
        os.write(pad.stdin.fileno(), b"unplug\n")
        says(graph, "source", "none")
        graph.until_latest("/usv/joint_orders", lambda m: not any([*m.position, *m.velocity]))
    assert "unplugged" in graph.log("pad")


def test_the_viewer_changes_nothing_in_a_run_and_ends_with_it(graph, display):
    run = graph.run("--duration", 40, "--speed", 3, DISPLAY=display)
    graph.trigger("pause")  # until the window is there
    focus_the_window(graph, display)
    graph.trigger("resume")
    viewer = viewer_of(run)
    xdotool(display, "key", "c", "key", "x", "key", "Tab")
    assert run.wait(120) == 0
    sim = Simulation.load("harbor_tour")
    sim.run(40)
    assert sim.state_hash()[:16] in graph.log("run")
    assert "Traceback" not in graph.log("run")
    assert not Path(f"/proc/{viewer}").exists()


@pytest.mark.parametrize("env", [{}, {"DISPLAY": "/no/such/screen:0"}])
def test_with_no_display_it_says_so_and_does_not_abort(graph, env):
    assert graph.spawn("viewer", [sys.executable, "-m", "usv_sim.ros.viewer"], **env).wait(120) == 0
    assert "no display" in graph.log("viewer")


def test_a_screenshot_needs_no_screen_and_shows_sky_sea_boat_and_wake(graph):
    assert graph.run("--duration", 30, "--speed", "max", "--screenshot", "last.png").wait(200) == 0, graph.log("run")
    red, green, blue = np.moveaxis(np.array(Image.open(graph.folder / "last.png"), int), -1, 0)
    assert red.shape == (720, 1280)
    assert blue[:150, 300:].mean() > 180
    assert (blue > red + 40)[350:550, :400].mean() > 0.9
    assert ((red > 100) & (red > 1.7 * green) & (blue < 60))[350:600, 500:800].sum() > 1000  # the orange wheelhouse
    assert (red > 215)[600:, 600:1000].sum() > 2000


def test_a_recording_replays_in_the_window_and_off_screen(graph, display):
    fleet = {
        name: {"model": name, "start": {"north": 9 * i}, "route": {"points": [{"north": 500}]}}
        for i, name in enumerate(FLEET)
    }
    assert (
        graph.run(graph.scenario(vessels=fleet), "--duration", 20, "--speed", "max", "--record", "bag").wait(120) == 0
    )
    assert re.match(r"20.0 s of .*otter", usv_sim("replay", "bag", "--screenshot", "a.png", cwd=graph.folder).stdout)
    replay = graph.spawn("replay", [sys.executable, "-m", "usv_sim", "replay", "bag"], DISPLAY=display)
    focus_the_window(graph, display)
    xdotool(display, "key", "space", "key", "5", "key", "Tab", "key", "Escape")
    assert replay.wait(120) == 0, graph.log("replay")
