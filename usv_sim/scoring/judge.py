"""All of a scenario's checks, shown the history before it is overwritten."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from usv_sim.config.scenario import Scenario
from usv_sim.errors import ConfigError
from usv_sim.physics.history import History
from usv_sim.scoring import goals, rules, vrx
from usv_sim.scoring.scorer import Course, Scorer
from usv_sim.scoring.verdict import Verdict
from usv_sim.vessel.design import Design
from usv_sim.world.world import World

_SCORERS: dict[str, type[Scorer]] = {
    "reach": goals.Reach,
    "waypoints": goals.Waypoints,
    "gates": goals.Gates,
    "no_contact": rules.NoContact,
    "keep_out": rules.KeepOut,
    "clearance": rules.Clearance,
    "separation": rules.Separation,
    "cross_track": rules.CrossTrack,
    "roll": rules.Roll,
    "speed": rules.Speed,
    "station_keeping": vrx.StationKeeping,
    "wayfinding": vrx.Wayfinding,
}


class Judge:
    """The run ends at the scenario's duration. Without one, it ends once every goal is met or past its deadline.

    A rule with an `until` keeps it going until then.
    """

    def __init__(
        self, scenario: Scenario, world: World, designs: dict[str, Design], history: History, time_step: float
    ) -> None:
        self._course = course = Course(scenario, world, designs, history, time_step)
        self.history = history
        self.on_stretch: Callable[[int, int, bool], None] | None = (
            None  # its first and last step, and if it ends the run
        )
        self.scorers: list[Scorer] = []
        names: set[str] = set()
        for check in scenario.checks:
            stem = check.name or check.kind + f" of {check.vessel}" * (check.vessel not in (None, scenario.own_vessel))
            name = next(name for n in itertools.count(1) if (name := stem + f" {n}" * (n > 1)) not in names)
            names.add(name)
            try:
                self.scorers.append(_SCORERS[check.kind](check, name, course))
            except ConfigError as error:
                raise ConfigError(f"{scenario.label}: the check '{name}': {error}") from None
        self.goals = [scorer for scorer in self.scorers if isinstance(scorer, goals.Goal)]
        self._others = [scorer for scorer in self.scorers if scorer not in self.goals]
        self._watched = {scorer.vessel: scorer.row for scorer in self.scorers}
        self._last_until = max((rule.last_step for rule in self._others if rule.last_step < math.inf), default=0)
        self._judged = 0

    @property
    def end_step(self) -> float:
        scenario = self._course.scenario
        if scenario.duration:
            return round(scenario.duration / scenario.step)
        ends = (goal.done.step if goal.done else goal.last_step for goal in self.goals)
        return max(max(ends, default=math.inf), self._last_until)

    @property
    def next_step(self) -> float:
        is_judging = self.scorers and self._judged < self.end_step
        return self._judged + self.history.size - 1 if is_judging else math.inf

    def update(self, step: int) -> None:
        if not self.scorers or not step > self._judged < self.end_step:
            return
        first, last = self._judged, int(min(step, self.end_step))
        stretches = {row: np.ascontiguousarray(self.history.span(first, last, row)) for row in self._watched.values()}
        for scorers in (self.goals, self._others):  # goals first, as they may end the run within this stretch
            last = int(min(last, self.end_step))
            for scorer in scorers:
                scorer.look(first, stretches[scorer.row][: last - first + 1])
        self._judged = last
        if self.on_stretch:
            self.on_stretch(first, last, last >= self.end_step)

    def hear(self, event: Any) -> None:
        if event.vessel in self._watched and event.kind.startswith(("contact", "blow")):
            self.update(event.step)
            for scorer in self.scorers:
                if scorer.vessel == event.vessel and event.step <= self.end_step:
                    scorer.hear(event)

    def verdict(self, final: bool) -> Verdict:
        is_over = self._judged >= self.end_step
        results = [scorer.result(self._judged, final or is_over) for scorer in self.scorers]
        for i, scorer in enumerate(self.scorers):
            if (
                (final or is_over)
                and results[i].passed
                and scorer in self._others
                and self._judged < scorer.last_step < math.inf
            ):
                results[i] = replace(results[i], passed=False, message=f"the run ended before {scorer.check.until:g} s")
        return Verdict(results, self._judged, self._judged * self._course.time_step, is_over)

    def save(self) -> Any:
        return self._judged, [dict(scorer.progress) for scorer in self.scorers]

    def restore(self, saved: Any) -> None:
        self._judged = saved[0]
        for scorer, progress in zip(self.scorers, saved[1], strict=True):
            scorer.progress = dict(progress)
