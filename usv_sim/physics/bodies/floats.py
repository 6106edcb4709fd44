"""Moored and drifting obstacles. They are point masses, and are stepped only for a while after being struck."""

import math

from usv_sim.physics.bodies.layout import DRIFTING, MOORED, VESSEL
from usv_sim.physics.compiler import kernel, subroutine
from usv_sim.physics.layout import Array, Record, Vector2
from usv_sim.physics.weather import Moment, Surroundings, current_at, depth_at, wind_at


@kernel
def place_of(body: Record, time: float) -> Vector2:
    return body.north + body.speed_north * (time - body.stamp), body.east + body.speed_east * (time - body.stamp)


@kernel
def catch_up(body: Record, time: float) -> None:
    body.north, body.east = place_of(body, time)
    body.stamp = time


@kernel
def wake(arena: Record, bodies: Array, index: Array, number: int, time: float) -> None:
    body = bodies[number]
    if body.motion != MOORED and body.motion != DRIFTING:
        return
    catch_up(body, time)
    if not body.is_awake:
        body.is_awake = arena.has_woken = True
        index[arena.awake + arena.awake_count] = number
        arena.awake_count += 1


@subroutine
def _drift(around: Surroundings, now: Moment, body: Record) -> Vector2:
    place = body.north, body.east
    current, wind = (
        current_at(around, now, place, depth_at(around, now, body.north, body.east)),
        wind_at(around, now, place),
    )
    return current[0] + body.leeway * (wind[0] - current[0]), current[1] + body.leeway * (wind[1] - current[1])


@subroutine
def _stop_if_stranded(around: Surroundings, now: Moment, body: Record, duration: float) -> None:
    ahead = depth_at(around, now, body.north + duration * body.speed_north, body.east + duration * body.speed_east)
    if ahead < body.bottom and ahead <= depth_at(around, now, body.north, body.east):
        body.speed_north = body.speed_east = 0.0


@kernel
def _step_awake(around: Surroundings, now: Moment, body: Record, time: float, step: float) -> bool:
    """Returns whether it has settled."""
    catch_up(body, time)
    share, offset = 1.0 - math.exp(-body.drag_rate * step), 0.0
    if body.motion == MOORED:
        north, east = body.north - body.home_north, body.east - body.home_east
        offset = math.sqrt(north * north + east * east)
        if offset > body.scope:  # the chain is taut
            north, east = north * body.scope / offset, east * body.scope / offset
            body.north, body.east, share = body.home_north + north, body.home_east + east, 1.0
        wanted = -0.3 * body.drag_rate * north, -0.3 * body.drag_rate * east
    else:
        wanted = _drift(around, now, body)
    body.speed_north += share * (wanted[0] - body.speed_north)
    body.speed_east += share * (wanted[1] - body.speed_east)
    if body.motion == DRIFTING:
        _stop_if_stranded(around, now, body, step)
    lag = abs(wanted[0] - body.speed_north) + abs(wanted[1] - body.speed_east)
    is_settled = not body.touching and lag / body.drag_rate + offset < 0.01 * body.reach
    if is_settled and body.motion == MOORED:
        body.north, body.east, body.speed_north, body.speed_east = body.home_north, body.home_east, 0.0, 0.0
    return is_settled


@kernel
def cover(arena: Record, body: Record, interval: float) -> None:
    """See that a roaming body, just brought up to date, cannot leave its skin before it is next looked at."""
    travel = interval * (abs(body.speed_north) + abs(body.speed_east))
    if abs(body.north - body.listed_north) + abs(body.east - body.listed_east) + travel > body.skin:
        lead = 3.0
        if body.motion == VESSEL:  # each listing takes in every drifter, so among many a thicker skin is cheaper
            lead += 60.0 * (arena.drifter_count / (arena.roamer_count - arena.drifter_count)) ** (1 / 3)
        body.skin, arena.is_stale = body.reach + lead * travel, True


@subroutine
def move_floats(around: Surroundings, now: Moment, arena: Record, bodies: Array, index: Array) -> None:
    """Call it every `float_interval` steps."""
    time = around.scene.steps * around.scene.step
    short, long = around.scene.step * arena.float_interval, around.scene.step * arena.drift_interval
    awake = 0
    for at in range(arena.awake, arena.awake + arena.awake_count):
        body = bodies[index[at]]
        body.is_awake = not _step_awake(around, now, body, time, short)
        if body.motion == DRIFTING:
            cover(arena, body, short if body.is_awake else long)
        if body.is_awake:
            index[arena.awake + awake] = index[at]
            awake += 1
    arena.awake_count = awake

    if arena.drifter_count and around.scene.steps % arena.drift_interval == 0:
        for number in index[arena.roamers : arena.roamers + arena.roamer_count]:
            body = bodies[number]
            if body.motion == DRIFTING and not body.is_awake:
                catch_up(body, time)
                body.speed_north, body.speed_east = _drift(around, now, body)
                _stop_if_stranded(around, now, body, long)
                cover(arena, body, long)
