"""The manual's examples run."""

import re

import pytest
import yaml

from support import ROOT
from usv_sim import Simulation


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def test_the_python_examples_run(capsys):
    names = {}
    exec(blocks("python.md", "python")[0] + blocks("obstacles.md", "python")[0], names)
    assert (names["north"], names["east"]) == pytest.approx((-160, 5))
    assert capsys.readouterr().out


def test_the_scenario_examples_load_together_and_sail():
    parts = [*blocks("scenarios.md", "yaml"), *blocks("obstacles.md", "yaml"), *blocks("water.md", "yaml")[:2]]
    sim = Simulation.load(yaml.safe_load("".join(parts)) | {"flow": False})
    sim.obstacles.edit(yaml.safe_load(blocks("obstacles.md", "json")[0]))
    sim.run()
    assert [event.kind for event in sim.events] == ["overlap_begin", "overlap_end", "route_finished"]


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
