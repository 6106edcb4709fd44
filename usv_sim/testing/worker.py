"""A process that sails runs, and the crew that watches such processes, so that a crash or a hang costs only one run."""

import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

from usv_sim.testing.cases import Case
from usv_sim.testing.isolation import Family
from usv_sim.testing.job import Job
from usv_sim.testing.outcome import Outcome

_LOADING_PATIENCE = 1200.0  # s until a process's first run gets under way; it may have to compile, and solve a flow
_BEAT_PERIOD = 0.25  # s
_IDLE_LIMIT = 600.0  # s, after which one that a vanished client left on a cluster ends
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")


class Worker:
    def __init__(self, job: Job, is_at_home: bool) -> None:
        self._timeout, self._family = job.timeout, Family()
        self._scratch = tempfile.TemporaryDirectory(prefix="usv_sim_")
        self._line, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-m", __name__, str(theirs.fileno()), self._scratch.name]
            self.process = self._family.start(command, env=_ONE_THREAD, pass_fds=[theirs.fileno()])
        self._unsent: list[object] = [(job, is_at_home)]
        self._closing = threading.Lock()

    def sail(self, case: Case) -> Outcome:
        patience = _LOADING_PATIENCE
        try:
            for message in (*self._unsent, case):
                self._line.send(message)
            self._unsent.clear()
            while self._line.poll(patience):
                if (outcome := self._line.recv()) is not None:
                    return outcome
                patience = self._timeout
            problem = f"hung: it made no progress in {patience:g} s"
        except (EOFError, OSError):
            status = self.process.wait()
            how = f"on {signal.Signals(-status).name}" if status < 0 else f"with status {status}"
            problem = f"crashed: its process ended {how}"
        self.close()
        return Outcome(case.number, f"The run {problem}.")

    def close(self) -> None:
        with self._closing:
            self._family.end()
            self._scratch.cleanup()


class Crew:
    """Any number of threads may call `sail`. Each gets a process, which is kept for later calls."""

    def __init__(self, job: Job, is_at_home: bool) -> None:
        self._job, self._is_at_home = job, is_at_home
        self._idle: list[Worker] = []
        self._hired: set[Worker] = set()
        self._lock, self._is_closed = threading.Lock(), False

    def _hire(self) -> Worker:
        with self._lock:
            if self._is_closed:
                raise InterruptedError
            while self._idle:
                if (worker := self._idle.pop()).process.poll() is None:
                    return worker
                worker.close()
                self._hired.remove(worker)
            self._hired.add(worker := Worker(self._job, self._is_at_home))
            return worker

    def sail(self, cases: list[Case]) -> list[Outcome]:
        outcomes = []
        for case in cases:
            worker = self._hire()
            outcomes.append(worker.sail(case))
            self._idle.append(worker)
        return outcomes

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        closers = [threading.Thread(target=worker.close) for worker in self._hired]
        for closer in closers:
            closer.start()
        for closer in closers:
            closer.join()


def _end_with_parent() -> None:
    """However the parent ends, our standard input closes."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(15)  # for a stack to be ended
    os._exit(1)


def _serve(line: Connection, scratch: Path) -> None:
    from usv_sim.testing.runner import Runner

    last_beat = 0.0

    def beat() -> None:
        nonlocal last_beat
        if time.monotonic() - last_beat > _BEAT_PERIOD:
            last_beat = time.monotonic()
            line.send(None)

    job, is_at_home = line.recv()
    runner = Runner(job, scratch, is_at_home, beat)
    while line.poll(_IDLE_LIMIT):
        case, last_beat = line.recv(), 0.0
        line.send(runner.sail(case))


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job begins with it ignored
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        with suppress(KeyboardInterrupt, EOFError, OSError):
            _serve(Connection(int(sys.argv[1])), Path(sys.argv[2]))
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        shutil.rmtree(sys.argv[2], ignore_errors=True)


if __name__ == "__main__":
    main()
