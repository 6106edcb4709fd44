"""A vessel's sea trials: the runs, and the figures that come of them."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from usv_sim.checks import seakeeping
from usv_sim.checks.manoeuvres import EAST, FULL_RUDDER_DEG, NORTH, ROLL, SURGE, TIME, Basin, at_heading, overshoots
from usv_sim.config.files import Source
from usv_sim.config.section import nearest
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.vessel.design import Design

SIDES = {"starboard": 1, "port": -1}


class Result(NamedTuple):
    value: float | None  # None where the vessel never got that far
    unit: str  # L is the vessel's length
    published: float | None
    measured: float | None


@dataclass
class Trials:
    design: Design
    results: dict[str, Result] = field(default_factory=dict)
    curves: dict[str, Array] = field(default_factory=dict)

    def add(self, name: str, value: float | None, unit: str) -> None:
        spec = self.design.spec
        if value is not None and unit == "L":
            value /= spec.length
        reference = spec.trials.references.get(name)
        # References describe the vessel before scaling.
        factor = spec.scale ** {"m": 1.0, "m/s": 0.5, "s": 0.5}.get(unit, 0.0)
        others = (reference.published, reference.measured) if reference else (None, None)
        published, measured = (other and other * factor for other in others)
        self.results[name] = Result(None if value is None else float(value), unit, published, measured)

    def as_json(self) -> dict[str, Any]:
        return {
            "results": {name: result._asdict() for name, result in self.results.items()},
            "curves": {
                name: self.curves[name].tolist() for name in ("speed", "righting_arm", "waves") if name in self.curves
            },
            "cautions": self.design.cautions,
        }


def _manoeuvre(basin: Basin, trials: Trials) -> None:
    trials.curves["speed"] = curve = basin.speed_curve()
    basin.find_approach(curve)
    trials.add("top_speed", curve[-1, 1], "m/s")
    trials.add("approach_speed", basin.speed, "m/s")
    for side, sign in SIDES.items():
        trials.curves[f"turn_{side}"] = turn = basin.turn(sign * FULL_RUDDER_DEG)
        trials.add(f"advance_{side}", at_heading(turn, math.pi / 2, NORTH), "L")
        trials.add(f"transfer_{side}", at_heading(turn, math.pi / 2, EAST), "L")
        trials.add(f"tactical_diameter_{side}", at_heading(turn, math.pi, EAST), "L")
        trials.add(f"outward_heel_{side}", -sign * math.degrees(turn[-1, ROLL] - turn[0, ROLL]), "°")
    for angle in (10, 20):
        for side, sign in SIDES.items():
            trials.curves[f"zigzag_{angle}_{side}"] = zigzag = basin.zigzag(sign * angle)
            for which, overshoot in zip(("first", "second"), overshoots(zigzag), strict=True):
                trials.add(f"zigzag_{angle}_{side}_{which}", overshoot, "°")
    trials.curves["stop"] = stop = basin.crash_stop()
    stopped = stop[-1, SURGE] <= 0
    trials.add("stop_track_reach", np.hypot(*np.diff(stop[:, [NORTH, EAST]], axis=0).T).sum() if stopped else None, "L")
    trials.add("stop_time", stop[-1, TIME] if stopped else None, "s")


def run_trials(vessel: Source) -> Trials:
    basin = Basin(vessel)
    design = basin.boat.design
    trials = Trials(design)
    if design.spec.propulsors:
        _manoeuvre(basin, trials)

    trials.add("draft", design.draft, "m")
    trials.add("metacentric_height", design.floating.metacentric_height(design.rest_pose), "m")
    trials.curves["righting_arm"] = arms = seakeeping.righting_arms(basin)
    top = int(arms[:, 1].argmax())
    lost = top + int(np.argmax(np.append(arms[top:-1, 1], -1) < 0))
    trials.add("max_righting_arm", arms[top, 1], "m")
    trials.add("vanishing_stability", np.interp(0, arms[[lost, lost - 1], 1], arms[[lost, lost - 1], 0]), "°")
    trials.curves["roll_decay"] = decay = seakeeping.roll_decay(basin)
    period, damping = seakeeping.period_and_damping(decay)
    trials.add("roll_period", period, "s")
    trials.add("roll_damping_ratio", damping, "")
    trials.curves["waves"] = response = seakeeping.wave_response(vessel, design.spec.length)
    trials.add("heave_in_long_waves", response[-1, 1], "")
    trials.add("heave_in_short_waves", response[0, 1], "")

    for name in design.spec.trials.references.keys() - trials.results.keys():
        hint = nearest(name, list(trials.results))
        raise ConfigError(f"{design.label}: trials.references has the unknown key '{name}'. Did you mean '{hint}'?")
    return trials
