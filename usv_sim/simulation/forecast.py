"""When the weather changes: by the scenario's forecast, and by live edits."""

import math
from collections import deque
from typing import Any

from usv_sim.config.conditions import Conditions
from usv_sim.config.scenario import Scenario
from usv_sim.world.sea import Sea

LIVE_BLEND = 2.0  # s, at scale 1


class Forecast:
    """A live edit cuts into a forecast's blend. Any change that comes during a live edit's short blend waits for it."""

    def __init__(self, scenario: Scenario, sea: Sea, kept_steps: int) -> None:
        self._scenario, self._sea, self._kept_steps = scenario, sea, kept_steps
        self._past: tuple[tuple[int, Conditions], ...] = ()  # each with the step at which it was replaced
        self._past_sea: Sea | None = None
        self._time_step = scenario.step * math.sqrt(scenario.scale)
        self._live_steps = math.ceil(LIVE_BLEND / scenario.step)
        self.weather = self._scenario.weather  # what it is, or is about to become
        self._coming = deque(sorted(self._scenario.forecast, key=lambda change: change.at))
        self._wanted_end: int | None = None  # of the blend to `weather`, if that has not begun
        self._free = 0  # the step from which a blend may begin
        self.next_step: float = 0  # at which `update` has something to do
        self.update(0)

    def edit(self, changes: dict[str, Any], step: int) -> None:
        weather = self.weather.changed(changes)
        if weather.model_dump() != self.weather.model_dump():
            self.weather, self._wanted_end = weather, step
            self.update(step)

    def _step_of(self, seconds: float) -> int:
        return round(seconds / self._scenario.step)

    def update(self, step: int) -> None:
        while self._coming and self._step_of(self._coming[0].at) <= step:
            change = self._coming.popleft()
            end = min(change.at + change.over, self._coming[0].at if self._coming else math.inf)
            self.weather, self._wanted_end = self.weather.changed(change.edits()), self._step_of(end)
        if self._wanted_end is not None and step >= self._free:
            steps = max(self._wanted_end - step, self._live_steps)
            conditions = self._sea.blended_to(self.weather, step * self._time_step, steps * self._time_step)
            if len(conditions.previous) > 1 or steps == self._live_steps:
                self._free = step + steps
            recent = (past for past in self._past if past[0] > step - self._kept_steps)
            self._past = *recent, (step, self._sea.conditions)
            self._sea.change(conditions)
            self._wanted_end = None
        upcoming = self._step_of(self._coming[0].at) if self._coming else math.inf
        self.next_step = upcoming if self._wanted_end is None else min(upcoming, self._free)

    def sea_at(self, step: int) -> Sea:
        """As it was up to `kept_steps` ago, for a sample that is read after the weather has changed."""
        for replaced, conditions in self._past:
            if step <= replaced:
                self._past_sea = self._past_sea or Sea(self._scenario, like=self._sea)
                if self._past_sea.conditions is not conditions:
                    self._past_sea.change(conditions)
                return self._past_sea
        return self._sea

    def save(self) -> Any:
        plans = tuple(self._coming), self.weather, self._wanted_end, self._free, self.next_step
        return self._sea.conditions, self._past, *plans

    def restore(self, saved: Any) -> None:
        conditions, self._past, coming, self.weather, self._wanted_end, self._free, self.next_step = saved
        self._coming = deque(coming)
        if conditions is not self._sea.conditions:
            self._sea.change(conditions)
