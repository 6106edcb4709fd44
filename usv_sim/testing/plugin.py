"""The pytest fixtures. Every test run on the machine imports this, so it imports nothing of ours until it is used."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from usv_sim.config.scenario import Scenario
    from usv_sim.simulation import Simulation
    from usv_sim.testing.graph import Graph


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "usv_sim(scenario, **keys): what usv_simulation and usv_graph load")


def _marked(request: pytest.FixtureRequest, *options: str) -> "tuple[Scenario, dict[str, Any]]":
    """The scenario, whose paths are relative to the test's file, and the marker's keywords that are options."""
    from usv_sim.config.files import locate
    from usv_sim.config.scenario import read_scenario, scenario_from

    marker = request.node.get_closest_marker("usv_sim")
    keys = dict(marker.kwargs) if marker else {}
    source = marker.args[0] if marker and marker.args else keys.pop("scenario", "open_water")
    chosen = {name: str(keys.pop(name)) for name in options if name in keys}
    if isinstance(source, dict):
        return scenario_from(source, request.path, keys), chosen
    return read_scenario(locate("scenario", source, request.path.parent), **keys), chosen


@pytest.fixture
def usv_simulation(request: pytest.FixtureRequest) -> "Simulation":
    """A Simulation of the test's `usv_sim` marker."""
    from usv_sim.simulation import Simulation

    return Simulation(_marked(request)[0])


@pytest.fixture
def usv_graph(request: pytest.FixtureRequest, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> "Iterator[Graph]":
    """The simulator's nodes, running in a ROS domain that the test has to itself."""
    from usv_sim.recording.bundle import SCENARIO_FILE, save_bundle
    from usv_sim.ros.loopback import on_this_machine
    from usv_sim.testing.graph import Graph

    scenario, options = _marked(request, "speed", "sync")
    save_bundle(scenario, tmp_path)
    for name, value in on_this_machine().items():
        monkeypatch.delenv(name) if value is None else monkeypatch.setenv(name, value)
    with Graph.open(tmp_path) as graph:
        monkeypatch.setenv("ROS_DOMAIN_ID", str(graph.domain))  # for the test's own nodes
        graph.simulate(str(tmp_path / SCENARIO_FILE), **options)
        yield graph
