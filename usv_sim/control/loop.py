"""The loop that advances a fleet: the one way into the compiled step, for one vessel or a thousand."""

from usv_sim.control.autopilot import run_autopilot
from usv_sim.control.layout import MANUAL
from usv_sim.physics.bodies.collide import collide, find_neighbours
from usv_sim.physics.bodies.floats import move_floats
from usv_sim.physics.compiler import entry
from usv_sim.physics.layout import Array
from usv_sim.physics.step import step_vessel
from usv_sim.physics.weather import Surroundings, moment_at


@entry
def advance(
    scenes: Array,
    waves: Array,
    heights: Array,
    fields: Array,
    models: Array,
    states: Array,
    pilots: Array,
    intents: Array,
    waypoints: Array,
    arenas: Array,
    bodies: Array,
    pairs: Array,
    index: Array,
    steps: int,
) -> int:
    """Returns -1 after all the steps. Otherwise it needs Python, and returns how many it took.

    That is after a step that flagged an event, or before one for which `pairs` is too short.
    """
    scene, arena = scenes[0], arenas[0]
    around = Surroundings(scene, waves, heights, fields)
    for taken in range(steps):
        time, events = scene.steps * scene.step, 0
        now = moment_at(around, time + 0.5 * scene.step)
        if bodies.size > 1:
            if scene.steps % arena.float_interval == 0 and not arena.is_full:  # not twice, when the step is tried again
                move_floats(around, now, arena, bodies, index)
            find_neighbours(arena, bodies, pairs, index, states, time, scene.step)
            if arena.is_full:
                return taken
            events = collide(arena, bodies, pairs, index, models, states, now.level, scene.steps, scene.step)
        for i in range(states.size):
            model, state, intent = models[i], states[i], intents[i]
            if intent.mode != MANUAL:
                if intent.due <= 0:
                    run_autopilot(model, pilots[i], intent, state, waypoints, intent.waited * scene.step)
                    intent.due, intent.waited = pilots[i].interval, 0
                intent.due -= 1
                intent.waited += 1
            step_vessel(around, now, model, state)
            events |= state.events
        scene.steps += 1
        if events:
            return taken + 1
    return -1
