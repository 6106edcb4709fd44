"""A scenario's whole graph, for `usv-sim run`: the viewer in a process of its own, and the other nodes in this one."""

import importlib
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from usv_sim.ros.dynamics import Dynamics
from usv_sim.ros.graph import NodePlan
from usv_sim.ros.node import Spinner, ros_session

_VIEWER_GRACE = 0.7  # s to close its window


@dataclass
class Graph:
    spinner: Spinner
    dynamics: Dynamics
    viewer: subprocess.Popen[bytes] | None

    @property
    def is_watched(self) -> bool:
        return self.viewer is not None and self.viewer.poll() is None


def node_command(plan: NodePlan) -> list[str]:
    """The command that runs one node alone."""
    values = (f"{name}:={json.dumps(value, ensure_ascii=False)}" for name, value in plan.parameters.items())
    return [
        sys.executable,
        "-m",
        f"usv_sim.ros.{plan.name}",
        "--ros-args",
        *(part for value in values for part in ("-p", value)),
    ]


@contextmanager
def _own_process(plan: NodePlan) -> Iterator[subprocess.Popen[bytes]]:
    # It watches this pipe, so it ends with us even if we are killed.
    process = subprocess.Popen(
        node_command(plan._replace(parameters=plan.parameters | {"attached": True})), stdin=subprocess.PIPE
    )
    try:
        yield process
    finally:
        try:
            process.communicate(timeout=_VIEWER_GRACE)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextmanager
def start_graph(plans: list[NodePlan]) -> Iterator[Graph]:
    with ros_session([]) as spinner, ExitStack() as stack:
        viewer = None
        for plan in plans:
            if plan.name == "viewer":
                viewer = stack.enter_context(_own_process(plan))
            else:
                module = importlib.import_module(f"usv_sim.ros.{plan.name}")
                spinner.add(getattr(module, plan.name.title())(plan.parameters))
        yield Graph(spinner, next(node for node in spinner.nodes if isinstance(node, Dynamics)), viewer)
