"""The obstacles of a running simulation."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from usv_sim.config.files import validate
from usv_sim.config.obstacles import ObstacleEdit
from usv_sim.physics.layout import Vector3
from usv_sim.simulation.core import Core
from usv_sim.world.obstacles import Catalogue


class Obstacles(Mapping[str, Vector3]):
    """Each name gives where that one's centre is now: north, east and down. Edits take the keys of a scenario."""

    def __init__(self, catalogue: Catalogue, core: Core, report_events: Callable[[], None]) -> None:
        self.catalogue, self._core, self._report_events = catalogue, core, report_events

    def __iter__(self) -> Iterator[str]:
        return iter(self.catalogue.placed)

    def __len__(self) -> int:
        return len(self.catalogue.placed)

    def __getitem__(self, name: str) -> Vector3:
        spec, core = self.catalogue.placed[name].spec, self._core
        north, east = core.arena.places([core.arena.numbers[name]], core.time)[0].tolist()
        return (
            north,
            east,
            -spec.elevation - (0.0 if spec.motion == "fixed" else float(core.sea.height(north, east, core.time))),
        )

    def displaced(self) -> dict[str, list[float]]:
        """North and east of those that are not where they were put."""
        return self._core.arena.displaced(self._core.time)

    def add(self, name: str, /, **keys: Any) -> None:
        self.edit({"add": {name: keys}})

    def move(self, name: str, /, **keys: Any) -> None:
        self.edit({"move": {name: keys}})

    def remove(self, name: str) -> None:
        self.edit({"remove": [name]})

    def edit(self, changes: dict[str, Any]) -> None:
        """Any of `remove`, `add` and `move` at once, applied whole or not at all."""
        edit, arena = validate(ObstacleEdit, changes, "obstacles"), self._core.arena
        self.catalogue.apply(edit, self._core.steps.item())
        arena.release(set(edit.remove))
        self._report_events()
        arena.update(
            dict.fromkeys(edit.remove),
            {name: self.catalogue.placed[name] for name in (*edit.add, *edit.move)},
            self._core.time,
        )

    def save(self) -> Any:
        return self.catalogue.changes, self._core.arena.save()

    def restore(self, saved: Any) -> None:
        if saved[0] is not self.catalogue.changes:
            self.catalogue.adopt(saved[0])
        self._core.arena.restore(saved[1])
