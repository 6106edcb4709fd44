"""The broad phase: a list of the pairs that are near, made anew only once something has moved out of its skin.

Fixed and moored bodies are in a grid. Vessels and drifting bodies roam, and find each other by sorting and sweeping.
"""

from usv_sim.physics.bodies.layout import IGNORE, MOORED
from usv_sim.physics.compiler import kernel, subroutine
from usv_sim.physics.frames import clamp
from usv_sim.physics.layout import Array, Record


@subroutine
def _consider(arena: Record, bodies: Array, pairs: Array, kept: int, first: int, second: int) -> None:
    a, b = bodies[first], bodies[second]
    response = min(a.responses[b.channel], b.responses[a.channel])
    apart = (a.listed_north - b.listed_north) ** 2 + (a.listed_east - b.listed_east) ** 2
    if response == IGNORE or apart > (a.reach + a.skin + b.reach + b.skin) ** 2:
        return
    first, second = min(first, second), max(first, second)
    if a.touching and b.touching:
        for i in range(kept):
            if pairs[i].first == first and pairs[i].second == second:
                return
    if arena.pair_count == pairs.size:
        arena.is_full = True
        return
    pair = pairs[arena.pair_count]
    pair.first, pair.second, pair.response, pair.is_touching, pair.event = first, second, response, False, 0
    arena.pair_count += 1


@kernel
def _cell(start: float, size: float, count: int, place: float) -> int:
    return int(clamp((place - start) / size, 0.0, count - 1.0))


@subroutine
def _search_grid(arena: Record, bodies: Array, pairs: Array, index: Array, kept: int, first: int) -> None:
    body = bodies[first]
    north, east, reach = body.listed_north, body.listed_east, body.reach + body.skin
    arena.query += 1
    for row in range(
        _cell(arena.south, arena.cell, arena.rows, north - reach),
        _cell(arena.south, arena.cell, arena.rows, north + reach) + 1,
    ):
        west = row * arena.columns + _cell(arena.west, arena.cell, arena.columns, east - reach)
        for at in range(
            index[west], index[row * arena.columns + _cell(arena.west, arena.cell, arena.columns, east + reach) + 1]
        ):
            other = bodies[index[at]]
            finds_us = body.motion == MOORED and other.is_awake and index[at] <= first
            if other.seen != arena.query and not finds_us:
                other.seen = arena.query
                _consider(arena, bodies, pairs, kept, first, index[at])


@kernel
def _along(body: Record) -> float:
    """Along a skew line, so that boats in a row or a column do not all fall on one spot."""
    return 0.8575 * body.listed_north + 0.5145 * body.listed_east


@kernel
def _start_of(body: Record) -> float:
    return _along(body) - body.reach - body.skin


@subroutine
def list_pairs(arena: Record, bodies: Array, pairs: Array, index: Array) -> None:
    """Pairs that are touching are kept. Sets `is_full` if `pairs` is too short; it can then be called again."""
    kept = 0
    for i in range(arena.pair_count):
        if pairs[i].is_touching:
            pairs[kept] = pairs[i]
            kept += 1
    arena.pair_count, arena.is_full = kept, False

    roamers = index[arena.roamers : arena.roamers + arena.roamer_count]
    for number in roamers:
        bodies[number].listed_north, bodies[number].listed_east = bodies[number].north, bodies[number].east
    for i in range(1, roamers.size):  # by insertion, as they are nearly in order from the last time
        number, j = roamers[i], i
        while j and _start_of(bodies[roamers[j - 1]]) > _start_of(bodies[number]):
            roamers[j] = roamers[j - 1]
            j -= 1
        roamers[j] = number
    for i in range(roamers.size):
        body = bodies[roamers[i]]
        _search_grid(arena, bodies, pairs, index, kept, roamers[i])
        for j in range(i + 1, roamers.size):
            if _start_of(bodies[roamers[j]]) > _along(body) + body.reach + body.skin:
                break
            _consider(arena, bodies, pairs, kept, roamers[i], roamers[j])
    for number in index[arena.awake : arena.awake + arena.awake_count]:
        if bodies[number].motion == MOORED:
            _search_grid(arena, bodies, pairs, index, kept, number)
    arena.is_stale = arena.is_full
