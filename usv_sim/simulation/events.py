"""The flags that the compiled loop raises, turned into events."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from usv_sim.physics import layout
from usv_sim.physics.bodies.layout import BLOCK, ENDED, HIT_HARDER
from usv_sim.simulation.core import Core
from usv_sim.simulation.readings import Event, EventKind

_KINDS: dict[int, EventKind] = {
    layout.CONTACT_BEGAN: "contact_begin",
    layout.CONTACT_ENDED: "contact_end",
    layout.LEFT_MAP: "left_map",
    layout.ROUTE_FINISHED: "route_finished",
}


def _blows(ground: layout.Record, name: str, when: tuple[int, float]) -> Iterator[Event]:
    for bottom, blow in zip(layout.BOTTOMS, ground["hardest"].tolist(), strict=True):
        if blow:
            yield Event("blow", name, *when, tuple(ground["point"].tolist()), bottom, "ground", None, blow - 1)


def _of_vessels(core: Core, when: tuple[int, float]) -> Iterator[Event]:
    for row in np.flatnonzero(core.states["events"]):
        state, name = core.states[row], core.arena.names[row]
        flags, state["events"], ground = state["events"], 0, state["ground"]
        if flags & layout.STRUCK:
            yield from _blows(ground, name, when)
        for kind in (kind for flag, kind in _KINDS.items() if flags & flag):
            if kind.startswith("contact"):
                point, normal = tuple(ground["point"].tolist()), tuple(ground["normal"].tolist())
                speed = float(ground["closing_speed"]) if kind == "contact_begin" else 0.0
                yield Event(kind, name, *when, point, layout.BOTTOMS[ground["touched_bottom"]], "ground", normal, speed)
            else:
                yield Event(kind, name, *when, tuple(state["motion"][:3].tolist()))


def _of_pairs(core: Core, when: tuple[int, float]) -> Iterator[Event]:
    """One for each vessel of a pair."""
    names, vessels = core.arena.names, core.states.size
    for pair in core.arena.take_events():
        began = pair["event"] != ENDED
        kind: Any = f"{'contact' if pair['response'] == BLOCK else 'overlap'}_{'begin' if began else 'end'}"
        kind = "blow" if pair["event"] == HIT_HARDER else kind
        for own, other, sign in ((pair["first"], pair["second"], 1), (pair["second"], pair["first"], -1)):
            if own < vessels:
                north, east = (sign * pair["normal"]).tolist()
                touch = tuple(pair["point"].tolist()), names[other]
                speed = float(pair["closing_speed"]) if began else 0.0
                yield Event(
                    kind,
                    names[own],
                    *when,
                    *touch,
                    "vessel" if other < vessels else "obstacle",
                    (north, east, 0.0),
                    speed,
                )


def take_events(core: Core) -> list[Event]:
    when = core.steps.item(), core.time
    return [*_of_vessels(core, when), *_of_pairs(core, when)]
