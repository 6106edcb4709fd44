"""The loop that advances a fleet: the one way into the compiled step, for one vessel or a thousand."""

from usv_sim.control.autopilot import run_autopilot
from usv_sim.control.layout import MANUAL
from usv_sim.control.team import HAS_EVENTS, SIZE, meet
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
    history: Array,
    team: Array,
    member: int,
    steps: int,
) -> int:
    """Returns -1 after all the steps. Otherwise it needs Python, and returns how many it took.

    That is after a step that flagged an event, or before one for which `pairs` is too short. Each member of the team
    calls it, and moves its own share of the vessels; member 0 also finds the collisions.
    """
    scene, arena, size = scenes[0], arenas[0], team[SIZE]
    around, first = Surroundings(scene, waves, heights, fields), scene.steps
    share = range(states.size * member // size, states.size * (member + 1) // size)
    for taken in range(steps):
        step, events = first + taken, 0
        time = step * scene.step
        now = moment_at(around, time + 0.5 * scene.step)
        if bodies.size > 1:
            if member == 0:
                if step % arena.float_interval == 0 and not arena.is_full:  # not twice, when the step is tried again
                    move_floats(around, now, arena, bodies, index)
                find_neighbours(arena, bodies, pairs, index, states, time, scene.step)
                if not arena.is_full:
                    events = collide(arena, bodies, pairs, index, models, states, now.level, step, scene.step)
            if not meet(team, size, 2 * taken + 1) or arena.is_full:
                return taken
        slot = (step + 1) & (len(history) - 1)
        for i in share:
            state, intent = states[i], intents[i]
            model, pilot = models[state.kind], pilots[state.kind]
            if intent.mode != MANUAL:
                if intent.due <= 0:
                    run_autopilot(model, pilot, intent, state, waypoints, intent.waited * scene.step)
                    intent.due, intent.waited = pilot.interval, 0
                intent.due -= 1
                intent.waited += 1
            step_vessel(around, now, model, state)
            events |= state.events
            for j in range(13):
                history[slot, i, j] = state.motion[j]
        if events:
            team[HAS_EVENTS] = True
        meet(team, size, 2 * taken + 2)
        if member == 0:
            scene.steps += 1
        if team[HAS_EVENTS]:
            return taken + 1
    return -1
