"""Things to achieve: a place, waypoints and gates."""

import math
from typing import Any

import numpy as np

from usv_sim.physics.layout import Array
from usv_sim.scoring.geometry import heading_errors, passing_distances, path_distances
from usv_sim.scoring.scorer import Moment, Scorer
from usv_sim.scoring.verdict import Result


def _distances(motions: Array, place: Array) -> Array:
    out = np.empty(len(motions))
    passing_distances(motions, place[0], place[1], out)
    return out


class Goal(Scorer):
    """Marks that are to be met in order."""

    unit, sign = "m", -1.0
    _marks: Array

    @property
    def done(self) -> Moment | None:
        return self.progress.get("done")

    def _approach(self, mark: Array, first: int, motions: Array) -> tuple[Array, Array]:
        """How far each row is from the mark, and whether it meets it."""
        raise NotImplementedError

    def _next_mark(self) -> str:
        raise NotImplementedError

    def _look(self, first: int, motions: Array) -> None:
        progress = self.progress
        while not self.done:
            distances, meets = self._approach(self._marks[progress.get("met", 0)], first, motions)
            self._tell(first, distances[: meets.argmax() + 1] if meets.any() else distances)
            if not meets.any():
                if distances[i := int(distances.argmin())] < progress.get("closest", math.inf):
                    progress.update(closest=float(distances[i]), closest_at=Moment.of(first, motions, i))
                progress.update(last=Moment.of(first, motions, len(motions) - 1), distance=float(distances[-1]))
                return
            i = int(meets.argmax())
            progress.update(met=progress.get("met", 0) + 1, closest=math.inf)
            if progress["met"] == len(self._marks):
                progress["done"] = Moment.of(first, motions, i)
            first, motions = first + i, motions[i:]

    def result(self, step: int, final: bool) -> Result:
        if done := self.done:
            spare = 1 - done.step / self.last_step if self.check.by else None
            return self._result(True, f"done {self._where(done)}", done, margin=spare)
        if "last" not in self.progress:
            return self._not_judged(final)
        closest, last, radius = self.progress["closest"], self.progress["last"], getattr(self.check, "radius", 0.0)
        figures = {"value": closest, "limit": radius}
        if not final and step < self.last_step:
            return self._result(None, f"{self.progress['distance']:.0f} m to {self._next_mark()}", **figures)
        missed = self._miss(closest)
        message = (
            f"{self._next_mark()} was not met {self._where(last)}. "
            f"It came within {closest:.1f} m, {missed}, {self._where(self.progress['closest_at'])}"
        )
        left = len(self._marks) - self.progress.get("met", 0)
        return self._result(False, message, last, margin=-left + 1 / (2 + max(closest - radius, 0.0)), **figures)

    def _miss(self, closest: float) -> str:
        return f"{closest - self.check.radius:.1f} m too far"


class Waypoints(Goal):
    def _prepare(self) -> None:
        self._marks = self._places(self._written.points)

    def _approach(self, mark: Array, first: int, motions: Array) -> tuple[Array, Array]:
        distances = _distances(motions, mark)
        return distances, distances <= self.check.radius

    def _next_mark(self) -> str:
        return f"waypoint {self.progress.get('met', 0) + 1} of {len(self._marks)}"


class Gates(Goal):
    def _prepare(self) -> None:
        self._marks = np.array([self._places([gate.port, gate.starboard]) for gate in self._written.gates])

    def _approach(self, mark: Array, first: int, motions: Array) -> tuple[Array, Array]:
        distances, meets = np.empty(len(motions)), np.zeros(len(motions), bool)
        path_distances(motions, mark, False, distances)
        across, offsets = mark[1] - mark[0], motions[:, :2] - mark[0]
        ahead = offsets[:, 0] * across[1] - offsets[:, 1] * across[0]
        for i in np.flatnonzero((ahead[:-1] < 0) & (ahead[1:] >= 0)):
            crossing = offsets[i] + (offsets[i + 1] - offsets[i]) * ahead[i] / (ahead[i] - ahead[i + 1])
            meets[i + 1] = 0 <= crossing @ across <= across @ across
        return distances, meets

    def _miss(self, closest: float) -> str:
        return "but did not go through it the right way"

    def _next_mark(self) -> str:
        return f"gate {self.progress.get('met', 0) + 1} of {len(self._marks)}"


class Reach(Goal):
    def _prepare(self) -> None:
        self._marks = self._places([self._written])
        self._held_steps = round(self._written.hold / self._course.scenario.step)

    def hear(self, event: Any) -> None:
        if event.other_kind == "ground":
            self.progress["is_aground"] = event.kind != "contact_end"

    def _approach(self, mark: Array, first: int, motions: Array) -> tuple[Array, Array]:
        check, distances = self.check, _distances(motions, mark)
        is_there = distances <= check.radius
        if check.aground and not self.progress.get("is_aground"):
            is_there[:] = False
        if check.max_speed and is_there.any():
            is_there &= np.hypot(motions[:, 7], motions[:, 8]) <= check.max_speed
        if check.heading_deg is not None and is_there.any():
            is_there &= heading_errors(motions, check.heading_deg) <= math.radians(check.within_deg)
        if not self._held_steps:
            return distances, is_there
        steps = first + np.arange(len(motions))
        away = np.maximum.accumulate(np.where(is_there, self.progress.get("away", self.first_step - 1), steps))
        self.progress["away"] = int(away[-1])
        return distances, steps - away > self._held_steps

    def _next_mark(self) -> str:
        return "the place"

    def _miss(self, closest: float) -> str:
        if closest > (check := self.check).radius:
            return super()._miss(closest)
        terms = (
            check.aground and "aground",
            check.max_speed and f"at {check.max_speed:g} m/s or less",
            check.heading_deg is not None and f"within {check.within_deg:g}° of heading {check.heading_deg:g}°",
            check.hold and f"for {check.hold:g} s",
        )
        return f"but not {', '.join(str(term) for term in terms if term)}"
