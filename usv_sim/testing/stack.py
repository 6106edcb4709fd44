"""One run that the user's own ROS 2 stack steers."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from usv_sim.config.scenario import Scenario
from usv_sim.errors import SimulationError
from usv_sim.ros.graph import plan_nodes
from usv_sim.ros.loopback import stay_on_this_machine
from usv_sim.simulation import Simulation
from usv_sim.testing.isolation import Family, free_domain, tail
from usv_sim.testing.job import Pilot


def sail_with_stack(
    path: Path,
    changes: dict[str, Any],
    scenario: Scenario,
    pilot: Pilot,
    number: int,
    observe: Callable[[Simulation], Callable[[], None]],
    beat: Callable[[], None],
) -> Simulation:
    from usv_sim.ros.runner import start_nodes

    log, record = path.with_name("stack.log"), pilot.recording_of(number)
    sync = scenario.sync_for(pilot.sync, otherwise="paced")
    plans = plan_nodes(str(path), changes=changes, speed=pilot.speed, sync=sync, finish=True, record=str(record or ""))
    if record:
        shutil.rmtree(record, ignore_errors=True)  # of an attempt that was cut short
    stay_on_this_machine()
    has_passed, steps = False, -1
    try:
        with free_domain() as domain, Family() as family:
            os.environ["ROS_DOMAIN_ID"] = str(domain)
            stack = family.start(str(pilot.stack), log, {"USV_SIM_SEED": str(scenario.seed), "PYTHONUNBUFFERED": "1"})

            def is_over() -> bool:
                nonlocal steps
                if steps != (steps := dynamics.sim.steps) or dynamics.state.startswith("waiting"):
                    beat()
                if stack.poll() is not None or nodes.is_blind:
                    who = (
                        "The perception node ended"
                        if nodes.is_blind
                        else f"The stack ended with status {stack.returncode}"
                    )
                    raise SimulationError(f"{who} at {dynamics.sim.time:.2f} s, before the run did.")
                return dynamics.has_ended

            with start_nodes([plan for plan in plans if plan.name != "teleop"]) as nodes:
                dynamics = nodes.dynamics
                dynamics.after_period.append(observe(dynamics.sim))
                nodes.spinner.spin(is_over)
                if not dynamics.has_ended:
                    raise KeyboardInterrupt
                dynamics.umpire.close(dynamics.sim, dynamics.authorities)
                has_passed = dynamics.sim.verdict().passed
                return dynamics.sim
    except SimulationError as error:
        raise SimulationError(f"{error}\n{tail(log) if log.exists() else ''}".strip()) from None
    finally:
        if record and record.is_dir():
            shutil.rmtree(record) if has_passed else shutil.copy(log, record)
