"""In a judged run, seeing to it that the verdict is about whoever is meant to be steering."""

from rclpy.node import Node

from usv_sim.errors import SimulationError
from usv_sim.ros.lockstep import Handshake


class Umpire:
    def __init__(self, node: Node, handshake: Handshake | None, commands: dict[str, list[str]]) -> None:
        """With no handshake, it is the autopilot that is judged."""
        self._node, self._handshake = node, handshake
        # An open RViz is a publisher of goals.
        self._commands = [topic for topics in commands.values() for topic in topics if not topic.endswith("/goal")]

    def look(self) -> None:
        if self._handshake is None:
            for topic in filter(self._node.count_publishers, self._commands):
                raise SimulationError(f"A stack publishes {topic}. To judge it, set sync to paced or lockstep.")
        elif self._handshake.is_done and (missing := self._handshake.missing_publisher()):
            raise SimulationError(f"The stack has gone: there is no longer {missing}.")

    def close(self, was_left_alone: bool) -> None:
        if self._handshake and was_left_alone:
            raise SimulationError("The stack sent no command in the whole run.")
