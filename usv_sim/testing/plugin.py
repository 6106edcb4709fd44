"""The pytest fixtures. Every test run on the machine imports this, so it imports nothing of ours until it is used."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from usv_sim.simulation import Simulation
    from usv_sim.testing.graph import Graph


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "usv_sim(scenario, **keys): what usv_simulation and usv_graph load")


def _marked(request: pytest.FixtureRequest) -> tuple[Any, dict[str, Any]]:
    """The scenario, whose path is relative to the test's file, and the marker's other keywords."""
    from usv_sim.config.files import locate

    marker = request.node.get_closest_marker("usv_sim")
    keys = dict(marker.kwargs) if marker else {}
    scenario = marker.args[0] if marker and marker.args else keys.pop("scenario", "open_water")
    return scenario if isinstance(scenario, dict) else locate("scenario", scenario, request.path.parent), keys


@pytest.fixture
def usv_simulation(request: pytest.FixtureRequest) -> "Simulation":
    """A Simulation of the test's `usv_sim` marker."""
    from usv_sim.simulation import Simulation

    scenario, changes = _marked(request)
    return Simulation.load(scenario, **changes)


@pytest.fixture
def usv_graph(request: pytest.FixtureRequest, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> "Iterator[Graph]":
    """The simulator's nodes, running in a ROS domain that the test has to itself."""
    from usv_sim.ros.graph import on_this_machine
    from usv_sim.testing.graph import Graph

    scenario, changes = _marked(request)
    if isinstance(scenario, dict):
        (path := tmp_path / "scenario.yaml").write_text(json.dumps(scenario, default=os.fspath))
        scenario = path
    options = {name: str(changes.pop(name)) for name in ("speed", "sync") if name in changes}
    for name, value in on_this_machine().items():
        monkeypatch.delenv(name) if value is None else monkeypatch.setenv(name, value)
    with Graph.open(tmp_path) as graph:
        monkeypatch.setenv("ROS_DOMAIN_ID", str(graph.domain))  # for the test's own nodes
        graph.simulate(str(scenario), changes=changes, **options)
        yield graph
