"""A run boiled down to a few hundred numbers for its report."""

import math
from functools import partial
from typing import Any

import numpy as np

from usv_sim.physics.layout import Array
from usv_sim.simulation import Simulation

POINTS = 150
_MOST_VESSELS, _MOST_CHECKS = 8, 12


class Plotter:
    """Call `sample` at least every `stride` steps. A check's curve is its worst value in each stride."""

    def __init__(self, sim: Simulation) -> None:
        self._sim, self.stride = sim, math.ceil(sim.end_step / POINTS)
        names = sorted(sim.vessels, key=lambda name: name != sim.scenario.own_vessel)[:_MOST_VESSELS]
        self._boats = [sim.vessels[name] for name in names]
        self._steps: list[int] = []
        self._motions: list[Array] = []
        self._curves = {}
        for scorer in sim.scorers[:_MOST_CHECKS]:
            self._curves[scorer.name] = curve = np.full(POINTS + 1, math.nan)
            scorer.on_values = partial(self._add, curve, np.fmax if scorer.sign > 0 else np.fmin)
        self.sample()

    def _add(self, curve: Array, worst: Any, first: int, values: Array) -> None:
        starts = np.arange(-(first % self.stride), values.size, self.stride)
        starts[0] = 0
        bins = curve[first // self.stride :][: starts.size]
        worst(bins, worst.reduceat(values, starts), out=bins)

    def sample(self, is_last: bool = False) -> None:
        step = self._sim.steps
        if is_last or not self._steps or step >= self._steps[-1] + self.stride:
            self._steps.append(step)
            self._motions += [boat.state.motion for boat in self._boats]

    def plots(self, last_step: int) -> dict[str, Any]:
        self.sample(is_last=True)
        count = int(np.searchsorted(self._steps, last_step)) + 1
        motions = np.array(self._motions, np.float32).reshape(-1, len(self._boats), 13)[:count]
        return {
            "times": np.array(self._steps[:count], np.float32) * self._sim.time_step,
            "tracks": {boat.name: motions[:, i, :2].copy() for i, boat in enumerate(self._boats)},
            "speeds": np.hypot(motions[:, 0, 7], motions[:, 0, 8]),
            "stride": self.stride * self._sim.time_step,
            "curves": {
                name: curve.astype(np.float32) for name, curve in self._curves.items() if np.isfinite(curve).any()
            },
        }
