"""Questions about a vessel's present state. None of them is on the step's path."""

import math

from usv_sim.physics.compiler import entry, kernel
from usv_sim.physics.contact import find_contacts
from usv_sim.physics.forces.buoyancy import pressure_force
from usv_sim.physics.frames import plus, plus6, rotation, times6, to_world, unpack, vector
from usv_sim.physics.layout import Array, Record, Vector6
from usv_sim.physics.sea import water_under
from usv_sim.physics.step import acceleration_from, loads_on, wind_on
from usv_sim.physics.terrain import sample
from usv_sim.physics.weather import Surroundings, moment_at, wind_at


@entry
def measure_loads(
    scenes: Array, waves: Array, heights: Array, fields: Array, models: Array, states: Array
) -> tuple[Vector6, ...]:
    """The wrenches in the order of CAUSES, then the acceleration and the velocity through the water.

    Give it a copy of the state: finding the forces leaves notes there for the autopilot.
    """
    around, model, state = Surroundings(scenes[0], waves, heights, fields), models[0], states[0]
    now = moment_at(around, around.scene.steps * around.scene.step)
    position, attitude, velocity = unpack(state.motion)
    turn = rotation(attitude)
    water = water_under(around, now, 0.0, model, state, position, turn)
    wind = wind_on(model, water, wind_at(around, now, water.place), turn, velocity)
    loads = loads_on(model, state, water, wind, position, turn, velocity, 0.0)
    calm = pressure_force(model, position[2] + now.level, turn[2])[0]
    return (
        loads.gravity,
        calm,
        plus6(plus6(loads.pressure, times6(calm, -1.0)), loads.water_inertia),
        loads.hull,
        loads.propeller,
        loads.rudder,
        loads.wind,
        loads.contact,
        loads.external,
        acceleration_from(model, loads, velocity),
        loads.through_water,
    )


@entry
def settle(
    scenes: Array, waves: Array, heights: Array, fields: Array, models: Array, states: Array
) -> tuple[float, ...]:
    """Find the contacts of a vessel that has just been put somewhere.

    Returns the height of the water that it feels there, and that water's velocity north, east and down.
    """
    scene, model, state = scenes[0], models[0], states[0]
    state.ground.ceiling_north = math.inf
    find_contacts(scene.terrain, heights, model.shape, state, scene.step, 0.0)
    position, attitude, _ = unpack(state.motion)
    around = Surroundings(scene, waves, heights, fields)
    water = water_under(
        around, moment_at(around, scene.steps * scene.step), 0.0, model, state, position, rotation(attitude)
    )
    return water.elevation, water.current[0] + water.orbital[0], water.current[1] + water.orbital[1], -water.rise


@kernel
def clearance_of(terrain: Record, heights: Array, points: Array, motion: Array) -> float:
    """The least height of any of a hull's points above the ground."""
    position, attitude, _ = unpack(motion)
    turn = rotation(attitude)
    least = math.inf
    for i in range(points.shape[0]):
        place = plus(position, to_world(turn, vector(points[i])))
        least = min(least, -place[2] - sample(terrain, heights, place[0], place[1])[0])
    return least


@entry
def least_clearance(terrains: Array, heights: Array, points: Array, motion: Array) -> float:
    return clearance_of(terrains[0], heights, points, motion)


@entry
def time_to_ground(
    terrains: Array, heights: Array, points: Array, motion: Array, depths: Array, level: float, horizon: float
) -> float:
    """Until the hull would touch on its present course and speed, floating at rest at this level; or infinity."""
    position, attitude, velocity = unpack(motion)
    turn, terrain = rotation(attitude), terrains[0]
    north, east, _ = to_world(turn, velocity[:3])
    stride = max(min(0.5 * terrain.spacing / (math.hypot(north, east) + 1e-100), horizon), horizon / 2000)
    soonest = math.inf
    for i in range(0 if terrain.endless else points.shape[0]):
        point = vector(points[i])
        place = plus(position, to_world(turn, point))
        height = level - depths[i]
        time, last = 0.0, 0.0
        while time < min(soonest, horizon) + stride:
            gap = height - sample(terrain, heights, place[0] + north * time, place[1] + east * time)[0]
            if gap <= 0.0:
                soonest = min(soonest, time + stride * gap / (last - gap) if time else 0.0)
                break
            time, last = time + stride, gap
    return soonest
