"""The loop that advances a fleet: the one way into the compiled step, for one vessel or a thousand."""

from usv_sim.control.autopilot import run_autopilot
from usv_sim.control.layout import MANUAL
from usv_sim.physics.compiler import entry
from usv_sim.physics.layout import Array
from usv_sim.physics.step import step_vessel
from usv_sim.physics.weather import wind_at


@entry
def advance(
    scenes: Array,
    waves: Array,
    heights: Array,
    models: Array,
    states: Array,
    pilots: Array,
    intents: Array,
    waypoints: Array,
    steps: int,
) -> int:
    """Take `steps` steps and return 0, or stop after one that flagged an event and return minus the steps taken."""
    scene = scenes[0]
    for taken in range(1, steps + 1):
        time = scene.steps * scene.step
        wind = wind_at(scene, time + 0.5 * scene.step)
        events = 0
        for i in range(states.size):
            model, state, intent = models[i], states[i], intents[i]
            if intent.mode != MANUAL:
                if intent.due <= 0:
                    run_autopilot(model, pilots[i], intent, state, waypoints, intent.waited * scene.step)
                    intent.due, intent.waited = pilots[i].interval, 0
                intent.due -= 1
                intent.waited += 1
            step_vessel(scene, waves, heights, model, state, time, wind)
            events |= state.events
        scene.steps += 1
        if events:
            return -taken
    return 0
