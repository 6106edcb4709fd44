"""All that a worker needs for a sweep, by value, so that it needs no disk in common with us."""

import hashlib
import itertools
import pickle
import re
import shlex
import sys
import tempfile
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from usv_sim.config.keys import value_of
from usv_sim.config.scenario import Scenario, read_scenario
from usv_sim.errors import ConfigError
from usv_sim.recording.bundle import save_bundle
from usv_sim.testing.cases import Case, Cases

Files = dict[str, bytes]  # by relative path
MAX_CODE = 20_000_000  # bytes
MAX_BUNDLES = 200
# Keys whose value is, or may hold, the name of a file.
_NAMES_FILES = re.compile(
    r"world|preset|(tide|fields)(\.(table|current|wind))?|vessels(\.\w+(\.model(\.(base|hull(\.mesh.*)?))?)?)?", re.I
)


@dataclass(frozen=True)
class Pilot:
    """What steers. With neither a controller nor a stack, the autopilot sails the routes."""

    controller: str | None = None
    period: float | None = None
    stack: str | None = None
    sync: str = "auto"
    speed: str = "auto"

    def options(self) -> list[str]:
        given = {name: value for name, value in vars(self).items() if value not in (None, "auto")}
        return [part for name, value in given.items() for part in (f"--{name}", str(value))]


@dataclass(frozen=True)
class Job:
    sources: list[str]  # the scenarios, as they were typed
    file_keys: list[str]  # the varied keys that each bundle has a value of
    bundles: dict[tuple[Any, ...], Files]  # by the scenario's number and those values
    pilot: Pilot
    code: Files  # the controller's
    timeout: float

    def bundle_key(self, case: Case) -> tuple[Any, ...]:
        return case.scenario, *(case.values[key] for key in self.file_keys)

    def digest(self, *others: Any) -> str:
        """It changes with whatever we can see that a result depends on."""
        ours = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
        named = [Path(word) for word in shlex.split(self.pilot.stack or "") if len(word) < 256]
        stack = [(path.stat().st_mtime_ns, path.stat().st_size) for path in named if path.is_file()]
        return hashlib.sha256(
            pickle.dumps((self.bundles, repr((self.pilot, stack, others)), self.code, ours))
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
    """Its module or package, and the modules beside that. One that is installed must be so on every worker."""
    folder, module, _ = locate_controller(controller)
    top = module.split(".")[0]
    if not PathFinder.find_spec(top, [str(folder.resolve())]):
        if folder != Path() or not any(finder.find_spec(top, None) for finder in sys.meta_path):
            raise ConfigError(f"--controller: there is no module '{top}' in {folder.resolve()}, or installed.")
        return {}
    paths = [*folder.glob("*.py"), *(folder / top).rglob("*.py")]
    if sum(path.stat().st_size for path in paths) > MAX_CODE:
        raise ConfigError(f"The controller's code is over {MAX_CODE // 10**6} MB. Install it as a package.")
    return _files_in(folder, paths)


def _bundle(scenario: Scenario, pilot: Pilot) -> Files:
    scenario.put_on_trial(bool(pilot.controller or pilot.stack))
    with tempfile.TemporaryDirectory() as folder:
        save_bundle(scenario, Path(folder))
        return _files_in(Path(folder), list(Path(folder).rglob("*")))


def pack_job(sources: list[str], settings: dict[str, Any], cases: Cases, pilot: Pilot, timeout: float) -> Job:
    """Every value is tried on the file's model here, so that a slip is one error and not a thousand."""
    for source, values in itertools.product(sources, list(cases.samples())):
        read_scenario(source, **settings | {key: value_of(text) for key, text in values.items()})
    with_files = [variation for variation in cases.variations if _NAMES_FILES.fullmatch(variation.key)]
    keys = [variation.key for variation in with_files]
    choices = list(itertools.islice(itertools.product(*(v.values for v in with_files)), MAX_BUNDLES + 1))
    if len(choices) > MAX_BUNDLES:
        raise ConfigError(f"--vary may name up to {MAX_BUNDLES} combinations of files.")
    shared: dict[bytes, bytes] = {}  # so that a world that many bundles hold is sent once
    bundles = {}
    for (number, source), choice in itertools.product(enumerate(sources), choices):
        scenario = read_scenario(source, **settings | dict(zip(keys, map(value_of, choice), strict=True)))
        bundles[(number, *choice)] = {
            name: shared.setdefault(data, data) for name, data in _bundle(scenario, pilot).items()
        }
    return Job(sources, keys, bundles, pilot, _code_of(pilot.controller) if pilot.controller else {}, timeout)
