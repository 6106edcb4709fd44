"""A scenario copied into one folder with all that it refers to, so that a recording opens anywhere, at any time."""

import shutil
from pathlib import Path
from typing import Any

import yaml

from usv_sim.config.scenario import Scenario
from usv_sim.config.vessel import read_vessel
from usv_sim.vessel.mesh_file import copy_mesh
from usv_sim.world.store import save_world
from usv_sim.world.world import World

SCENARIO_FILE = Path("scenario", "scenario.yaml")


def _dump(data: dict[str, Any], path: Path) -> None:
    path.write_text(yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None), "utf-8")


def save_bundle(scenario: Scenario, recording: Path) -> None:
    folder = (recording / SCENARIO_FILE).parent
    world = World.load(scenario.world, scenario.folder)
    save_world(world, folder / "worlds" / world.name, chart=False)
    data: dict[str, Any] = scenario.model_dump(mode="json", exclude_unset=True) | {"world": f"worlds/{world.name}"}
    for section, key in (("tide", "table"), ("fields", "current"), ("fields", "wind")):
        if isinstance(path := getattr(getattr(scenario, section), key), Path):
            data[section][key] = Path(
                shutil.copyfile(scenario.folder / path, folder / f"{section}.{key}{path.suffix}")
            ).name
    files: dict[str, str] = {}
    for name, entry in scenario.vessels.items():
        if (key := repr(entry.model)) not in files:
            files[key] = f"{name}.vessel.yaml"
            spec = read_vessel(entry.model, scenario.folder)[0]
            vessel: dict[str, Any] = spec.model_dump(mode="json", exclude_unset=True) | {"propulsion": spec.propulsion}
            if mesh := spec.hull.mesh:
                vessel["hull"]["mesh"]["file"] = copy_mesh(mesh.file, folder / name).name
            _dump(vessel, folder / files[key])
        data["vessels"][name] = {**(data["vessels"][name] or {}), "model": files[key]}
    _dump(data, recording / SCENARIO_FILE)
