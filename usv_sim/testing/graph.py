"""The simulator's ROS graph for one test, in a domain of its own on this machine."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from usv_sim.errors import SimulationError
from usv_sim.ros.client import Client
from usv_sim.ros.graph import plan_nodes
from usv_sim.testing.isolation import Family, free_domain, tail

_STARTING_PATIENCE = 300.0  # s; the first start compiles
G = TypeVar("G", bound="Graph")


class Graph(Client):
    def __init__(self, folder: Path, domain: int) -> None:
        super().__init__(domain)
        self.folder, self.domain = folder, domain
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._family = Family()

    @classmethod
    @contextmanager
    def open(cls: type[G], folder: Path) -> Iterator[G]:
        """The environment must already keep ROS on this machine."""
        with free_domain() as domain:
            graph = cls(folder, domain)
            try:
                yield graph
            finally:
                graph._family.end()
                graph.close()

    def spawn(
        self, name: str, command: Sequence[str] | str, cwd: Path | None = None, **env: str
    ) -> "subprocess.Popen[bytes]":
        """Start a process in this domain. It is ended with the test, and so is all that it starts."""
        env |= {"ROS_DOMAIN_ID": str(self.domain), "PYTHONUNBUFFERED": "1"}
        self.processes[name] = self._family.start(command, self.folder / f"{name}.log", env, cwd=cwd)
        return self.processes[name]

    def log(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def explain(self) -> str:
        return "\n".join(f"{name}: {tail(self.folder / f'{name}.log')}" for name in self.processes)

    def simulate(self, scenario: str, **options: Any) -> None:
        """Start every node, and wait until all are there."""
        plans = plan_nodes(scenario, **options)
        process = self.spawn("usv_sim", [sys.executable, "-m", "usv_sim.ros.runner", json.dumps(plans)])

        def is_ready() -> bool:
            if process.poll() is not None:
                raise SimulationError(f"The simulator did not start.\n{self.log('usv_sim')}")
            # Of each process, this is the last that is made.
            return bool(self.node.count_subscribers("/sim/shots")) and self.node.count_subscribers("/joy") > 0

        self.patience = _STARTING_PATIENCE
        self.until(is_ready)
        del self.patience
