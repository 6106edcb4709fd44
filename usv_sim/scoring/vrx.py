"""The station-keeping and wayfinding scores of the Virtual RobotX competition. Lower is better."""

import math

import numpy as np

from usv_sim.physics.layout import Array
from usv_sim.scoring.geometry import heading_errors
from usv_sim.scoring.scorer import Moment, Scorer
from usv_sim.scoring.verdict import Result


class Score(Scorer):
    places: Array
    headings_deg: list[float | None]

    def _pose_errors(self, motions: Array, goal: int) -> Array:
        """d + 0.75^d h, with d in the scenario's own metres and h in radians. With no heading, d alone."""
        offsets, heading = (motions[:, :2] - self.places[goal]) / self._course.world.scale, self.headings_deg[goal]
        distances = np.sqrt(offsets[:, 0] ** 2 + offsets[:, 1] ** 2)
        return distances if heading is None else distances + 0.75**distances * heading_errors(motions, heading)

    def result(self, step: int, final: bool) -> Result:
        if "score" not in self.progress:
            return self._not_judged(final)
        score, most, last = self.progress["score"], self.check.most, self.progress["last"]
        figures = {"value": score, "parts": self.progress["parts"]}
        if most is None:
            return self._result(True, f"scored {score:.3f}", last, **figures)
        figures |= {"limit": most, "margin": 1 - score / most}
        if not final and step < self.last_step:
            return self._result(None, f"{score:.3f} so far, against {most:g}", **figures)
        beyond = f", which is {score - most:.3f} too much, {self._where(last)}" * (score > most)
        return self._result(score <= most, f"scored {score:.3f} against {most:g}{beyond}", last, **figures)


class StationKeeping(Score):
    """The mean pose error over every step."""

    def _prepare(self) -> None:
        self.places, self.headings_deg = self._places([self._written]), [self.check.heading_deg]

    def _look(self, first: int, motions: Array) -> None:
        errors, last = self._tell(first, self._pose_errors(motions, 0)), Moment.of(first, motions, len(motions) - 1)
        self.progress["parts"], errors[0] = (float(errors[-1]),), self.progress.get("total", 0.0)
        if last.step > self.first_step:
            total = float(errors.cumsum()[-1])  # in order, so that it does not depend on where the stretches end
            self.progress.update(total=total, score=total / (last.step - self.first_step), last=last)


class Wayfinding(Score):
    """The mean, over the waypoints, of the least pose error at each."""

    def _prepare(self) -> None:
        self.places = self._places(self._written.points)
        self.headings_deg = [point.heading_deg for point in self.check.points]

    def _look(self, first: int, motions: Array) -> None:
        before = self.progress.get("parts", [math.inf] * len(self.places))
        errors = [min(least, float(self._pose_errors(motions, goal).min())) for goal, least in enumerate(before)]
        last = Moment.of(first, motions, len(motions) - 1)
        self.progress.update(parts=tuple(errors), score=sum(errors) / len(errors), last=last)
