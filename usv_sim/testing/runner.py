"""Sailing the cases of a job, in this process."""

import math
import traceback
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from usv_sim.config.files import read_yaml
from usv_sim.config.scenario import Lockstep, scenario_from
from usv_sim.errors import UsvSimError
from usv_sim.recording.bundle import SCENARIO_FILE
from usv_sim.simulation import Simulation
from usv_sim.testing.cases import Case
from usv_sim.testing.controller import Controller, ControllerError
from usv_sim.testing.job import Files, Job, locate_controller
from usv_sim.testing.outcome import Outcome
from usv_sim.testing.plotter import Plotter
from usv_sim.testing.stack import sail_with_stack

Watcher = Callable[[Simulation], Callable[[], None]]  # is given the simulation, and gives what to call as it goes
_BETWEEN_BEATS = 20_000  # steps of one vessel
_WATCHED_PERIOD = 0.05  # s
_PROBE = {
    "weather": {"wind": {"speed": 12, "gusts": True}, "waves": {"height": 1}, "current": {"speed": 1}},
    "vessels": {"usv": {"route": {"points": [{"east": 100}]}}},
}


def _unpack(files: Files, folder: Path) -> Path:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


class Runner:
    def __init__(self, job: Job, scratch: Path, is_at_home: bool, beat: Callable[[], None] = lambda: None) -> None:
        """At home, the controller is imported from where the user has it. `beat` is called while a run gets on."""
        self._job, self._scratch, self._beat = job, scratch, beat
        self._unpacked: dict[tuple[Any, ...], tuple[Path, dict[str, Any]]] = {}
        self._last: Simulation | None = None
        self._controller = None
        if job.pilot.controller:
            folder, *names = locate_controller(job.pilot.controller)
            self._controller = Controller(folder if is_at_home else _unpack(job.code, scratch / "code"), *names)

    @cached_property
    def _machine(self) -> str:
        sim = Simulation.load(_PROBE)
        sim.run(20)
        return sim.state_hash()[:12]

    def sail(self, case: Case, watcher: Watcher | None = None) -> Outcome:
        """Whatever goes wrong is that run's error."""
        if (key := self._job.bundle_key(case)) not in self._unpacked:
            path = _unpack(self._job.bundles[key], self._scratch / str(len(self._unpacked))) / SCENARIO_FILE
            data = read_yaml(path)
            # What no case changes is validated once, unless a controller might alter it.
            scenario, varied = scenario_from(data, path, {}), {name.split(".")[0].lower() for name in case.values}
            kept = {name: getattr(scenario, name) for name in ("vessels", "obstacles", "checks") if name not in varied}
            self._unpacked[key] = path, data if self._controller else data | kept
        path, data = self._unpacked[key]
        machine = self._machine
        try:
            changes = {name: value for name, value in case.changes.items() if name not in self._job.file_keys}
            sim, plotter = self._sail(path, data, self._job.settings | changes, watcher, case.number)
        except ControllerError as error:
            return Outcome(case.number, str(error), ends_sweep=True)
        except UsvSimError as error:
            return Outcome(case.number, str(error).replace(str(path), self._job.sources[case.scenario]))
        except (Exception, SystemExit):  # the controller's
            return Outcome(case.number, traceback.format_exc(-5).strip()[-4000:])
        verdict = sim.verdict()
        return Outcome(case.number, "", verdict.results, verdict.time, sim.state_hash(), machine, plotter.plots())

    def _sail(
        self, path: Path, data: dict[str, Any], changes: dict[str, Any], watcher: Watcher | None, number: int
    ) -> tuple[Simulation, Plotter]:
        scenario, pilot, plotters = scenario_from(data, path, changes), self._job.pilot, []

        def observe(sim: Simulation) -> Callable[[], None]:
            sim.require_an_end()
            plotters.append(Plotter(sim))
            return watcher(sim) if watcher else lambda: None

        if pilot.stack:
            return sail_with_stack(path, changes, scenario, pilot, number, observe, self._beat), plotters[0]
        scenario.put_on_trial(has_pilot=bool(self._controller))
        self._last = sim = Simulation(scenario, like=self._last)
        sim.threads = 1  # the other cores have runs of their own
        self._beat()
        sample, steer = observe(sim), self._controller and self._controller.start(sim)
        turn = max(1, round((pilot.period or (scenario.lockstep or Lockstep()).period) / sim.time_step))
        periods = [max(1, _BETWEEN_BEATS // len(sim.vessels))]
        if watcher:
            periods.append(math.ceil(_WATCHED_PERIOD / scenario.step))
        if steer:
            periods.append(turn)
            steer()
        for step in sim.strides(*periods):
            sample()
            self._beat()
            if steer and step % turn == 0 and step < sim.end_step:
                steer()
        return sim, plotters[0]
