"""The operator's seat: the joystick's latency and the viewer's frames, beside a real-time run. Needs Xvfb."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager

import numpy as np
from sensor_msgs.msg import JointState, Joy

from benchmarks.commands import USV_SIM
from usv_sim.ros.messages import LATCHED
from usv_sim.ros.node import SimNode, ros_session
from usv_sim.ros.viewer import LiveView, ViewerNode
from usv_sim.viewer.window import Window


@contextmanager
def started(command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def screen():
    with started(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp"], stderr=subprocess.DEVNULL
    ) as server:
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        yield


@contextmanager
def tour(*arguments):
    with (
        tempfile.TemporaryDirectory() as folder,
        started([*USV_SIM, "run", *arguments], cwd=folder, stderr=subprocess.DEVNULL) as run,
    ):
        yield run


def joy_latency(spinner, assisted):
    """From publishing `joy` to hearing the order that it caused, in milliseconds: both crossings of DDS count."""
    node, orders, delays = spinner.add(SimNode(f"operator{int(assisted)}")), [], []
    publisher = node.create_publisher(Joy, "/joy", 10)
    node.listen(JointState, "/usv/joint_orders", lambda message: orders.append(message.velocity[0]), LATCHED)

    def send(forward, *pressed):
        publisher.publish(Joy(axes=[0.0, forward, 0.0, 0.0, 0.0, 0.0], buttons=[int(i in pressed) for i in range(21)]))

    spinner.spin(lambda: orders and publisher.get_subscription_count())
    send(0.0, *[3] * assisted)
    for i in range(420):
        time.sleep(0.013 + 0.001 * (i % 11))  # out of step with the simulator's tick
        way, began = (-1.0) ** i, time.monotonic()
        send(way, 9)
        spinner.spin(lambda way=way, began=began: orders[-1] * way > 0 or time.monotonic() > began + 0.3)
        delays.append(time.monotonic() - began)
    return f"median {np.median(delays[20:]) * 1e3:.1f} ms, 99% {np.percentile(delays[20:], 99) * 1e3:.1f} ms"


class UndrawnWindow(Window):
    """Leaves the cores to us, as a GPU would. Drawing in software also evicts our data from the processor's cache."""

    def show(self):
        return True


def frames(spinner, detail, size, seconds, kind=Window):
    """Frames a second, our milliseconds for each, and the simulation's pace."""
    node = spinner.add(ViewerNode({"detail": detail}))
    window = kind(*size, visible=True)
    view = LiveView(spinner, node, window)
    spinner.spin(lambda: node.feed.is_ready)
    for _ in range(10):
        view.frame()
    began, clock, work = time.monotonic(), node.feed.end, []
    while time.monotonic() < began + seconds:
        view.frame()
        work.append(view.viewer.work_time * 1e3)
    taken = time.monotonic() - began
    window.close()
    spinner.forget()
    spinner.nodes.pop().destroy_node()
    return (
        len(work) / taken,
        f"median {np.median(work):.1f} ms, 99% {np.percentile(work, 99):.1f} ms",
        (node.feed.end - clock) / taken,
    )


def measure():
    with screen(), ros_session([]) as spinner:
        with tour("--headless"):
            rate, work, pace = frames(spinner, "software", (960, 540), 20)
            yield "software viewer at 960x540", f"{rate:.1f} frames/s, simulation at {pace:.3f}", "15 frames/s"
            yield "our work per frame, software detail", work, "8 ms"
            yield "our work per frame, GPU detail, drawn in software", frames(spinner, "gpu", (1280, 720), 10)[1], ""
            yield (
                "our work per frame, GPU detail, not drawn",
                frames(spinner, "gpu", (1280, 720), 15, UndrawnWindow)[1],
                "8 ms",
            )
        with tour():
            time.sleep(10)  # for its viewer to be drawing
            yield "joy to actuator order, manual, viewer on", joy_latency(spinner, False), "20 ms at 99%"
            yield "joy to actuator order, assisted, viewer on", joy_latency(spinner, True), "20 ms at 99%"
