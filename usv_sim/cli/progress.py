"""What `usv-sim run` prints: a status line while it runs, and a summary with a chart after."""

import math
import shutil
import sys
import time
from pathlib import Path

import numpy as np

from usv_sim.config.units import KNOT
from usv_sim.simulation import Simulation
from usv_sim.simulation.authority import Authority
from usv_sim.simulation.logbook import Logbook
from usv_sim.world.marks import check_marks

_LISTED_VESSELS = 20


class StatusLine:
    """Rewritten in place on a terminal; elsewhere, a new line now and then."""

    def __init__(self, sim: Simulation, authorities: dict[str, Authority]) -> None:
        self._sim, self._boat = sim, sim.vessels[sim.scenario.own_vessel]
        self._authority = authorities.get(self._boat.name)
        self._in_place = sys.stdout.isatty()
        self._period = 0.2 if self._in_place else 5.0
        self._shown, self._shown_time = -math.inf, sim.time

    def update(self, activity: str) -> None:
        now = time.monotonic()
        if now - self._shown < self._period:
            return
        pace = max(self._sim.time - self._shown_time, 0.0) / (now - self._shown)
        self._shown, self._shown_time = now, self._sim.time
        boat = self._boat
        state = boat.state
        north, east, _ = state.position
        depth = "AGROUND" if state.aground else "deep" if boat.clearance > 900 else f"{boat.clearance:.1f} m clear"
        activity = f"x{pace:.1f}" if activity in ("running", "lockstep") else activity
        line = (
            f"{state.time:7.1f} s {activity} | {boat.name} {state.speed / KNOT:4.1f} kn "
            f"{round(math.degrees(state.attitude[2])) % 360:03d}° N {north:.0f} E {east:.0f} | "
            f"{depth} | helm: {self._authority.source if self._authority else 'route'}"
        )
        if self._in_place:
            print(f"\r{line[: shutil.get_terminal_size().columns - 1]}\033[K", end="", flush=True)
        else:
            print(line, flush=True)

    def close(self) -> None:
        if self._in_place:
            print("\r\033[K", end="")


def print_summary(sim: Simulation, logbook: Logbook, wall_time: float) -> None:
    print(f"Simulated {sim.time:.2f} s in {wall_time:.1f} s. State hash {sim.state_hash()[:16]}.")
    for distance, (name, boat) in zip(logbook.distances[:_LISTED_VESSELS], sim.vessels.items(), strict=False):
        state, count = boat.state, logbook.contact_counts[name]
        parts = [f"sailed {distance:,.0f} m", f"{count or 'no'} contact{'s' * (count > 1)}"]
        if (route := sim.scenario.vessels[name].route) and not route.demo:
            parts.append("route finished" if name in logbook.finished else "route not finished")
        parts.append(f"{'aground' if state.aground else 'afloat'} at {state.latitude:.6f}, {state.longitude:.6f}")
        if state.capsized:
            parts.append("CAPSIZED")
        if not sim.world.contains(*state.position[:2]):
            parts.append("off the map")
        print(f"{name}: {', '.join(parts)}")


def draw_tracks(sim: Simulation, logbook: Logbook, path: Path) -> None:
    from usv_sim.world.chart import Track, draw_chart

    places = np.array(logbook.places)
    draw_chart(
        sim.world,
        path,
        [
            Track(name, places[:, row], sim.world.route_of(sim.scenario.vessels[name]), logbook.contacts[name])
            for row, name in enumerate(sim.vessels)
        ],
        sim.obstacles.catalogue.placed.values(),
        list(check_marks(sim.scenario, sim.world)),
    )
    print(f"Chart: {path}")
