"""The obstacles that a scenario has, and edits to them."""

import math
from typing import NamedTuple

import numpy as np

from usv_sim.config.obstacles import MAX_OBSTACLES, Obstacle, ObstacleChanges, ObstacleEdit
from usv_sim.config.scenario import Scenario
from usv_sim.config.section import nearest, scaled
from usv_sim.errors import CommandError
from usv_sim.physics.layout import Array
from usv_sim.world.world import World


class Placed(NamedTuple):
    """An obstacle in the world's own metres."""

    spec: Obstacle
    north: float
    east: float
    heading: float

    @classmethod
    def of(cls, spec: Obstacle, world: World) -> "Placed":
        return cls(scaled(spec, world.scale), *world.position_of(spec), math.radians(spec.heading_deg))

    @property
    def rounding(self) -> float:
        return 0.0 if self.spec.shape == "box" else self.spec.radius

    @property
    def corners(self) -> list[tuple[float, float]]:
        """In its own axes, clockwise from above. The outline is these, widened by `rounding`."""
        x, y = (size / 2 - self.rounding for size in self.spec.extent[:2])
        return [(x, -y), (x, y), (-x, y), (-x, -y)] if y else [(x, 0.0), (-x, 0.0)] if x else [(0.0, 0.0)]

    def outline(self) -> Array:
        """Rows of north and east."""
        rim = self.rounding * np.exp(1j * np.linspace(-math.pi / 2, 1.5 * math.pi, 12, endpoint=False) + 0.26j)
        corners = np.array([complex(*corner) for corner in self.corners])
        points = corners if not self.rounding else np.repeat(corners, 12 // len(corners)) + rim
        points = complex(self.north, self.east) + points * np.exp(1j * self.heading)
        return np.column_stack([points.real, points.imag])

    @property
    def color(self) -> str:
        usual = (
            "#35c46a"
            if self.spec.responses.vessel != "block"
            else "#8c8a84"
            if self.spec.motion == "fixed"
            else "#f0a01d"
        )
        return f"#{(self.spec.color or usual).lstrip('#')}"


class Catalogue:
    """The world's obstacles and the scenario's, which replace those of the same name, as edits have left them."""

    _first_placed: dict[str, Placed]

    def __init__(self, scenario: Scenario, world: World, like: "Catalogue | None" = None) -> None:
        """`like` is one that began with the same obstacles."""
        self._world, self._vessels = world, set(scenario.vessels)
        self._first = world.spec.obstacles | scenario.obstacles
        self._first_placed = (
            like._first_placed if like else {name: Placed.of(spec, world) for name, spec in self._first.items()}
        )
        self.changes, self.placed = ObstacleChanges(), dict(self._first_placed)

    def adopt(self, changes: ObstacleChanges) -> None:
        placed = dict(self._first_placed)
        for name, spec in changes.placed.items():
            is_as_it_was = name in self.placed and self.changes.placed.get(name) is spec
            placed[name] = self.placed[name] if is_as_it_was else Placed.of(spec, self._world)
        for name in changes.removed:
            placed.pop(name, None)
        self.changes, self.placed = changes, placed

    def apply(self, edit: ObstacleEdit, step: int = 0) -> None:
        specs = {name: spec for name, spec in (self._first | self.changes.placed).items() if name in self.placed}
        for name in (*edit.remove, *edit.move):
            if name not in specs and (name in edit.remove or name not in edit.add):
                hint = f" Did you mean '{nearest(name, list(specs)[:2000])}'?" if specs else ""
                raise CommandError(f"There is no obstacle '{name}'.{hint}")
        specs = {name: spec for name, spec in specs.items() if name not in edit.remove}
        for name in edit.add.keys() & (specs.keys() | self._vessels):
            raise CommandError(f"The name '{name}' is taken. Remove that first, or choose another.")
        specs |= edit.add
        for name, move in edit.move.items():
            if name not in specs:
                raise CommandError(f"'{name}' cannot be both removed and moved.")
            keys = specs[name].model_dump(exclude_unset=True)
            other_kind = (
                ("north", "east") if move.given("lat") else ("lat", "lon") if move.given("north", "east") else ()
            )
            specs[name] = Obstacle(
                **{key: value for key, value in keys.items() if key not in other_kind}
                | move.model_dump(exclude_unset=True)
            )
        if len(specs) > MAX_OBSTACLES:
            raise CommandError(f"There may be up to {MAX_OBSTACLES:,} obstacles.")
        placed = {name: spec for name, spec in specs.items() if spec is not self._first.get(name)}
        self.adopt(
            ObstacleChanges.model_construct(removed=sorted(self._first.keys() - specs.keys()), placed=placed, step=step)
        )
