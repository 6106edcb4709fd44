"""The Simulation: the one truth of a run."""

import hashlib
import math
import operator
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from usv_sim.config.files import Source
from usv_sim.config.scenario import Scenario, read_scenario
from usv_sim.config.weather import Weather
from usv_sim.control.helm import move_levers
from usv_sim.control.pilot import pack_pilot
from usv_sim.errors import CommandError, ConfigError, SimulationError
from usv_sim.physics import layout
from usv_sim.physics.compiler import has_compiled
from usv_sim.physics.step import MAX_SUBSTEPS
from usv_sim.simulation.arena import Arena, pack_vessel
from usv_sim.simulation.boat import Boat
from usv_sim.simulation.events import take_events
from usv_sim.simulation.fleet import Fleet
from usv_sim.simulation.forecast import Forecast
from usv_sim.simulation.obstacles import Obstacles
from usv_sim.simulation.readings import Event
from usv_sim.vessel.design import Design, load_designs
from usv_sim.world.obstacles import Catalogue
from usv_sim.world.sea import Sea

KEPT_EVENTS = 100_000
_STEPS_PER_CALL = 200_000  # of one vessel: Ctrl-C is noticed only between calls


class Simulation:
    """The same scenario and the same commands at the same steps give the same run, to the bit."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.time_scale = math.sqrt(scenario.scale)
        self.time_step = scenario.step * self.time_scale
        self.duration = scenario.duration and scenario.duration * self.time_scale
        self.sea = Sea(scenario)
        self.world = self.sea.world
        self.events: deque[Event] = deque(maxlen=KEPT_EVENTS)
        self.on_event: list[Callable[[Event], None]] = []
        self._forecast = Forecast(scenario, self.sea)
        self._most_steps = max(1, _STEPS_PER_CALL // len(scenario.vessels))

        designs, catalogue = load_designs(scenario), Catalogue(scenario, self.world)
        for name in designs.keys() & catalogue.placed.keys():
            raise ConfigError(f"{scenario.label}: '{name}' names both a vessel and an obstacle of the world.")
        bodies = {name: pack_vessel(design, scenario.vessels[name]) for name, design in designs.items()}
        arena = Arena(bodies, catalogue.placed, scenario.step)
        self._fleet = fleet = Fleet(self.sea, arena, len(designs), self.time_step)
        self.obstacles = Obstacles(catalogue, fleet, self._report_events)
        self.vessels: dict[str, Boat] = {}
        pilots = {}
        for row, (name, design) in enumerate(designs.items()):
            if id(design) not in pilots:
                self._check_step(name, design)
                pilots[id(design)] = pack_pilot(design, self.time_step)[0]
            fleet.models[row], fleet.pilots[row] = design.model[0], pilots[id(design)]
            self.vessels[name] = Boat(name, design, fleet, row)
        self.reset()
        self._fleet.advance(0)  # loads the step now, and not in the middle of a paced run
        if has_compiled():
            self._compile_the_rest()

    def _compile_the_rest(self) -> None:
        """So that there is one wait, and no later call stalls."""
        boat = next(iter(self.vessels.values()))
        move_levers(self._fleet.pilots, self._fleet.intents, self._fleet.states, math.nan, math.nan)
        _ = boat.forces, boat.time_to_grounding, self.sea.height(0.0, 0.0, 0.0)

    def __reduce__(self) -> Any:
        # The vessels hold views into the fleet's arrays, which a copy would silently cut loose.
        raise SimulationError("A Simulation cannot be copied or pickled. Load its scenario again: the run repeats.")

    @classmethod
    def load(cls, source: Source, **changes: Any) -> "Simulation":
        """From a shipped name, a path or a dict. Keywords replace the scenario's keys, as in `seed=3`."""
        return cls(read_scenario(source, **changes))

    def _check_step(self, name: str, design: Design) -> None:
        model = design.model[0]
        rate = max(model["rate"] + 3 * design.spec.top_speed * model["rate_per_speed"], model["shape"]["rate"])
        if rate * self.time_step > MAX_SUBSTEPS / 2:
            raise ConfigError(
                f"{self.scenario.label}: step is {self.scenario.step:g} s, but the fastest mode of '{name}' takes only "
                f"{1 / rate:.2g} s. Use a step of at most {0.4 * MAX_SUBSTEPS / rate / self.time_scale:.1g} s, or "
                f"check the mass, inertia and damping in {design.label}."
            )

    def reset(self) -> None:
        """Go back to step 0. What follows is the same as after a fresh load."""
        self._fleet.clear()
        self.events.clear()
        self._forecast.reset()
        self.obstacles.reset()
        for name, entry in self.scenario.vessels.items():
            boat, start, route = self.vessels[name], entry.start, entry.route
            try:
                north, east = self.world.position_of(start)
                if not self.world.contains(north, east):
                    raise ConfigError(f"north {north:.0f}, east {east:.0f} is off the map, {self.world.extent}.")
                boat.place(north, east, math.radians(start.heading_deg), start.speed * self.time_scale)
                if route:
                    points = [self.world.position_of(point) for point in route.points]
                    boat.follow(points, route.speed and route.speed * self.time_scale, route.loop)
            except (CommandError, ConfigError) as error:
                problem = str(error).removeprefix(f"{name}: ")
                raise ConfigError(f"{self.scenario.label}: '{name}' cannot start: {problem}") from None

    @property
    def steps(self) -> int:
        return self._fleet.steps.item()

    @property
    def time(self) -> float:
        """Seconds: always `steps` times `time_step`."""
        return self._fleet.time

    def run(self, seconds: float | None = None) -> None:
        """Advance by the nearest whole number of steps; by default, to the scenario's duration."""
        if seconds is None and self.duration:
            seconds = max(self.duration - self.time, 0.0)
        if not isinstance(seconds, int | float | np.number) or not 0 <= seconds < math.inf:
            raise CommandError(f"The time to run is {seconds!r}, but must be a number of seconds, 0 or more.")
        self.step(round(float(seconds) / self.time_step))

    def step(self, count: int = 1) -> None:
        try:
            left = operator.index(count)
        except TypeError:
            left = -1
        if left < 0:
            raise CommandError(f"The number of steps is {count!r}, but must be a whole number, 0 or more.")
        fleet, forecast = self._fleet, self._forecast
        while left:
            steps = min(left, self._most_steps)
            if forecast.next_step < math.inf:
                steps = int(min(steps, forecast.next_step - self.steps))
            taken = fleet.advance(steps)
            left -= steps if taken < 0 else taken
            if forecast.next_step < math.inf and self.steps >= forecast.next_step:
                forecast.update(self.steps)
            if taken >= 0:
                fleet.arena.grow_if_full()
                self._report_events()

    @property
    def weather(self) -> Weather:
        """What it is, or is about to become. In the scenario's own figures, before scaling."""
        return self._forecast.weather

    def set_weather(self, /, **changes: Any) -> None:
        """Change the scenario's `weather` keys, as in `wind={"speed": 12}`. It blends in over two seconds."""
        self._forecast.edit(changes, self.steps)

    def end_contacts(self) -> None:
        """Report every contact as over. Before a reset, this leaves a listener with an end for each begin."""
        states = self._fleet.states
        states["events"] |= states["ground"]["aground"] * layout.CONTACT_ENDED
        states["ground"]["aground"] = False
        self._fleet.arena.release(self.vessels)
        self._report_events()

    def _report_events(self) -> None:
        for row in np.flatnonzero(self._fleet.states["events"] & layout.DIVERGED):
            boat = list(self.vessels.values())[row]
            raise SimulationError(
                f"At {self.time:.2f} s the motion of '{boat.name}' became too fast to follow. Check the loads on it "
                f"and the figures in {boat.design.label}, or use a shorter step."
            )
        found = take_events(self._fleet)
        self.events.extend(found)
        for event in found:
            for listener in self.on_event:
                listener(event)

    def state_hash(self) -> str:
        """Equal only where every vessel's motion and actuators are equal, to the bit."""
        states = self._fleet.states
        return hashlib.sha256(
            b"".join(part.tobytes() for part in (states["motion"], states["servos"], self._fleet.steps))
        ).hexdigest()
