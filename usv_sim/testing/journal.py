"""A sweep's outcomes, on disk as they arrive. It is removed once they have been reported."""

import pickle
import sqlite3
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from usv_sim.testing.outcome import Outcome

KEPT_PLOTS = 60  # of each scenario's first runs, and as many of its worst
_KEPT_FOR = 30 * 86_400  # s, after which an interrupted sweep is taken to be abandoned
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS runs (number INTEGER PRIMARY KEY, scenario, status, badness, outcome);
CREATE TABLE IF NOT EXISTS plots (number INTEGER PRIMARY KEY, scenario, badness, plots);
DELETE FROM runs WHERE status = 'error';
"""
_PRUNE = """DELETE FROM plots WHERE number IN (SELECT number FROM (SELECT number,
    row_number() OVER (PARTITION BY scenario ORDER BY number) AS early,
    row_number() OVER (PARTITION BY scenario ORDER BY badness DESC, number) AS bad
    FROM plots) WHERE min(early, bad) > ?)"""


class Journal:
    def __init__(self, path: Path, each: int) -> None:
        """`each` is the number of runs of a scenario. Errors are not resumed from: they are tried again."""
        self._each, self._added = each, 0
        self._path: Path | None = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            for old in path.parent.iterdir():
                if time.time() - old.stat().st_mtime > _KEPT_FOR:
                    old.unlink()
            self._db = sqlite3.connect(path, timeout=0, isolation_level=None)
            self._db.executescript(_SCHEMA)
        except (OSError, sqlite3.DatabaseError):  # the same sweep is running elsewhere, or the cache is of no use
            self._path, self._db = None, sqlite3.connect("", isolation_level=None)
            self._db.executescript(_SCHEMA)

    def __len__(self) -> int:
        return self._db.execute("SELECT count(*) FROM runs").fetchone()[0]

    def __contains__(self, number: int) -> bool:
        return bool(self._db.execute("SELECT 1 FROM runs WHERE number = ?", (number,)).fetchone())

    def add(self, outcome: Outcome) -> None:
        key, badness = (outcome.number, outcome.number // self._each), outcome.badness
        if outcome.plots:
            self._db.execute("REPLACE INTO plots VALUES (?, ?, ?, ?)", (*key, badness, pickle.dumps(outcome.plots)))
        row = *key, outcome.status, badness, pickle.dumps(replace(outcome, plots={}))
        self._db.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", row)
        self._added += 1
        if self._added % 1000 == 0:
            self._db.execute(_PRUNE, (KEPT_PLOTS,))

    def clear(self) -> None:
        self._db.executescript("DELETE FROM runs; DELETE FROM plots")

    def _select(self, rest: str, *values: Any) -> Iterator[Outcome]:
        return (pickle.loads(row[0]) for row in self._db.execute(f"SELECT outcome FROM runs {rest}", values))

    def _span(self, scenario: int) -> tuple[int, int]:
        return scenario * self._each, (scenario + 1) * self._each - 1

    def last(self) -> Outcome | None:
        return next(self._select("ORDER BY number DESC LIMIT 1"), None)

    def outcomes(self, scenario: int) -> Iterator[Outcome]:
        return self._select("WHERE number BETWEEN ? AND ? ORDER BY number", *self._span(scenario))

    def worst(self, scenario: int, count: int) -> list[Outcome]:
        rest = "WHERE number BETWEEN ? AND ? AND status != 'error' ORDER BY badness DESC, number LIMIT ?"
        return list(self._select(rest, *self._span(scenario), count))

    def errors(self, scenario: int, count: int) -> list[Outcome]:
        return list(
            self._select(
                "WHERE number BETWEEN ? AND ? AND status = 'error' ORDER BY number LIMIT ?",
                *self._span(scenario),
                count,
            )
        )

    def counts(self, scenario: int) -> dict[str, int]:
        rows = self._db.execute(
            "SELECT status, count(*) FROM runs WHERE number BETWEEN ? AND ? GROUP BY status", self._span(scenario)
        )
        return {"passed": 0, "failed": 0, "error": 0} | dict(rows)

    def plots(self, number: int) -> dict[str, Any]:
        row = self._db.execute("SELECT plots FROM plots WHERE number = ?", (number,)).fetchone()
        return pickle.loads(row[0]) if row else {}

    def close(self, is_finished: bool) -> None:
        is_finished = is_finished or not len(self)
        self._db.close()
        if is_finished and self._path:
            self._path.unlink(missing_ok=True)
