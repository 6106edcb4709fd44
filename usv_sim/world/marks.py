"""The places that a scenario's checks are about, as lines to draw on a chart."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from usv_sim.config.scenario import Scenario
from usv_sim.physics.layout import Array
from usv_sim.world.world import World

GOAL, FORBIDDEN = "#1b8a3a", "#c62828"
_ROUND = np.linspace(0, math.tau, 33)
_CIRCLE = np.column_stack([np.cos(_ROUND), np.sin(_ROUND)])
_SCORE_RADIUS = 3.0  # m, within which a heading counts for much
_MOST = 200  # of one check


def check_marks(scenario: Scenario, world: World) -> Iterator[tuple[Array, str]]:
    """Rows of north and east, and a colour."""
    check: Any
    for check in scenario.checks:
        radius = (getattr(check, "radius", None) or _SCORE_RADIUS) * world.scale
        if check.kind == "gates":
            for gate in check.gates[:_MOST]:
                yield np.array([world.position_of(gate.port), world.position_of(gate.starboard)]), GOAL
        elif check.kind == "keep_out" and check.points:
            yield np.array([world.position_of(point) for point in (*check.points, check.points[0])]), FORBIDDEN
        elif check.kind in ("reach", "keep_out", "station_keeping", "waypoints", "wayfinding"):
            for place in (getattr(check, "points", None) or [check])[:_MOST]:
                yield world.position_of(place) + radius * _CIRCLE, FORBIDDEN if check.kind == "keep_out" else GOAL
