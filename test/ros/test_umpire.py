import pytest

from support import launch
from usv_sim import SimulationError
from usv_sim.ros.umpire import require_commands
from usv_sim.simulation.authority import Authority

RULE, GOAL = {"kind": "no_contact"}, {"kind": "reach", "north": 5, "radius": 5}


def judge(check, command, until, duration=60):
    sim, boat = launch(checks=[check])
    authority = Authority(boat, timeout=1.0)
    while sim.time < duration:
        if sim.time < until:
            command(authority)
        sim.run(0.5)
        authority.update(sim.time, 0.0)
    require_commands(sim, {"usv": authority})
    return sim.verdict()


def ahead(authority):
    authority.helm(throttle=0.5)


@pytest.mark.parametrize(("until", "duration"), [(0.1, 60), (45, 60), (0.1, 4)])
def test_a_stack_that_falls_silent_does_not_pass_by_drifting(until, duration):
    with pytest.raises(SimulationError, match="seems to have hung"):
        judge(RULE, ahead, until, duration)


def test_it_may_fall_silent_at_the_very_end_or_with_a_goal_or_an_order_that_stands():
    assert judge(RULE, ahead, until=55)
    assert judge(GOAL, ahead, until=10)
    assert judge(RULE, Authority.hold, until=0.1)
