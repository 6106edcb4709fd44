"""All that a worker needs for a sweep, by value, so that it needs no disk in common with us."""

import hashlib
import itertools
import pickle
import re
import sys
import tempfile
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from usv_sim.config.keys import NAMES_FILES, value_of
from usv_sim.config.scenario import Scenario, read_scenario
from usv_sim.config.vessel import read_vessel
from usv_sim.errors import ConfigError
from usv_sim.recording.bundle import save_bundle
from usv_sim.testing.cases import Case, Cases

Files = dict[str, bytes]  # by relative path
MAX_CODE = 20_000_000  # bytes
MAX_BUNDLES = 200
_IMPORTED = re.compile(rb"(?m)^\s*(?:from|import)\s+(\w+)")


@dataclass(frozen=True)
class Pilot:
    """What steers. With neither a controller nor a stack, the autopilot sails the routes."""

    controller: str | None = None
    period: float | None = None
    stack: str | None = None
    sync: str = "auto"
    speed: str = "auto"
    record: str | None = None  # a folder for the recordings of a stack's runs that do not pass

    def recording_of(self, number: int) -> Path | None:
        return Path(self.record, f"run_{number}") if self.record else None

    def options(self) -> list[str]:
        given = {name: value for name, value in vars(self).items() if value not in (None, "auto") and name != "record"}
        return [part for name, value in given.items() for part in (f"--{name}", str(value))]


@dataclass(frozen=True)
class Job:
    sources: list[str]  # the scenarios, as they were typed
    file_keys: list[str]  # the varied keys that each bundle has a value of
    bundles: dict[tuple[Any, ...], Files]  # by the scenario's number and those values
    settings: dict[str, Any]  # those within a varied key, which must be made again after it
    pilot: Pilot
    code: Files  # the controller's
    timeout: float

    def bundle_key(self, case: Case) -> tuple[Any, ...]:
        return case.scenario, *(case.values[key] for key in self.file_keys)

    def digest(self, *others: Any) -> str:
        """It changes with whatever we can see that a result depends on."""
        ours = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
        named = [Path(word) for word in re.findall(r"[^\s'\"]+", self.pilot.stack or "") if len(word) < 256]
        stack = [(path.stat().st_mtime_ns, path.stat().st_size) for path in named if path.is_file()]
        return hashlib.sha256(
            pickle.dumps((self.bundles, repr((self.settings, self.pilot, stack, others)), self.code, ours))
        ).hexdigest()[:32]


def _files_in(folder: Path, paths: list[Path]) -> Files:
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(paths) if path.is_file()}


def locate_controller(controller: str) -> tuple[Path, str, str]:
    """The folder to import from, the module and the function."""
    module, _, function = controller.rpartition(":")
    if not module or not function.isidentifier():
        raise ConfigError(f"--controller is '{controller}', but should be module:function or file.py:function.")
    path = Path(module)
    return (path.parent, path.stem, function) if path.suffix == ".py" else (Path(), module, function)


def _code_of(controller: str) -> Files:
    """The modules beside it, and the packages there that they import. What is installed must be so on every worker."""
    folder, module, _ = locate_controller(controller)
    top = module.split(".")[0]
    if not PathFinder.find_spec(top, [str(folder.resolve())]):
        if folder != Path() or not any(finder.find_spec(top, None) for finder in sys.meta_path):
            raise ConfigError(f"--controller: there is no module '{top}' in {folder.resolve()}, or installed.")
        return {}
    paths, packages = [*folder.glob("*.py"), *(folder / top).rglob("*.py")], {top, "usv_sim"}
    files: Files = {}
    size = 0
    for path in filter(Path.is_file, paths):  # which grows as packages are found
        if (size := size + path.stat().st_size) > MAX_CODE:
            raise ConfigError(f"The controller's code is over {MAX_CODE // 10**6} MB. Install it as a package.")
        files[str(path.relative_to(folder))] = code = path.read_bytes()
        for name in sorted({name.decode() for name in _IMPORTED.findall(code)} - packages):
            packages.add(name)
            paths += (folder / name).rglob("*.py")
    return dict(sorted(files.items()))


def _bundle(scenario: Scenario) -> Files:
    with tempfile.TemporaryDirectory() as folder:
        save_bundle(scenario, Path(folder))
        return _files_in(Path(folder), list(Path(folder).rglob("*")))


def pack_job(sources: list[str], settings: dict[str, Any], cases: Cases, pilot: Pilot, timeout: float) -> Job:
    """Every value is tried on the file's model here, so that a slip is one error and not a thousand."""
    for source, values in itertools.product(sources, list(cases.samples())):
        scenario = read_scenario(source, **settings | {key: value_of(text) for key, text in values.items()})
        scenario.put_on_trial(has_pilot=False)
        if any(".model" in key.lower() for key in values):
            for entry in scenario.vessels.values():
                read_vessel(entry.model, scenario.folder)
    with_files = [
        variation
        for variation in cases.variations
        if variation.values and (NAMES_FILES.fullmatch(variation.key) or variation.key == "preset")
    ]
    keys = [variation.key for variation in with_files]
    choices = list(itertools.islice(itertools.product(*(v.values for v in with_files)), MAX_BUNDLES + 1))
    if len(choices) > MAX_BUNDLES:
        raise ConfigError(f"--vary may name up to {MAX_BUNDLES} combinations of files.")
    shared: dict[bytes, bytes] = {}  # so that a world that many bundles hold is sent once
    bundles = {}
    for (number, source), choice in itertools.product(enumerate(sources), choices):
        scenario = read_scenario(source, **settings | dict(zip(keys, map(value_of, choice), strict=True)))
        bundles[(number, *choice)] = {name: shared.setdefault(data, data) for name, data in _bundle(scenario).items()}
    wholes = tuple(f"{variation.key.lower()}." for variation in cases.variations if variation.key not in keys)
    parts = {key: value for key, value in settings.items() if key.lower().startswith(wholes)}
    return Job(sources, keys, bundles, parts, pilot, _code_of(pilot.controller) if pilot.controller else {}, timeout)
