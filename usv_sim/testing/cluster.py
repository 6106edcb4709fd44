"""What runs on a dask worker."""

import asyncio
from typing import Any

from distributed import WorkerPlugin, get_worker

from usv_sim.testing.cases import Case
from usv_sim.testing.job import Job
from usv_sim.testing.outcome import Outcome
from usv_sim.testing.worker import Crew


class CrewPlugin(WorkerPlugin):
    def __init__(self, job: Job) -> None:
        self._job = job

    def setup(self, worker: Any) -> None:
        self.crew = Crew(self._job, is_at_home=False)

    async def teardown(self, worker: Any) -> None:
        await asyncio.to_thread(self.crew.close)


def sail_on_worker(plugin: str, cases: list[Case]) -> list[Outcome]:
    crew: Crew = get_worker().plugins[plugin].crew  # type: ignore[attr-defined]
    return crew.sail(cases)
