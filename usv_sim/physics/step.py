"""One RK4 step of one vessel."""

import math
from typing import Any, NamedTuple

from usv_sim.physics.compiler import kernel
from usv_sim.physics.contact import find_contacts, ground_force
from usv_sim.physics.forces.buoyancy import pressure_force
from usv_sim.physics.forces.hull import flow_past, hull_force
from usv_sim.physics.forces.propulsors import propulsor_force
from usv_sim.physics.forces.rudders import rudder_force
from usv_sim.physics.forces.wind import wind_force
from usv_sim.physics.frames import (
    NO_WRENCH,
    cross,
    minus,
    plus,
    plus6,
    rotation,
    times,
    times6,
    to_body,
    to_world,
    unpack,
    vector,
    wrench_at,
)
from usv_sim.physics.layout import DIVERGED, GRAVITY, Matrix3, Record, Vector2, Vector3, Vector6
from usv_sim.physics.rigid_body import accelerate, added_momentum, attitude_rate, coriolis
from usv_sim.physics.sea import Water, water_under
from usv_sim.physics.servos import move_servos
from usv_sim.physics.weather import Moment, Surroundings, wind_at

MAX_SUBSTEPS = 1000


class Loads(NamedTuple):
    """The wrenches on a vessel, by cause."""

    gravity: Vector6
    pressure: Vector6  # buoyancy under the wavy surface
    water_inertia: Vector6  # the added mass, pushed by accelerating water
    hull: Vector6
    propeller: Vector6
    rudder: Vector6
    wind: Vector6
    contact: Vector6
    external: Vector6
    through_water: Vector6  # not a load: the velocity that they were found for


@kernel
def loads_on(
    model: Record,
    state: Record,
    water: Water,
    wind: Vector6,
    position: Vector3,
    turn: Matrix3,
    velocity: Vector6,
    later: float,
) -> Loads:
    """`later` is the time since the instant that `water` describes."""
    depth, down, surging = position[2] + water.elevation, turn[2], (0.0, 0.0, 0.0)
    stream = plus(times(turn[0], water.current[0]), times(turn[1], water.current[1]))
    spin = velocity[3:]
    if water.is_wavy:
        slope = water.slope[0] + later * water.slope_rate[0], water.slope[1] + later * water.slope_rate[1]
        north = position[0] - water.place[0] - later * water.current[0]
        east = position[1] - water.place[1] - later * water.current[1]
        depth += later * water.rise + slope[0] * north + slope[1] * east
        down = to_body(turn, (slope[0], slope[1], 1.0))
        surging = to_body(turn, (-GRAVITY * slope[0], -GRAVITY * slope[1], -water.rise_rate))
        orbital = to_body(turn, (water.orbital[0], water.orbital[1], -water.rise))
        stream = plus(stream, plus(orbital, times(surging, later)))
        spin = minus(spin, to_body(turn, (-water.slope_rate[1], water.slope_rate[0], 0.0)))
    through_water = minus(velocity[:3], stream) + spin

    flow = flow_past(model, through_water)
    propeller = propulsor_force(model, state, through_water, flow, depth, down)
    rudder = rudder_force(model, state, through_water, flow, depth, down)
    pressure, volume = pressure_force(model, depth, down)
    wet = min(1.0, volume * model.wetting)
    stream_rate = minus(times(surging, wet), cross(velocity[3:], stream))
    return Loads(
        wrench_at(vector(model.center_of_gravity), times(turn[2], model.mass * GRAVITY)),
        pressure,
        added_momentum(model, (*stream_rate, 0.0, 0.0, 0.0)),
        hull_force(model, through_water, flow, wet),
        propeller,
        rudder,
        wind,
        ground_force(model.shape, state.ground, position, turn, velocity),
        _external(state, turn),
        through_water,
    )


@kernel
def acceleration_from(model: Record, loads: Loads, velocity: Vector6) -> Vector6:
    # The terms that take longest to find come last.
    total = plus6(times6(coriolis(model, velocity, loads.through_water), -1.0), plus6(loads.gravity, loads.external))
    total = plus6(plus6(plus6(total, loads.contact), loads.wind), plus6(loads.pressure, loads.water_inertia))
    return accelerate(model, plus6(plus6(plus6(total, loads.hull), loads.propeller), loads.rudder))


