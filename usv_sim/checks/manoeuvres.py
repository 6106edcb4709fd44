"""Calm-water manoeuvres, as IMO resolution MSC.137(76) defines them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from usv_sim.config.files import Source
from usv_sim.config.vessel import read_vessel
from usv_sim.errors import SimulationError
from usv_sim.physics.layout import GRAVITY, Array
from usv_sim.simulation import Simulation

FULL_RUDDER_DEG = 35.0
TIME, NORTH, EAST, ROLL, HEADING, SURGE, SWAY, HELM = range(8)  # the columns of a history
_GIVE_UP = 100  # lengths of travel at the approach speed


def trial_scenario(vessel: Source, **keys: Any) -> dict[str, Any]:
    """One vessel alone, with a step that is the same share of its time scale at any size."""
    spec = read_vessel(vessel)[0]
    step = min(0.012 * math.sqrt(spec.length * spec.scale / GRAVITY), 1.0)
    return {"step": step, "vessels": {"trial": {"model": vessel}}, **keys}


class Basin:
    def __init__(self, vessel: Source) -> None:
        self.sim = Simulation.load(trial_scenario(vessel))
        self.boat = self.sim.vessels["trial"]
        self.spec = self.boat.design.spec
        self._steps_per_length = self.spec.length / self.spec.trials.speed / self.sim.time_step

    def _steps(self, lengths: float) -> int:
        return max(1, round(lengths * self._steps_per_length))

    def _check_upright(self, doing: str) -> None:
        if self.boat.state.capsized:
            raise SimulationError(
                f"{self.boat.design.label}: the boat capsized {doing}. Lower its top_speed or its centre of gravity."
            )

    def lever_for(self, angle_deg: float) -> float:
        """The rudder lever that gives this angle. With nothing to steer, full lever counts as 35°."""
        steered = [*self.spec.rudders.values(), *(item.steering for item in self.spec.propulsors.values())]
        tables = [steering.helm_deg for steering in steered if steering and steering.automatic]
        levers, angles = np.transpose(tables[0] if tables else [(-1, -FULL_RUDDER_DEG), (1, FULL_RUDDER_DEG)])
        return float(np.interp(angle_deg, angles, levers))

    def _run_straight(self, throttle: float, speed: float) -> float:
        """From `speed`, until the speed is steady. The helm only moves on a boat that does not run true."""
        self.sim.reset()
        self.boat.place(0.0, 0.0, speed=speed)
        for _ in range(4000):
            state = self.boat.state
            error = 2 * state.attitude[2] + 2 * state.velocity[5] * self.spec.length / self.spec.top_speed
            self.boat.helm(throttle, min(max(-error, -1.0), 1.0))
            self.sim.step(self._steps(0.1))
            if (
                self.sim.steps > self._steps(3)
                and abs(self.boat.state.speed - state.speed) < 4e-6 * self.spec.top_speed
            ):
                break
        self._check_upright(f"running straight at {throttle:.0%} throttle")
        return self.boat.state.speed

    def speed_curve(self) -> Array:
        """Rows of throttle and steady speed."""
        throttles = np.linspace(0, 1, 6)
        return np.array(
            [(lever, lever and self._run_straight(lever, lever * self.spec.top_speed)) for lever in throttles]
        )

    def find_approach(self, curve: Array) -> None:
        """Find the throttle that holds the trial speed."""
        wanted = min(self.spec.trials.speed, curve[-1, 1])
        aim = wanted
        for _ in range(3):
            self.throttle = float(np.interp(aim, curve[:, 1], curve[:, 0]))
            self.speed = self._run_straight(self.throttle, wanted)
            aim += wanted - self.speed

    def _record(self, steer: Callable[[list[float]], bool], every: int) -> Array:
        """Rows until `steer` is given one and returns False. Time, place and heading count from the first."""
        start, began = self.boat.state, self.sim.time
        first = heading = start.attitude[2]
        rows = []
        for _ in range(self._steps(_GIVE_UP) // every):
            state = self.boat.state
            roll, _, wrapped = state.attitude.tolist()
            heading += math.remainder(wrapped - heading, math.tau)
            rows.append(
                [
                    self.sim.time - began,
                    *state.position[:2].tolist(),
                    roll,
                    heading - first,
                    *state.velocity[:2].tolist(),
                    0.0,
                ]
            )
            if not steer(rows[-1]):
                break
            self.sim.step(every)
        self._check_upright("in a manoeuvre at its trial speed")
        history = np.array(rows)
        cos, sin = math.cos(first), math.sin(first)
        history[:, [NORTH, EAST]] = (history[:, [NORTH, EAST]] - start.position[:2]) @ [[cos, -sin], [sin, cos]]
        return history

    def turn(self, angle_deg: float) -> Array:
        self._run_straight(self.throttle, self.speed)
        self.boat.helm(self.throttle, self.lever_for(angle_deg))
        return self._record(lambda row: abs(row[HEADING]) < 3 * math.pi, self._steps(0.02))

    def zigzag(self, angle_deg: float) -> Array:
        """The sign is the side of the first order. It runs to the fourth."""
        self._run_straight(self.throttle, self.speed)
        orders = [angle_deg]
        self.boat.helm(self.throttle, self.lever_for(angle_deg))

        def steer(row: list[float]) -> bool:
            if math.degrees(row[HEADING]) / orders[-1] >= 1:
                orders.append(-orders[-1])
                self.boat.helm(self.throttle, self.lever_for(orders[-1]))
            row[HELM] = orders[-1]
            return len(orders) < 4

        return self._record(steer, 1)

    def crash_stop(self) -> Array:
        self._run_straight(self.throttle, self.speed)
        self.boat.helm(-1.0, 0.0)
        return self._record(lambda row: row[SURGE] > 0, self._steps(0.005))


def at_heading(history: Array, change: float, column: int) -> float | None:
    """A column's size when the heading has first changed by so much."""
    turned = np.maximum.accumulate(np.abs(history[:, HEADING]))
    return abs(float(np.interp(change, turned, history[:, column]))) if turned[-1] >= change else None


def overshoots(history: Array) -> list[float | None]:
    """The first and the second, in degrees."""
    legs = np.split(history, np.flatnonzero(np.diff(history[:, HELM])) + 1)[1:-1]
    found = [float((-np.sign(leg[0, HELM]) * np.degrees(leg[:, HEADING])).max() - abs(leg[0, HELM])) for leg in legs]
    return [*found, None, None][:2]
