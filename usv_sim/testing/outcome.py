"""What comes back from one run."""

import math
from dataclasses import dataclass, field
from typing import Any

from usv_sim.scoring.verdict import Result


@dataclass
class Outcome:
    number: int
    error: str = ""
    results: list[Result] = field(default_factory=list)
    time: float = 0.0  # that was judged
    state_hash: str = ""
    machine: str = ""  # equal where the same arithmetic gives the same bits
    plots: dict[str, Any] = field(default_factory=dict)  # see Plotter
    ends_sweep: bool = False  # the error is one that every run would have

    @property
    def status(self) -> str:
        return "error" if self.error else "passed" if self.results and not self.failures else "failed"

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if not result.passed]

    @property
    def message(self) -> str:
        return self.error or "\n".join(f"{result.name}: {result.message}" for result in self.failures)

    @property
    def badness(self) -> float:
        """The number of checks failed, and then a fraction for how far past, or how near, the worst limit it came."""
        margin = min((result.margin for result in self.results if result.margin is not None), default=1.0)
        return len(self.failures) + 0.5 - math.atan(margin) / math.pi
