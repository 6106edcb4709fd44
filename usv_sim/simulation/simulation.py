"""The Simulation: the one truth of a run."""

import hashlib
import math
import operator
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from usv_sim.config.conditions import Conditions
from usv_sim.config.files import Source, merged, validate
from usv_sim.config.scenario import Scenario, read_scenario
from usv_sim.config.weather import Weather
from usv_sim.control.helm import move_levers
from usv_sim.control.pilot import pack_pilot
from usv_sim.errors import CommandError, ConfigError, SimulationError
from usv_sim.physics import layout
from usv_sim.physics.compiler import has_compiled
from usv_sim.physics.step import MAX_SUBSTEPS
from usv_sim.simulation.boat import Boat
from usv_sim.simulation.fleet import Fleet
from usv_sim.simulation.readings import Event, EventKind
from usv_sim.vessel.design import Design, load_designs
from usv_sim.world.sea import Sea
from usv_sim.world.world import World

WEATHER_BLEND = 2.0  # s, at scale 1
KEPT_EVENTS = 100_000
_STEPS_PER_CALL = 200_000  # of one vessel: Ctrl-C is noticed only between calls

_EVENT_KINDS: dict[int, EventKind] = {
    layout.CONTACT_BEGAN: "contact_begin",
    layout.CONTACT_ENDED: "contact_end",
    layout.LEFT_MAP: "left_map",
    layout.ROUTE_FINISHED: "route_finished",
}


class Simulation:
    """The same scenario and the same commands at the same steps give the same run, to the bit."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.time_scale = math.sqrt(scenario.scale)
        self.time_step = scenario.step * self.time_scale
        self.duration = scenario.duration and scenario.duration * self.time_scale
        self.world = World.of(scenario)
        self.sea = Sea(self.world, Conditions.at_start(scenario))
        self.events: deque[Event] = deque(maxlen=KEPT_EVENTS)
        self.on_event: list[Callable[[Event], None]] = []

        self._fleet = fleet = Fleet(self.sea, len(scenario.vessels), self.time_step)
        self._most_steps = max(1, _STEPS_PER_CALL // len(scenario.vessels))
        self.vessels: dict[str, Boat] = {}
        pilots = {}
        for row, (name, design) in enumerate(load_designs(scenario).items()):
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
        _ = boat.forces, self.sea.wind(0.0), self.sea.height(0.0, 0.0, 0.0)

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
        self._pending_weather: Weather | None = None
        self._blend_end = 0
        self.sea.change(Conditions.at_start(self.scenario))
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
        while left:
            steps = min(left, self._most_steps)
            if self._pending_weather:
                steps = min(steps, self._blend_end - self.steps)
            stopped = self._fleet.advance(steps)
            left -= -stopped or steps
            if self._pending_weather:
                self._begin_weather()
            if stopped:
                self._report_events()

    @property
    def weather(self) -> Weather:
        """What it is, or is about to become. In the scenario's own figures, before scaling."""
        return self._pending_weather or self.sea.conditions.weather

    def set_weather(self, **changes: Any) -> None:
        """Change the scenario's `weather` keys, as in `wind={"speed": 12}`.

        It blends in over two seconds, from now or from the end of the blend under way.
        """
        weather = validate(Weather, merged(self.weather.model_dump(), changes), "weather")
        if weather.model_dump() != self.weather.model_dump():
            self._pending_weather = weather
            self._begin_weather()

    def _begin_weather(self) -> None:
        if self._pending_weather and self.steps >= self._blend_end:
            steps = math.ceil(WEATHER_BLEND / self.scenario.step)
            self.sea.change(self.sea.blended_to(self._pending_weather, self.time, steps * self.time_step))
            self._pending_weather, self._blend_end = None, self.steps + steps

    def end_contacts(self) -> None:
        """Report every contact as over. Before a reset, this leaves a listener with an end for each begin."""
        states = self._fleet.states
        states["events"] |= states["ground"]["aground"] * layout.CONTACT_ENDED
        states["ground"]["aground"] = False
        self._report_events()

    def _report_events(self) -> None:
        states, names, found = self._fleet.states, list(self.vessels), []
        for row in np.flatnonzero(states["events"]):
            state, name = states[row], names[row]
            flags, state["events"] = state["events"], 0
            if flags & layout.DIVERGED:
                raise SimulationError(
                    f"At {self.time:.2f} s the motion of '{name}' became too fast to follow. Check the loads on it and "
                    f"the figures in {self.vessels[name].design.label}, or use a shorter step."
                )
            ground = state["ground"]
            for kind in (kind for flag, kind in _EVENT_KINDS.items() if flags & flag):
                if kind.startswith("contact"):
                    speed = float(ground["closing_speed"]) if kind == "contact_begin" else 0.0
                    details = (
                        tuple(ground["point"].tolist()),
                        layout.BOTTOMS[ground["touched_bottom"]],
                        tuple(ground["normal"].tolist()),
                        speed,
                    )
                    found.append(Event(kind, name, self.steps, self.time, *details))
                else:
                    found.append(Event(kind, name, self.steps, self.time, tuple(state["motion"][:3].tolist())))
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
