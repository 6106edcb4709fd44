"""All the vessels at once, as arrays."""

import math
from typing import Any

import numpy as np

from usv_sim.control.helm import move_many_levers
from usv_sim.control.layout import HEADING, MANUAL, TURN_RATE
from usv_sim.errors import CommandError
from usv_sim.physics.attitude import angles_from
from usv_sim.physics.layout import Array
from usv_sim.simulation.boat import STEERING_LIMITS
from usv_sim.simulation.core import Core


class Fleet:
    """Rows are in the order of `names`. Readings are copies, and mean what they do in a boat's `state`.

    A command takes one number for all, or one for each. With `where`, a mask of the vessels, the others are left alone.
    """

    def __init__(self, names: list[str], core: Core) -> None:
        self.names, self._core, self._motions = names, core, core.states["motion"]

    def __len__(self) -> int:
        return len(self.names)

    @property
    def motion(self) -> Array:
        """Position, quaternion and velocity."""
        return self._motions.copy()

    @property
    def position(self) -> Array:
        return self._motions[:, :3].copy()

    @property
    def quaternion(self) -> Array:
        return self._motions[:, 3:7].copy()

    @property
    def attitude(self) -> Array:
        return np.column_stack(angles_from(self._motions[:, 3:7].T.copy(), np.arctan2))

    @property
    def velocity(self) -> Array:
        return self._motions[:, 7:].copy()

    @property
    def aground(self) -> Array:
        return self._core.states["ground"]["aground"] != 0

    def _each(self, what: str, values: Any, kind: type) -> Array:
        try:
            return np.broadcast_to(np.asarray(values, kind), len(self))
        except (TypeError, ValueError):
            raise CommandError(f"{what} must be one value, or {len(self)}: one for each vessel.") from None

    def _rows(self, where: Any) -> Array:
        if np.asarray(where).dtype != bool:
            raise CommandError("where must be true or false for each vessel.")
        return np.flatnonzero(self._each("where", where, bool))

    def _numbers(self, what: str, values: Any, rows: Array, limit: float) -> Array:
        numbers = self._each(what, values, float)[rows]
        for i in np.flatnonzero(~(np.abs(numbers) <= limit)):
            raise CommandError(
                f"{self.names[rows[i]]}: {what} is {numbers[i]:g}. It must be from {-limit:g} to {limit:g}."
            )
        return numbers

    def helm(self, throttle: Any = None, rudder: Any = None, where: Any = True) -> None:
        core, rows = self._core, self._rows(where)
        levers = [
            np.full(rows.size, math.nan) if values is None else self._numbers(what, values, rows, 1.0)
            for what, values in (("throttle", throttle), ("rudder", rudder))
        ]
        core.neutral(rows[core.intents["mode"][rows] != MANUAL])
        move_many_levers(core.pilots, core.intents, core.states, rows, *levers)

    def steer(
        self, speed: Any = 0.0, sideways: Any = 0.0, heading: Any = None, turn_rate: Any = 0.0, where: Any = True
    ) -> None:
        rows, given = self._rows(where), (speed, sideways, 0.0 if heading is None else heading, turn_rate)
        intent = {
            field: self._numbers(what, values, rows, limit)
            for (field, what, limit, _), values in zip(STEERING_LIMITS, given, strict=True)
        }
        self._core.engage(rows, TURN_RATE if heading is None else HEADING, **intent)
