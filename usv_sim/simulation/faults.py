"""What has failed, and what is going to."""

import math
from typing import Any, NamedTuple

from usv_sim.config.faults import MAX_FAULTS, Fault
from usv_sim.config.files import validate
from usv_sim.config.scenario import Scenario
from usv_sim.errors import CommandError, ConfigError
from usv_sim.physics.layout import fill
from usv_sim.simulation.core import Core
from usv_sim.vessel.design import Design


class Spell(NamedTuple):
    fault: Fault
    start: int
    end: float
    forced: float = 0.0  # where it puts an actuator


class Faults:
    def __init__(self, scenario: Scenario, designs: dict[str, Design], core: Core) -> None:
        self._scenario, self._designs, self._core = scenario, designs, core
        self._coming: tuple[Spell, ...] = ()
        self._spells: dict[tuple[str, str], tuple[Spell, ...]] = {}  # by vessel and target
        self.next_step = math.inf
        try:
            for fault in scenario.faults:
                self._plan(fault, scenario.step)
        except CommandError as error:
            raise ConfigError(f"{scenario.label}: faults: {error}") from None
        self.update(0)

    def add(self, kind: str, /, **keys: Any) -> None:
        """Takes the keys of a scenario's fault. Without `at`, it begins now."""
        self.ask({"kind": kind, **keys})

    def ask(self, keys: dict[str, Any]) -> None:
        self._plan(validate(Fault, keys, "the fault"), self._core.step)
        self.update(self._core.steps.item())
        self._core.due = min(self._core.due, self.next_step)

    def on(self, vessel: str, target: str, step: int) -> list[Fault]:
        spells = self._spells.get((vessel, target))
        return [spell.fault for spell in spells if spell.start <= step < spell.end] if spells else []

    def _targets(self, fault: Fault) -> tuple[str, list[str]]:
        vessel = fault.vessel or self._scenario.own_vessel
        if vessel not in self._designs:
            raise CommandError(f"There is no vessel '{vessel}'.")
        spec, servos = self._designs[vessel].spec, self._designs[vessel].servos
        receivers = [name for name, sensor in spec.sensors.items() if sensor.type == "gnss"]
        names = {
            "gnss_outage": receivers,
            "gnss_jump": receivers,
            "dropout": list(spec.sensors),
            "lost_thruster": list(spec.propulsors),
            "stuck_rudder": [servo.name for servo in servos if servo.unit == "rad"],
            "repair": [*spec.sensors, *(servo.name for servo in servos)],
        }[fault.kind]
        if not names or (fault.target and fault.target not in names):
            known = f"only {', '.join(names)}" if names else "nothing"
            raise CommandError(f"{fault.kind} of {fault.target or vessel}: on '{vessel}' it applies to {known}.")
        return vessel, [fault.target] if fault.target else names

    def _plan(self, fault: Fault, step: float) -> None:
        """A scenario's times are before its scaling. Those given in a run are as its clock reads."""
        self._targets(fault)
        if len(self._coming) >= MAX_FAULTS:
            raise CommandError(f"Up to {MAX_FAULTS:,} faults may be waiting.")
        start = max(round(fault.at / step), self._core.steps.item())
        end = start + max(round(fault.duration / step), 1) if fault.duration else math.inf
        self._coming = tuple(sorted((*self._coming, Spell(fault, start, end)), key=lambda spell: spell.start))

    def _servo(self, vessel: str, target: str) -> tuple[Any, Any]:
        """Its limits and its state, if it is an actuator."""
        for i, servo in enumerate(self._designs[vessel].servos):
            if servo.name == target:
                return servo, self._core.states["servos"][self._core.arena.numbers[vessel], i]
        return None, None

    def _begin(self, spell: Spell) -> None:
        fault, (vessel, targets) = spell.fault, self._targets(spell.fault)
        for target in targets:
            # One that has ended still counts for a sample that is on its way.
            kept = [
                old for old in self._spells.get((vessel, target), ()) if old.end > spell.start - self._core.history.size
            ]
            if fault.kind == "repair":
                kept = [old._replace(end=min(old.end, spell.start)) for old in kept]
            elif fault.kind == "stuck_rudder":
                servo, state = self._servo(vessel, target)
                angle = state["value"] if fault.angle_deg is None else math.radians(fault.angle_deg)
                kept.append(spell._replace(forced=float(min(max(angle, servo.low), servo.high))))
            else:
                kept.append(spell)
            self._spells[vessel, target] = tuple(kept[-MAX_FAULTS:])

    def update(self, step: int) -> None:
        while self._coming and self._coming[0].start <= step:
            self._begin(self._coming[0])
            self._coming = self._coming[1:]
        self.next_step = self._coming[0].start if self._coming else math.inf
        for (vessel, target), spells in self._spells.items():
            servo, state = self._servo(vessel, target)
            if servo:
                active = [
                    spell
                    for spell in spells
                    if spell.end > step and spell.fault.kind in ("lost_thruster", "stuck_rudder")
                ]
                fill(state, has_failed=bool(active), forced=active[-1].forced if active else 0.0)
                self.next_step = min([self.next_step, *(spell.end for spell in active)])

    def save(self) -> Any:
        return self._coming, dict(self._spells), self.next_step

    def restore(self, saved: Any) -> None:
        self._coming, self._spells, self.next_step = saved[0], dict(saved[1]), saved[2]
