"""A user's Python controller, fresh for each run."""

import importlib
import inspect
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from usv_sim.errors import CommandError, ConfigError
from usv_sim.simulation import Simulation


class ControllerError(ConfigError):
    """No run could be sailed with it."""


class Controller:
    def __init__(self, folder: Path, module: str, function: str) -> None:
        self._folder, self._module, self._function = folder.resolve(), module, function
        self._before = set(sys.modules)
        sys.path.insert(0, str(self._folder))

    def _is_own(self, name: str) -> bool:
        top = name.split(".")[0]
        file = Path(getattr(sys.modules[name], "__file__", None) or "/")
        is_beside = file.is_relative_to(self._folder / top) or file == self._folder / f"{top}.py"
        return top == self._module.split(".")[0] or (is_beside and top != "usv_sim")

    def start(self, sim: Simulation) -> Callable[[], object]:
        """Returns what to call each period. Its modules are imported anew, so no run sees what another left."""
        for name in [name for name in sys.modules.keys() - self._before if self._is_own(name)]:
            del sys.modules[name]
        self._before = set(sys.modules)
        random.seed(sim.scenario.seed)
        np.random.seed(sim.scenario.seed % 2**32)
        try:
            steer = getattr(importlib.import_module(self._module), self._function, None)
        except (ImportError, SyntaxError) as error:
            raise ControllerError(f"The module {self._module} cannot be imported: {error}") from None
        if not callable(steer):
            raise ControllerError(f"The module {self._module} has no function '{self._function}'.")
        turns: Iterator[object] | None = None

        def turn() -> None:
            nonlocal turns
            step = sim.steps
            if turns is None and (inspect.isawaitable(result := steer(sim)) or inspect.isasyncgen(result)):
                raise ControllerError(f"'{self._function}' is async. A controller is a plain function or a generator.")
            if turns is None and inspect.isgenerator(result):
                turns = result
            if turns:
                next(turns, None)
            if sim.steps != step:
                raise CommandError("The controller moved the simulation's time. It should only command and read.")

        return turn
