"""A scenario's whole graph: the viewer and perception in processes of their own, and the other nodes in this one."""

import importlib
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import rclpy

from usv_sim.ros.graph import NodePlan
from usv_sim.ros.node import Spinner, input_is_closed, plain_errors, ros_session

if TYPE_CHECKING:
    from usv_sim.ros.dynamics import Dynamics

_GRACE = 3.0  # s for a node to end by itself


@dataclass
class Nodes:
    spinner: Spinner
    dynamics: "Dynamics"
    viewer: subprocess.Popen[bytes] | None
    perception: subprocess.Popen[bytes]

    @property
    def is_blind(self) -> bool:
        return self.perception.poll() is not None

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
        process.terminate()
        try:
            process.communicate(timeout=_GRACE)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextmanager
def start_nodes(plans: list[NodePlan]) -> Iterator[Nodes]:
    with ros_session([]) as spinner, ExitStack() as stack:
        # The first node starts discovery. Begun only after our heavy imports, that often took 3 s longer.
        stack.callback(rclpy.create_node("_usv_sim", start_parameter_services=False).destroy_node)
        apart = {
            plan.name: stack.enter_context(_own_process(plan))
            for plan in plans
            if plan.name in ("viewer", "perception")
        }
        for plan in plans:
            if plan.name not in apart:
                module = importlib.import_module(f"usv_sim.ros.{plan.name}")
                spinner.add(getattr(module, plan.name.title())(plan.parameters))
        yield Nodes(spinner, spinner.nodes[0], apart.get("viewer"), apart["perception"])


def main() -> None:
    """Run the plans that the argument lists, as JSON, until standard input closes."""
    with plain_errors(), start_nodes([NodePlan(*plan) for plan in json.loads(sys.argv[1])]) as graph:
        graph.spinner.spin(input_is_closed)


if __name__ == "__main__":
    main()
