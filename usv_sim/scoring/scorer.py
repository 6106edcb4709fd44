"""What the scorers of all checks share."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from usv_sim.config.places import Place
from usv_sim.config.scenario import Scenario
from usv_sim.config.section import scaled
from usv_sim.physics.history import History
from usv_sim.physics.layout import Array
from usv_sim.scoring.verdict import Result
from usv_sim.vessel.design import Design
from usv_sim.world.world import World


class Course(NamedTuple):
    """What a scorer can know."""

    scenario: Scenario
    world: World
    designs: dict[str, Design]
    history: History
    time_step: float


class Moment(NamedTuple):
    step: int
    north: float
    east: float

    @classmethod
    def of(cls, first: int, motions: Array, i: Any) -> "Moment":
        return cls(first + int(i), *motions[i, :2].tolist())


class Scorer:
    """It is shown the run in stretches. Each begins with the step that the last one ended with.

    What changes is in `progress`, whose values are replaced and never altered, so that a snapshot is a shallow copy.
    """

    unit = ""
    needs_blows = False  # besides the beginnings and ends of contacts
    sign = 1.0  # -1 where less is worse
    on_values: Callable[[int, Array], None] | None = None  # is given a step, and what was measured from there on

    def __init__(self, check: Any, name: str, course: Course) -> None:
        self.name, self.vessel = name, check.vessel or course.scenario.own_vessel
        self._written, self._course = check, course
        self.check = scaled(check, course.scenario.scale)
        self.row = list(course.designs).index(self.vessel)
        end = getattr(check, "by", None) or getattr(check, "until", None)
        self.first_step = round(check.after / course.scenario.step)
        self.last_step = math.inf if end is None else max(round(end / course.scenario.step), 1)
        self.progress: dict[str, Any] = {}
        self._prepare()

    def _prepare(self) -> None:
        pass

    def _places(self, places: list[Place]) -> Array:
        """Of the check as it was written: the world scales them."""
        return np.array([self._course.world.position_of(place) for place in places])

    def look(self, first: int, motions: Array) -> None:
        start, end = max(self.first_step - first, 0), int(min(self.last_step - first + 1, len(motions)))
        if start < end:
            self._look(first + start, motions[start:end])

    def _look(self, first: int, motions: Array) -> None:
        pass

    def _tell(self, first: int, values: Array) -> Array:
        if self.on_values:
            self.on_values(first, values)
        return values

    def hear(self, event: Any) -> None:
        """An event of its vessel, once the run up to it has been looked at."""

    def result(self, step: int, final: bool) -> Result:
        raise NotImplementedError

    def _where(self, moment: Moment) -> str:
        north, east = round(moment.north, 1) + 0.0, round(moment.east, 1) + 0.0
        return f"at {moment.step * self._course.time_step:.2f} s (step {moment.step}), north {north}, east {east}"

    def _result(self, passed: bool | None, message: str, moment: Moment | None = None, **figures: Any) -> Result:
        if moment:
            figures |= {"step": moment.step, "time": moment.step * self._course.time_step, "position": moment[1:]}
        return Result(self.name, self.check.kind, self.vessel, passed, message, unit=self.unit, **figures)

    def _not_judged(self, final: bool) -> Result:
        """A check that saw nothing has not been passed."""
        message = f"the run {'ended' if final else 'is'} before its start, at {self.check.after:g} s"
        return self._result(False if final else None, message)
