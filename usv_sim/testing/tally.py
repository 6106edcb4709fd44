"""Where among the varied values a scenario's failures lie, counted in a fixed amount of memory."""

from collections import Counter
from typing import NamedTuple

from usv_sim.testing.cases import Case, Variation
from usv_sim.testing.outcome import Outcome

_MOST_POINTS = 3000


class Bar(NamedTuple):
    label: str
    runs: int
    failures: int  # errors too


class Tally:
    def __init__(self, variations: list[Variation], runs: int) -> None:
        self.variations, self._bins, self._every = variations, min(max(runs // 25, 2), 10), -(-runs // _MOST_POINTS)
        self._runs: Counter[tuple[str, int]] = Counter()
        self._failures: Counter[tuple[str, int]] = Counter()
        self.checks: Counter[str] = Counter()  # how many runs failed each
        self.points: list[
            tuple[dict[str, float], bool]
        ] = []  # a sample of the runs: their values, and whether they passed

    def add(self, case: Case, outcome: Outcome) -> None:
        has_passed, values = outcome.status == "passed", {}
        self.checks.update({result.name: int(not result.passed) for result in outcome.results})
        for key, listed, span in self.variations:
            values[key] = value = float(case.values[key]) if span else listed.index(case.values[key])
            slot = (
                key,
                min(int((value - span[0]) / (span[1] - span[0]) * self._bins), self._bins - 1) if span else int(value),
            )
            self._runs[slot] += 1
            self._failures[slot] += not has_passed
        if case.number % self._every == 0:
            self.points.append((values, has_passed))

    def bars(self, variation: Variation) -> list[Bar]:
        key, labels, span = variation
        if span:
            edges = [span[0] + (span[1] - span[0]) * i / self._bins for i in range(self._bins + 1)]
            labels = tuple(f"{edges[i]:.4g} to {edges[i + 1]:.4g}" for i in range(self._bins))
        return [
            Bar(label, self._runs[key, i], self._failures[key, i])
            for i, label in enumerate(labels)
            if self._runs[key, i]
        ]

    def by_influence(self) -> list[Variation]:
        """First, the key whose values tell most about whether a run fails."""

        def explained(variation: Variation) -> float:
            return sum(bar.failures**2 / bar.runs for bar in self.bars(variation))

        return sorted(self.variations, key=explained, reverse=True)
