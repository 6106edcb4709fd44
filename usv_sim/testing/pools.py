"""Where a sweep's runs go: this machine's cores, or a dask cluster's. On both, a Crew sails them."""

import asyncio
import sys
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from usv_sim.errors import ConfigError
from usv_sim.testing.cases import Case
from usv_sim.testing.job import Job
from usv_sim.testing.outcome import Outcome
from usv_sim.testing.worker import Crew


class Pool(NamedTuple):
    submit: Callable[[list[Case]], "Future[list[Outcome]]"]
    size: int  # how many can sail at once
    most_at_once: int  # cases in one submission


@contextmanager
def local_pool(job: Job, size: int) -> Iterator[Pool]:
    with ThreadPoolExecutor(size) as threads, closing(Crew(job, is_at_home=True)) as crew:
        yield Pool(lambda cases: threads.submit(crew.sail, cases), size, 1)


@contextmanager
def cluster_pool(job: Job, address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError:
        raise ConfigError("--scheduler needs dask: pip install distributed, here and on the cluster.") from None
    from usv_sim.testing.cluster import CrewPlugin, sail_on_worker

    try:
        client: Any = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConfigError(f"No dask scheduler answers at {address}: {error}") from None
    name = f"usv_sim-{uuid.uuid4().hex}"
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker to join {address}.", file=sys.stderr)
            try:
                client.wait_for_workers(1, timeout=job.timeout)
            except (TimeoutError, asyncio.TimeoutError):
                raise ConfigError(f"No worker joined {address} in {job.timeout:g} s, which is --timeout.") from None
        try:
            client.register_plugin(CrewPlugin(job), name=name)  # which also reaches the workers that join later
        except Exception as error:  # whatever a worker raised
            raise ConfigError(
                f"The cluster cannot take the job. Is usv_sim installed on all of it? {error!r}"
            ) from None
        executor = client.get_executor(pure=False)
        try:
            size = max(sum(client.nthreads().values()), 1)
            yield Pool(lambda cases: executor.submit(sail_on_worker, name, cases), size, 8)
        finally:
            executor.shutdown(wait=False)
            if client.status == "running":
                client.unregister_worker_plugin(name)
