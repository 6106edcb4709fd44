"""A sweep: its cases, the pool that sails them, and the journal that they end in."""

import itertools
import math
import shlex
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from typing import Any

from usv_sim.config.keys import settings_of
from usv_sim.config.scenario import Scenario, read_scenario
from usv_sim.errors import ConfigError, SimulationError
from usv_sim.testing.cases import Case, Cases, Variation
from usv_sim.testing.job import Pilot, pack_job
from usv_sim.testing.journal import Journal
from usv_sim.testing.outcome import Outcome
from usv_sim.testing.pools import Pool


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% confidence interval of a rate, which also holds at 0 and at 100%."""
    z = 1.959964
    middle = (successes + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return max(middle - half, 0.0), min(middle + half, 1.0)


class Sweep:
    def __init__(
        self,
        sources: list[str],
        settings: list[str],
        seed: int | None,
        seeds: int,
        varied: list[str],
        pilot: Pilot,
        timeout: float,
    ) -> None:
        self.sources, self._settings, self.pilot = sources, settings, pilot
        self.changes = settings_of(settings)
        self.scenarios: list[Scenario] = [read_scenario(source, **self.changes) for source in sources]
        first_seeds = [scenario.seed if seed is None else seed for scenario in self.scenarios]
        self.cases = Cases(first_seeds, seeds, [Variation.parse(text) for text in varied])
        self.job = pack_job(sources, self.changes, self.cases, pilot, timeout)
        self.digest = self.job.digest(first_seeds, seeds, varied)

    def replay_command(self, case: Case) -> str:
        if (recording := self.pilot.recording_of(case.number)) and recording.is_dir():
            return shlex.join(["usv-sim", "replay", str(recording)])
        settings = [*self._settings, *(f"{key}={text}" for key, text in case.values.items())]
        words = ["usv-sim", "check", self.sources[case.scenario], "--seed", str(case.seed)]
        return shlex.join(
            [*words, *(part for text in settings for part in ("--set", text)), *self.pilot.options(), "--watch"]
        )

    @property
    def repeats(self) -> bool:
        syncs = (scenario.sync_for(self.pilot.sync, otherwise="paced") for scenario in self.scenarios)
        return not self.pilot.stack or "paced" not in syncs

    def can_resume(self, journal: Journal, pool: Pool) -> bool:
        """The user's code may have changed out of our sight, so a saved run is sailed again, and must be the same."""
        saved = journal.last()
        if saved is None or not self.repeats:
            return saved is not None
        again = pool.submit([self.cases[saved.number]]).result()[0]
        return (again.state_hash, again.results, again.machine) == (saved.state_hash, saved.results, saved.machine)

    def sail(self, journal: Journal, pool: Pool, on_outcome: Callable[[Outcome], Any]) -> None:
        """Only a few runs are out at a time, so memory does not grow with their number."""
        saved = journal.last()
        machine = saved.machine if saved else ""
        waiting: Iterator[Case] = (
            self.cases[number] for number in range(len(self.cases)) if not (saved and number in journal)
        )
        size = min(pool.most_at_once, 1 if self.pilot.stack else len(self.cases) // (8 * pool.size) + 1)
        out: dict[Future[list[Outcome]], list[Case]] = {}
        while True:
            while len(out) < 2 * pool.size + 2 and (cases := list(itertools.islice(waiting, size))):
                out[pool.submit(cases)] = cases
            if not out:
                return
            for future in wait(out, return_when=FIRST_COMPLETED).done:
                for outcome in _outcomes(future, out.pop(future)):
                    if outcome.ends_sweep:
                        raise ConfigError(outcome.error)
                    machine = machine or outcome.machine
                    if outcome.machine not in ("", machine):
                        raise SimulationError(
                            "The workers do not compute alike, so results would depend on who ran what. Give them all "
                            "the same kind of CPU, and the same versions of usv_sim, numba and NumPy."
                        )
                    journal.add(outcome)
                    on_outcome(outcome)


def _outcomes(future: "Future[list[Outcome]]", cases: list[Case]) -> list[Outcome]:
    try:
        return future.result()
    except CancelledError:
        raise SimulationError("The cluster dropped the sweep. Run the same command again to resume it.") from None
    except Exception as error:  # a cluster's, as when every worker that tried these has died
        return [Outcome(case.number, f"The run was lost: {error}") for case in cases]
