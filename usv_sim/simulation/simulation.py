"""The Simulation: the one truth of a run."""

import hashlib
import math
import operator
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from usv_sim.config.files import Source
from usv_sim.config.scenario import Scenario, read_scenario
from usv_sim.config.weather import Weather
from usv_sim.control.helm import move_levers
from usv_sim.errors import CommandError, ConfigError, SimulationError
from usv_sim.physics import layout
from usv_sim.physics.compiler import has_compiled
from usv_sim.physics.history import History
from usv_sim.scoring.judge import Judge
from usv_sim.scoring.verdict import Verdict
from usv_sim.sensors.sensor import Rig
from usv_sim.sensors.suite import steps_looked_back
from usv_sim.simulation.arena import Arena, pack_obstacles, pack_vessel
from usv_sim.simulation.boat import Boat
from usv_sim.simulation.core import Core
from usv_sim.simulation.divergence import explain_divergence
from usv_sim.simulation.events import take_events
from usv_sim.simulation.faults import Faults
from usv_sim.simulation.fleet import Fleet
from usv_sim.simulation.forecast import Forecast
from usv_sim.simulation.obstacles import Obstacles
from usv_sim.simulation.outfit import Outfit, fit_out
from usv_sim.simulation.readings import Event
from usv_sim.vessel.design import Design, design_key
from usv_sim.world.obstacles import Catalogue
from usv_sim.world.sea import Sea

KEPT_EVENTS = 100_000
MAX_HISTORY = 20_000_000  # steps times vessels, of 104 bytes each
_STEPS_PER_CALL = 200_000  # of one vessel: Ctrl-C is noticed only between calls
_JUDGED_AT_ONCE = 8192  # steps of one vessel
_GOAL_LOOK = 1024  # steps between looks at whether a run that ends with its goals is over


class Snapshot(NamedTuple):
    """All that changes in a run. It can be pickled, and restored any number of times."""

    scenario: Scenario
    parts: list[Any]
    events: list[Event]


