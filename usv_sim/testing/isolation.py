"""A ROS domain that nothing else is in, and processes that are sure to end."""

import os
import signal
import socket
import subprocess
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import psutil

from usv_sim.errors import SimulationError

_DOMAINS = range(40, 102)  # higher ones have their ports among those that Linux hands out
_MARK = "USV_SIM_FAMILY_"
_GRACE = 5.0  # s between asking a process to end and killing it


@contextmanager
def free_domain() -> Iterator[int]:
    for domain in _DOMAINS:
        with socket.socket(socket.AF_UNIX) as lock:
            try:
                lock.bind(f"\0usv_sim_domain_{domain}")  # it has no file, and goes with the process
                with socket.socket(type=socket.SOCK_DGRAM) as probe:
                    probe.bind(("127.0.0.1", 7410 + 250 * domain))  # the port of a domain's first participant
            except OSError:
                continue
            yield domain
            return
    raise SimulationError(f"ROS domains {_DOMAINS[0]} to {_DOMAINS[-1]} are all in use. Run fewer at once.")


class Family:
    """Processes that we start, and all that they start. Each inherits a mark, so not even a daemon gets away."""

    def __init__(self) -> None:
        self._mark = _MARK + uuid.uuid4().hex
        self._children: list[subprocess.Popen[bytes]] = []

    def start(
        self,
        command: Sequence[str] | str,
        log: Path | None = None,
        env: dict[str, str] | None = None,
        **options: object,
    ) -> "subprocess.Popen[bytes]":
        """A string is run by the shell. It is in a session of its own, so Ctrl-C reaches only us."""
        with log.open("wb") if log else nullcontext() as output:
            process = subprocess.Popen(  # type: ignore[call-overload]
                command,
                shell=isinstance(command, str),
                env=os.environ | (env or {}) | {self._mark: "1"},
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **options,
            )
        self._children.append(process)
        return process

    def _members(self) -> list[psutil.Process]:
        sessions, members = {child.pid for child in self._children if child.poll() is None}, []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.status() != psutil.STATUS_ZOMBIE and (
                    os.getsid(process.pid) in sessions or self._mark in process.environ()
                ):
                    members.append(process)
        return members

    def end(self) -> None:
        """By SIGINT, as Ctrl-C would, and then by force."""
        for number, patience in ((signal.SIGINT, _GRACE), (signal.SIGKILL, 1.0), (signal.SIGKILL, 1.0)):
            members = self._members()
            for process in members:
                with suppress(psutil.Error):
                    process.send_signal(number)
            deadline = time.monotonic() + patience
            while members and time.monotonic() < deadline:
                time.sleep(0.02)
                members = self._members()
        for child in self._children:
            child.wait()
            if child.stdin:
                child.stdin.close()
        self._children.clear()

    def __enter__(self) -> "Family":
        return self

    def __exit__(self, *_: object) -> None:
        self.end()


def tail(log: Path, lines: int = 15) -> str:
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - 4000, 0))
        return "\n".join(file.read().decode(errors="replace").splitlines()[-lines:])
