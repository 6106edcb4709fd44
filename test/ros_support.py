"""A real ROS 2 graph for a test: nodes in their own processes, and a client, in a domain of their own."""

import sys

import yaml
from sensor_msgs.msg import Joy

from usv_sim.ros.graph import NodePlan
from usv_sim.ros.runner import node_command
from usv_sim.testing.graph import Graph

DEADMAN, HOLD, STOP, MODE, CLEAR = 9, 0, 1, 3, 6


def joy(*pressed, forward=0.0, left=0.0, port=0.0):
    return Joy(axes=[port, forward, left, 0.0, 0.0, 0.0], buttons=[int(i in pressed) for i in range(21)])


class NodeGraph(Graph):
    """Starts nodes one by one, each in its own process, in the test's folder."""

    def scenario(self, model="patrol", start=None, **keys):
        path = self.folder / "a scenario.yaml"
        path.write_text(yaml.safe_dump({"vessels": {"usv": {"model": model, "start": start}}, **keys}, sort_keys=False))
        return str(path)

    def spawn(self, name, command, **env):
        return super().spawn(name, command, self.folder, **env)

    def start(self, name, scenario, **parameters):
        return self.spawn(name, node_command(NodePlan(name, {"scenario": scenario, **parameters})))

    def run(self, *arguments, **env):
        return self.spawn("run", [sys.executable, "-m", "usv_sim", "run", *map(str, arguments)], **env)