class Simulation:
    """The same scenario and the same commands at the same steps give the same run, to the bit."""

    sea: Sea
    obstacles: Obstacles
    _core: Core
    _packed: layout.Array  # the obstacles, as they begin

    def __init__(self, scenario: Scenario, like: "Simulation | None" = None) -> None:
        """From `like`, it takes the world, the vessels and the obstacles that are the same, as they were read then."""
        self.scenario = scenario
        self.time_scale = math.sqrt(scenario.scale)
        self.time_step = scenario.step * self.time_scale
        self.duration = scenario.duration and scenario.duration * self.time_scale
        self.sea = Sea(scenario, like=like.sea if like else None)
        self.world = self.sea.world
        self.events: deque[Event] = deque(maxlen=KEPT_EVENTS)
        self.on_event: list[Callable[[Event], None]] = []
        self._most_steps = max(1, _STEPS_PER_CALL // len(scenario.vessels))
        self._outfits: dict[Any, Outfit] = {}
        designs = self._build(like)

        core = self._core
        self._forecast = Forecast(scenario, self.sea, core.history.size)
        self.faults = Faults(scenario, designs, core)
        self.judge = Judge(scenario, self.world, designs, core.history, self.time_step)
        core.states["reports_blows"][[scorer.row for scorer in self.judge.scorers if scorer.needs_blows]] = True
        self._parts: tuple[Any, ...] = core, self._forecast, self.obstacles, self.faults, self.judge
        catalogue = self.obstacles.catalogue
        rig = Rig(
            scenario,
            self.sea,
            self._forecast.sea_at,
            designs,
            catalogue,
            core.history,
            core.steps,
            self.time_step,
            core.arena.displaced,
            self.faults.on,
        )
        self.vessels = {
            name: Boat(name, design, core, row, rig, self._judge_so_far)
            for row, (name, design) in enumerate(designs.items())
        }
        self.fleet = Fleet(list(designs), core)
        self._start_vessels()
        self._keep_appointments()
        self._start = self.snapshot()
        core.advance(0)  # loads the step now, and not in the middle of a paced run
        if has_compiled():
            self._compile_the_rest()

    def _build(self, like: "Simulation | None") -> dict[str, Design]:
        scenario, known, outfits = self.scenario, like._outfits if like else {}, {}
        is_same = like and like.world is self.world and like.scenario.obstacles == scenario.obstacles
        catalogue = Catalogue(scenario, self.world, like.obstacles.catalogue if like and is_same else None)
        self._packed = like._packed if like and is_same else pack_obstacles(catalogue.placed)
        for name, entry in scenario.vessels.items():
            if name in catalogue.placed:
                raise ConfigError(f"{scenario.label}: '{name}' names both a vessel and an obstacle of the world.")
            key = design_key(scenario, entry), self.time_step
            if key not in self._outfits:
                self._outfits[key] = known.get(key) or fit_out(scenario, name, self.time_step)
            outfits[name] = self._outfits[key]
        kept = steps_looked_back((outfit.design for outfit in self._outfits.values()), self.time_step)
        if kept * len(outfits) > MAX_HISTORY // 2:
            raise ConfigError(
                f"{scenario.label}: the slowest sensor looks back {kept:,} steps, which is too many for "
                f"{len(outfits):,} vessels. Use a longer step, or a higher rate and a shorter latency."
            )
        history = History(max(kept, _JUDGED_AT_ONCE // len(outfits) if scenario.checks else 0), len(outfits))
        bodies = {name: pack_vessel(outfit.body, scenario.vessels[name]) for name, outfit in outfits.items()}
        arena = Arena(bodies, list(catalogue.placed), self._packed, scenario.step)
        self._core = core = Core(self.sea, arena, history, list(outfits.values()), self.time_step)
        self.obstacles = Obstacles(catalogue, core, self._report_events)
        return {name: outfit.design for name, outfit in outfits.items()}

    def _compile_the_rest(self) -> None:
        """So that commands and the nodes do not stall later, in the middle of a paced run."""
        boat = next(iter(self.vessels.values()))
        move_levers(self._core.pilots, self._core.intents, self._core.states, math.nan, math.nan)
        _ = boat.time_to_grounding, self.sea.height(0.0, 0.0, 0.0)

    def __reduce__(self) -> Any:
        # The vessels hold views into the core's arrays, which a copy would silently cut loose.
        raise SimulationError("A Simulation cannot be copied or pickled, but its snapshot() can.")

    @classmethod
    def load(cls, source: Source, **changes: Any) -> "Simulation":
        """From a shipped name, a path or a dict. Keywords replace the scenario's keys, as in `seed=3`."""
        return cls(read_scenario(source, **changes))

    def _start_vessels(self) -> None:
        for name, entry in self.scenario.vessels.items():
            try:
                north, east = self.world.position_of(entry.start)
                if not self.world.contains(north, east):
                    raise ConfigError(f"north {north:.0f}, east {east:.0f} is off the map, {self.world.extent}.")
                heading, speed = math.radians(entry.start.heading_deg), entry.start.speed * self.time_scale
                self.vessels[name].place(north, east, heading, speed)
                if (route := entry.route) and not route.demo:
                    self.vessels[name].follow(
                        [self.world.position_of(point) for point in route.points],
                        route.speed and route.speed * self.time_scale,
                        route.loop,
                        None if route.heading_deg is None else math.radians(route.heading_deg),
                    )
            except (CommandError, ConfigError) as error:
                problem = str(error).removeprefix(f"{name}: ")
                raise ConfigError(f"{self.scenario.label}: '{name}' cannot start: {problem}") from None

    def snapshot(self) -> Snapshot:
        return Snapshot(self.scenario, [part.save() for part in self._parts], list(self.events))

    def restore(self, snapshot: Snapshot) -> None:
        """Go to that moment, of this simulation or of another with the same scenario."""
        ours = self.scenario
        theirs = getattr(snapshot, "scenario", None)
        if theirs is not ours and not (
            theirs and theirs.model_dump_json(exclude_unset=True) == ours.model_dump_json(exclude_unset=True)
        ):
            raise CommandError("That is not a snapshot of this scenario.")
        for part, saved in zip(self._parts, snapshot.parts, strict=True):
            part.restore(saved)
        self.events.clear()
        self.events.extend(snapshot.events)
        self._keep_appointments()

    def reset(self) -> None:
        """Go back to step 0. What follows is the same as after a fresh load."""
        self.restore(self._start)

    @property
    def threads(self) -> int:
        """How many share the vessels of a step. It changes no result."""
        return self._core.threads

    @threads.setter
    def threads(self, count: int) -> None:
        if not isinstance(count, int) or not 1 <= count <= 256:
            raise CommandError(f"threads is {count!r}, but must be a whole number from 1 to 256.")
        self._core.set_threads(count)

    @property
    def steps(self) -> int:
        return self._core.steps.item()

    @property
    def time(self) -> float:
        """Seconds: always `steps` times `time_step`."""
        return self._core.time

    def run(self, seconds: float | None = None) -> None:
        """Advance by the nearest whole number of steps; by default, to the scenario's duration or its last goal."""
        if seconds is None:
            for _ in self.strides():
                pass
            return
        if not isinstance(seconds, int | float | np.number) or not 0 <= seconds < math.inf:
            raise CommandError(f"The time to run is {seconds!r}, but must be a number of seconds, 0 or more.")
        self.step(round(float(seconds) / self.time_step))

    def strides(self, *periods: int) -> Iterator[int]:
        """Advance to the run's end, yielding the step there and at least at each multiple of these numbers of steps."""
        self.require_an_end()
        step, end = self.steps, self.end_step
        periods = periods if self.duration else (*periods, _GOAL_LOOK)
        while step < end:
            self.step(int(min([end - step, *(period - step % period for period in periods)])))
            yield (step := self.steps)
            if not self.duration and step % _GOAL_LOOK == 0:
                self._judge_so_far()
                end = self.end_step

    def step(self, count: int = 1) -> None:
        try:
            left = operator.index(count)
        except TypeError:
            left = -1
        if left < 0:
            raise CommandError(f"The number of steps is {count!r}, but must be a whole number, 0 or more.")
        core = self._core
        while left:
            now = core.steps.item()
            steps = min(left, self._most_steps, core.due - now)
            taken = core.advance(steps)
            if taken >= 0:
                steps = taken
            left -= steps
            if now + steps >= core.due:
                self._keep_appointments()
            if taken >= 0:
                core.arena.grow_if_full()
                self._report_events()

    def _keep_appointments(self) -> None:
        parts, step = (self._forecast, self.faults, self.judge), self.steps
        for part in parts:
            if part.next_step <= step:
                part.update(step)
        self._core.due = min(part.next_step for part in parts)

    def _judge_so_far(self) -> None:
        self.judge.update(self.steps)

    @property
    def end_step(self) -> float:
        """Where the judged run ends, as far as is known. Infinite with no duration and no deadlines."""
        return self.judge.end_step

    def require_an_end(self) -> None:
        if self.end_step == math.inf:
            raise ConfigError(f"{self.scenario.label} never ends. Give it a 'duration', or give each goal a 'by'.")

    def verdict(self, final: bool = True) -> Verdict:
        """What the checks make of the run so far. Unless it is `final`, what is still open has not failed."""
        self._judge_so_far()
        return self.judge.verdict(final)

    @property
    def weather(self) -> Weather:
        """What it is, or is about to become. In the scenario's own figures, before scaling."""
        return self._forecast.weather

    def set_weather(self, /, **changes: Any) -> None:
        """Change the scenario's `weather` keys, as in `wind={"speed": 12}`. It blends in over two seconds."""
        self._forecast.edit(changes, self.steps)
        self._keep_appointments()

    def end_contacts(self) -> None:
        """Report every contact as over. Before a reset, this leaves a listener with an end for each begin."""
        states = self._core.states
        states["events"] |= states["ground"]["aground"] * layout.CONTACT_ENDED
        states["ground"]["aground"] = states["ground"]["hardest"] = 0
        self._core.arena.release(self.vessels)
        self._report_events()

    def _report_events(self) -> None:
        for row in np.flatnonzero(self._core.states["events"] & layout.DIVERGED).tolist():
            raise SimulationError(explain_divergence(self.vessels[self.fleet.names[row]], self._core, row))
        found = take_events(self._core)
        for event in found:
            self.judge.hear(event)
        found = [event for event in found if event.kind != "blow"]
        self.events.extend(found)
        for event in found:
            for listener in self.on_event:
                listener(event)

    def state_hash(self) -> str:
        """Equal only where every vessel's motion and actuators are equal, to the bit."""
        states = self._core.states
        return hashlib.sha256(
            b"".join(part.tobytes() for part in (states["motion"], states["servos"], self._core.steps))
        ).hexdigest()
