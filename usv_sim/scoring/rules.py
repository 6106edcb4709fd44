"""Things to keep to: no contact, and limits on what can be measured at every step."""

import math
from typing import Any

import numpy as np

from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array
from usv_sim.scoring import geometry
from usv_sim.scoring.scorer import Moment, Scorer
from usv_sim.scoring.verdict import Result

_LONGEST_STRIDE = 0.25  # m, at scale 1, between the places at which a hull is measured


class NoContact(Scorer):
    unit = "m/s"

    def _prepare(self) -> None:
        self.needs_blows = self.check.given("allow", "max_speed")

    def _judge(self, event: Any, moment: Moment, speed: float) -> None:
        check, progress = self.check, self.progress
        is_named = event.other in check.allow or event.other_kind in check.allow
        is_allowed = is_named if check.allow else check.max_speed is not None
        is_counted = event.other in progress.get("counted", ())
        if not is_counted and (not is_allowed or (check.max_speed is not None and speed > check.max_speed)):
            progress.update(count=progress.get("count", 0) + 1, counted=(*progress.get("counted", ()), event.other))
            progress.setdefault("first", (event.other, moment, speed, check.max_speed if is_allowed else 0.0))

    def _look(self, first: int, motions: Array) -> None:
        if first == self.first_step:  # a contact that began before, and goes on
            for event in self.progress.get("open", ()):
                self._judge(event, Moment(first, *event.position[:2]), 0.0)

    def hear(self, event: Any) -> None:
        progress, touches = self.progress, self.progress.get("open", ())
        if event.kind == "contact_end":
            ended = {
                old.other
                for old in touches
                if old.other == event.other or old.other_kind == event.other_kind == "ground"
            }
            progress["open"] = tuple(old for old in touches if old.other not in ended)
            progress["counted"] = tuple(other for other in progress.get("counted", ()) if other not in ended)
            return
        progress["open"] = (*(old for old in touches if old.other != event.other), event)
        if self.first_step <= event.step <= self.last_step:
            self._judge(event, Moment(event.step, *event.position[:2]), max(0.0, event.closing_speed))

    def result(self, step: int, final: bool) -> Result:
        if step < self.first_step:
            return self._not_judged(final)
        if "first" not in self.progress:
            return self._result(True, "no hard contact" if self.needs_blows else "no contact", value=0.0)
        (other, moment, speed, limit), count = self.progress["first"], self.progress["count"]
        message = f"touched {other} at {speed:.2f} m/s{f', not {limit:g},' * bool(limit)} {self._where(moment)}"
        message += f"; {count} contacts in all" * (count > 1)
        return self._result(False, message, moment, value=speed, limit=limit, margin=limit - speed)


class Limit(Scorer):
    what = ""
    limit: float

    def _values(self, first: int, motions: Array) -> Array:
        raise NotImplementedError

    def _describe(self, i: int) -> str:
        return self.what

    def _look(self, first: int, motions: Array) -> None:
        progress, values = self.progress, self._tell(first, self._values(first, motions))
        excess = self.sign * (values - self.limit)
        if excess[i := int(excess.argmax())] > progress.get("excess", -math.inf):
            progress.update(excess=float(excess[i]), value=float(values[i]), what=self._describe(i))
            progress["worst"] = Moment.of(first, motions, i)
            if excess[i] > 0:
                progress.setdefault("breach", Moment.of(first, motions, (excess > 0).argmax()))

    def result(self, step: int, final: bool) -> Result:
        progress, unit = self.progress, self.unit if self.unit == "°" else f" {self.unit}"
        if "worst" not in progress:
            return self._not_judged(final)
        value, excess, breach = progress["value"], progress["excess"], progress.get("breach")
        bound, side = ("most", "above") if self.sign > 0 else ("least", "below")
        if breach:
            message = (
                f"{progress['what']} went {side} {self.limit:g}{unit} {self._where(breach)}. "
                f"It reached {value:.2f}{unit}, which is {excess:.2f}{unit} beyond, {self._where(progress['worst'])}"
            )
        else:
            message = f"{progress['what']} was at {bound} {value:.2f}{unit}, against {self.limit:g}{unit}"
        margin = -excess / (self.limit or self._course.designs[self.vessel].spec.length)
        return self._result(
            not breach, message, breach or progress["worst"], value=value, limit=self.limit, margin=margin
        )

    def _finer(self, motions: Array, speed: float) -> tuple[Array, int]:
        """With rows between the steps if those are long, and how many rows then make a step."""
        parts = math.ceil(speed * self._course.time_step / (_LONGEST_STRIDE * self._course.world.scale))
        if parts == 1:
            return motions, 1
        between = [motions[:-1] + (motions[1:] - motions[:-1]) * (part + 1) / parts for part in range(parts)]
        return np.concatenate([motions[:1], np.stack(between, axis=1).reshape(-1, *motions.shape[1:])]), parts


