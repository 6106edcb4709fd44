"""In a judged run, seeing to it that the verdict is about whoever is meant to be steering."""

from rclpy.node import Node

from usv_sim.errors import SimulationError
from usv_sim.ros.lockstep import Handshake
from usv_sim.simulation import Simulation
from usv_sim.simulation.authority import Authority

_LONGEST_SILENCE = 10.0  # simulated s at a run's end, or half of a shorter run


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

    def close(self, sim: Simulation, authorities: dict[str, Authority]) -> None:
        if self._handshake:
            require_commands(sim, authorities)


def require_commands(sim: Simulation, authorities: dict[str, Authority]) -> None:
    """A boat that drifts breaks few rules, so where no goal shows that the stack worked, it must not fall silent."""
    heard = {name: its.last_commanded for name, its in authorities.items() if its.last_commanded is not None}
    if not heard:
        raise SimulationError("The stack sent no command in the whole run.")
    with_goals = {goal.vessel for goal in sim.judge.goals}
    for name, time in heard.items():
        is_silent = authorities[name].source != "stack" and sim.time - time > min(_LONGEST_SILENCE, sim.time / 2)
        if is_silent and name not in with_goals:
            raise SimulationError(
                f"The stack seems to have hung: its last command to {name} came at {time:.2f} s of {sim.time:g}. "
                "If it is meant to stop commanding, give that vessel a goal, such as 'reach'."
            )
