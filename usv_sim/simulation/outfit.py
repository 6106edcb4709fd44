"""One kind of vessel, packed for the compiled loop."""

from typing import NamedTuple

from usv_sim.config.scenario import Scenario
from usv_sim.control.pilot import pack_pilot
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Record
from usv_sim.physics.step import MAX_SUBSTEPS
from usv_sim.simulation.arena import pack_hull
from usv_sim.vessel.design import Design, design_of


class Outfit(NamedTuple):
    design: Design
    pilot: Record
    body: Record


def fit_out(scenario: Scenario, name: str, time_step: float) -> Outfit:
    design = design_of(scenario, scenario.vessels[name])
    model = design.model[0]
    rate = max(model["rate"] + 3 * design.spec.top_speed * model["rate_per_speed"], model["shape"]["rate"])
    if rate * time_step > MAX_SUBSTEPS / 2:
        raise ConfigError(
            f"{scenario.label}: step is {scenario.step:g} s, but the fastest mode of '{name}' takes only "
            f"{1 / rate:.2g} s. Use a step of at most {0.4 * MAX_SUBSTEPS / rate * scenario.step / time_step:.1g} s, "
            f"or check the mass, inertia and damping in {design.label}."
        )
    return Outfit(design, pack_pilot(design, time_step)[0], pack_hull(design))