def _least_rows(values: Array, parts: int) -> Array | slice:
    """Of the rows that `_finer` gave, the one with the least value in each step."""
    if parts == 1:
        return slice(None)
    return np.append(0, np.arange(1, values.size, parts) + values[1:].reshape(-1, parts).argmin(axis=1))


class Roll(Limit):
    what, unit = "the roll", "°"

    def _prepare(self) -> None:
        self.limit = self.check.most_deg

    def _values(self, first: int, motions: Array) -> Array:
        return geometry.rolls(motions) * math.degrees(1)


class Speed(Limit):
    what, unit = "the speed", "m/s"

    def _prepare(self) -> None:
        self.limit = self.check.most

    def _values(self, first: int, motions: Array) -> Array:
        return np.sqrt(motions[:, 7] ** 2 + motions[:, 8] ** 2)


class CrossTrack(Limit):
    what, unit = "the distance from the track", "m"

    def _prepare(self) -> None:
        entry, world = self._course.scenario.vessels[self.vessel], self._course.world
        self.limit, self._path = self.check.most, self._places(self._written.points)
        if not self._path.size and entry.route:
            route = world.route_of(entry)
            self._path = np.vstack([route, route[1]]) if entry.route.loop else route
        if len(self._path) < 2:
            raise ConfigError(f"it needs at least two points, or a route for '{self.vessel}'.")

    def _values(self, first: int, motions: Array) -> Array:
        geometry.path_distances(motions, self._path, False, out := np.empty(len(motions)))
        return out


class KeepOut(Limit):
    what, unit, sign, limit = "the distance from the zone", "m", -1.0, 0.0

    def _prepare(self) -> None:
        corners = self._written.points
        self._zone = self._places([*corners, corners[0]] if corners else [self._written])

    def _values(self, first: int, motions: Array) -> Array:
        out = np.empty(len(motions))
        if self.check.radius:
            geometry.passing_distances(motions, self._zone[0, 0], self._zone[0, 1], out)
            return out - self.check.radius
        geometry.path_distances(motions, self._zone, True, out)
        return out


class Clearance(Limit):
    what, unit, sign = "the depth under the keel", "m", -1.0

    def _prepare(self) -> None:
        self.limit = self.check.least

    def _values(self, first: int, motions: Array) -> Array:
        world, design = self._course.world, self._course.designs[self.vessel]
        motions, parts = self._finer(motions, design.spec.top_speed)
        out, least = np.empty(len(motions)), self.progress.get("value", math.inf)
        geometry.clearances(world.terrain, world.heights, design.hull.points, motions, self.limit, least, out)
        return out[_least_rows(out, parts)]


class Separation(Limit):
    unit, sign = "m", -1.0

    def _prepare(self) -> None:
        self.limit, self._names = self.check.least, list(self._course.designs)
        wanted = set(self.check.others or self._names) - {self.vessel}
        if not wanted:
            raise ConfigError("there is no other vessel.")
        self._others = np.flatnonzero([name in wanted for name in self._names])
        specs = [design.spec for design in self._course.designs.values()]
        self._hulls = np.array([(max(spec.length - spec.beam, 0.0) / 2, spec.beam / 2) for spec in specs])
        self._speed = 2 * max(spec.top_speed for spec in specs)

    def _values(self, first: int, motions: Array) -> Array:
        everyone = self._course.history.span(first, first + len(motions) - 1, slice(None))
        everyone, parts = self._finer(everyone, self._speed)
        out, nearest = np.empty(len(everyone)), np.zeros(len(everyone), int)
        geometry.hull_gaps(everyone, self.row, self._others, self._hulls, out, nearest)
        rows = _least_rows(out, parts)
        self._nearest = nearest[rows]
        return out[rows]

    def _describe(self, i: int) -> str:
        return f"the distance to {self._names[self._nearest[i]]}"
