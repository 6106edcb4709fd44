"""A real ROS 2 graph for a test: nodes in their own processes, and a client, in a domain of their own."""

import fcntl
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import rclpy
import yaml
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from sensor_msgs.msg import Joy
from std_srvs.srv import Trigger

from usv_sim.ros.graph import NodePlan
from usv_sim.ros.messages import STREAM
from usv_sim.ros.runner import node_command

PATIENCE = 60.0  # s; only a failing test waits this long
DEADMAN, HOLD, STOP, MODE, CLEAR = 9, 0, 1, 3, 6


@contextmanager
def free_domain():
    """One that no other test on this machine holds."""
    for domain in range(40, 100):
        with Path(tempfile.gettempdir(), f"usv_sim_domain_{os.getuid()}_{domain}").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            yield domain
            return
    raise RuntimeError("no free ROS domain")


def joy(*pressed, forward=0.0, left=0.0, port=0.0):
    return Joy(axes=[port, forward, left, 0.0, 0.0, 0.0], buttons=[int(i in pressed) for i in range(21)])


class Graph:
    def __init__(self, folder, domain):
        self.folder, self.env = folder, os.environ | {"ROS_DOMAIN_ID": str(domain), "PYTHONUNBUFFERED": "1"}
        self.context = rclpy.Context()
        rclpy.init(context=self.context, domain_id=domain)
        self.node = rclpy.create_node("test_client", context=self.context)
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        self.processes, self.heard, self.repeated, self._publishers = {}, defaultdict(list), {}, {}
        self.node.create_timer(0.02, lambda: [self.send(*item) for item in self.repeated.items()])

    def scenario(self, model="patrol", start=None, **keys):
        path = self.folder / "a scenario.yaml"
        path.write_text(yaml.safe_dump({"vessels": {"usv": {"model": model, "start": start}}, **keys}))
        return str(path)

    def spawn(self, name, command, **env):
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.env | env,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self.processes[name]

    def start(self, name, scenario, **parameters):
        return self.spawn(name, node_command(NodePlan(name, {"scenario": scenario, **parameters})))

    def run(self, *arguments, **env):
        return self.spawn("run", [sys.executable, "-m", "usv_sim", "run", *map(str, arguments)], **env)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def watch(self, kind, topic, qos=STREAM):
        self.node.create_subscription(kind, topic, self.heard[topic].append, qos)
        return self.heard[topic]

    def publisher(self, kind, topic):
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(kind, topic, 10)
        return self._publishers[topic]

    def send(self, topic, message):
        self.publisher(type(message), topic).publish(message)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, "\n".join(f"{name}: {self.log(name)}" for name in self.processes)
            self.executor.spin_once(timeout_sec=0.01)
        return result

    def until_latest(self, topic, condition=lambda _: True):
        self.until(lambda: self.heard[topic] and condition(self.heard[topic][-1]))
        return self.heard[topic][-1]

    def _call(self, kind, name, request):
        client = self.node.create_client(kind, name)
        self.until(client.service_is_ready)
        future = client.call_async(request)
        self.until(future.done)
        return future.result()

    def trigger(self, name):
        return self._call(Trigger, f"/sim/{name}", Trigger.Request())

    def set_parameter(self, node, name, value):
        request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        return self._call(SetParameters, f"/{node}/set_parameters", request).results[0]

    def close(self):
        for process in self.processes.values():
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGINT)
        for process in self.processes.values():
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        self.executor.shutdown()
        self.node.destroy_node()
        self.context.shutdown()


@contextmanager
def open_graph(folder):
    with free_domain() as domain:
        graph = Graph(folder, domain)
        try:
            yield graph
        finally:
            graph.close()
