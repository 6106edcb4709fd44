"""A run boiled down to a few hundred numbers for its report, as it is judged."""

import math
from functools import partial
from typing import Any

import numpy as np

from usv_sim.physics.layout import Array
from usv_sim.simulation import Simulation

POINTS = 150
_MOST_VESSELS, _MOST_CHECKS = 8, 12


class Plotter:
    """A check's curve is its worst value in each stride, so that no peak is lost."""

    def __init__(self, sim: Simulation) -> None:
        self._time_step, self._stride, names = sim.time_step, math.ceil(sim.end_step / POINTS), sim.fleet.names
        own = names.index(sim.scenario.own_vessel)
        self._rows = [own, *(row for row in range(min(len(names), _MOST_VESSELS)) if row != own)]
        self._names, self._history = [names[row] for row in self._rows], sim.judge.history
        self._steps, self._motions, self._curves = [np.zeros(1, int)], [sim.fleet.motion[None, self._rows]], {}
        for scorer in sim.judge.scorers[:_MOST_CHECKS]:
            self._curves[scorer.name] = curve = np.full(POINTS + 1, math.nan)
            scorer.on_values = partial(self._add_values, curve, np.fmax if scorer.sign > 0 else np.fmin)
        sim.judge.on_stretch = self._add_stretch

    def _add_values(self, curve: Array, worst: Any, first: int, values: Array) -> None:
        starts = np.arange(-(first % self._stride), values.size, self._stride)
        starts[0] = 0
        bins = curve[first // self._stride :][: starts.size]
        worst(bins, worst.reduceat(values, starts), out=bins)

    def _add_stretch(self, first: int, last: int, is_last: bool) -> None:
        steps = np.arange((first // self._stride + 1) * self._stride, last + 1, self._stride)
        steps = np.append(steps, last) if is_last else steps
        if steps.size:
            self._steps.append(steps)
            self._motions.append(self._history.motions[steps[:, None] % self._history.size, self._rows])

    def plots(self) -> dict[str, Any]:
        motions = np.concatenate(self._motions, dtype=np.float32)
        return {
            "times": np.concatenate(self._steps, dtype=np.float32) * self._time_step,
            "tracks": {name: motions[:, i, :2].copy() for i, name in enumerate(self._names)},
            "speeds": np.hypot(motions[:, 0, 7], motions[:, 0, 8]),
            "stride": self._stride * self._time_step,
            "curves": {
                name: curve.astype(np.float32) for name, curve in self._curves.items() if np.isfinite(curve).any()
            },
        }
