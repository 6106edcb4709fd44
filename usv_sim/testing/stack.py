"""One run that the user's own ROS 2 stack steers."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from usv_sim.config.scenario import Scenario
from usv_sim.errors import SimulationError
from usv_sim.ros.graph import plan_nodes, stay_on_this_machine
from usv_sim.simulation import Simulation
from usv_sim.testing.isolation import Family, free_domain, tail
from usv_sim.testing.job import Pilot


def sync_of(pilot: Pilot, scenario: Scenario) -> str:
    return pilot.sync if pilot.sync != "auto" else "lockstep" if scenario.lockstep else "paced"


def sail_with_stack(
    path: Path,
    changes: dict[str, Any],
    scenario: Scenario,
    pilot: Pilot,
    observe: Callable[[Simulation], Callable[[], None]],
    beat: Callable[[], None],
) -> Simulation:
    from usv_sim.ros.runner import start_graph

    log = path.with_name("stack.log")
    plans = plan_nodes(str(path), changes=changes, speed=pilot.speed, sync=sync_of(pilot, scenario), finish=True)
    stay_on_this_machine()
    with free_domain() as domain, Family() as family:
        os.environ["ROS_DOMAIN_ID"] = str(domain)
        stack = family.start(str(pilot.stack), log, {"USV_SIM_SEED": str(scenario.seed), "PYTHONUNBUFFERED": "1"})

        def is_over() -> bool:
            beat()
            if stack.poll():
                raise SimulationError(f"The stack ended with status {stack.returncode} at {dynamics.sim.time:.2f} s.")
            return dynamics.has_ended

        with start_graph([plan for plan in plans if plan.name != "teleop"]) as graph:
            dynamics = graph.dynamics
            dynamics.after_period.append(observe(dynamics.sim))
            try:
                graph.spinner.spin(is_over)
            except SimulationError as error:
                raise SimulationError(f"{error}\n{tail(log)}".strip()) from None
            if not dynamics.has_ended:
                raise KeyboardInterrupt
            return dynamics.sim