@kernel
def wind_on(model: Record, water: Water, wind: Vector2, turn: Matrix3, velocity: Vector6) -> Vector6:
    """The wind's load. At the hull's height the air has been slowed towards the speed of the water."""
    current, exposure = water.current, model.windage.exposure
    air = current[0] + exposure * (wind[0] - current[0]), current[1] + exposure * (wind[1] - current[1]), 0.0
    u, v, _ = minus(velocity[:3], to_body(turn, air))
    return wind_force(model.windage, model.length, u, v)


@kernel
def _external(state: Record, turn: Matrix3) -> Vector6:
    if not state.is_pushed:
        return NO_WRENCH
    force, torque = vector(state.push[0]), vector(state.push[1])
    return to_body(turn, force) + to_body(turn, torque) if state.push_is_in_world else force + torque


@kernel
def _shift(a: Any, rate: Any, t: float) -> Any:
    """a + rate t, for the 13 numbers of a motion."""
    pose = plus6(a[:6], times6(rate[:6], t))
    return (*pose, a[6] + rate[6] * t, *plus6(a[7:], times6(rate[7:], t)))


@kernel
def _runge_kutta(model: Record, state: Record, water: Water, wind: Vector6, h: float) -> None:
    position, attitude, velocity = unpack(state.motion)
    start = position + attitude + velocity
    trial = end = start
    for stage in range(4):
        attitude, velocity = trial[3:7], trial[7:]
        turn = rotation(attitude)
        later = -0.5 * h if stage == 0 else 0.5 * h if stage == 3 else 0.0
        loads = loads_on(model, state, water, wind, trial[:3], turn, velocity, later)
        rate = (
            to_world(turn, velocity[:3])
            + attitude_rate(attitude, velocity[3:])
            + acceleration_from(model, loads, velocity)
        )
        end = _shift(end, rate, h / 6.0 if stage == 0 or stage == 3 else h / 3.0)
        trial = _shift(start, rate, h if stage == 2 else 0.5 * h)

    # One Newton step towards unit length is enough, as the quaternion has only just left it.
    norm = 1.5 - 0.5 * (end[3] ** 2 + end[4] ** 2 + end[5] ** 2 + end[6] ** 2)
    for i in range(13):
        value = end[i] * norm if 3 <= i < 7 else end[i]
        state.motion[i] = 0.0 if abs(value) < 1e-30 else value  # denormal numbers are slow


@kernel
def step_vessel(around: Surroundings, now: Moment, model: Record, state: Record) -> None:
    """Advance by `scene.step`, in as many parts as the vessel's fastest mode needs. `now` is its middle.

    The sea, the actuators and the wind's load are found once in each part; all else is in each RK4 stage.
    """
    scene = around.scene
    u, v, w, p, q, r = unpack(state.motion)[2]
    speed = abs(u) + abs(v) + abs(w) + model.length * (abs(p) + abs(q) + abs(r))
    rate = model.rate + model.rate_per_speed * speed
    if state.ground.near_count:
        rate = max(rate, model.shape.rate)
    if not rate * scene.step <= MAX_SUBSTEPS:
        state.events |= DIVERGED
        return
    parts, h = 1, scene.step
    if rate * h > 1.0:
        parts = math.ceil(rate * h)
        h /= parts

    for part in range(parts):
        move_servos(model, state, h)
        position, attitude, velocity = unpack(state.motion)
        turn = rotation(attitude)
        halfway = plus(position, times(to_world(turn, velocity[:3]), 0.5 * h))
        water = water_under(around, now, (part + 0.5) * h - 0.5 * scene.step, model, state, halfway, turn)
        wind = wind_at(around, now, water.place)
        _runge_kutta(model, state, water, wind_on(model, water, wind, turn, velocity), h)
        find_contacts(scene.terrain, around.heights, model.shape, state, scene.step, h)
