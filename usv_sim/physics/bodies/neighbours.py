"""The broad phase: a list of the pairs that are near, made anew only once something has moved out of its skin.

Fixed and moored bodies are in a grid. Vessels and drifting bodies roam, and are hashed by cell at each listing.
"""

import math

from usv_sim.physics.bodies.layout import IGNORE, MOORED
from usv_sim.physics.compiler import kernel, subroutine
from usv_sim.physics.frames import clamp
from usv_sim.physics.layout import Array, Record

_ROW_STRIDE = 1_000_003  # a prime, so that a column of cells is spread over all the buckets


@subroutine
def _consider(arena: Record, bodies: Array, pairs: Array, first: int, second: int) -> None:
    a, b = bodies[first], bodies[second]
    apart = (a.listed_north - b.listed_north) ** 2 + (a.listed_east - b.listed_east) ** 2
    if apart > (a.reach + a.skin + b.reach + b.skin) ** 2:
        return
    response = min(a.responses[b.channel], b.responses[a.channel])
    first, second = min(first, second), max(first, second)
    kept = bodies[first if bodies[first].reach < bodies[second].reach else second].kept
    while kept and (pairs[kept - 1].first != first or pairs[kept - 1].second != second):
        kept = pairs[kept - 1].next_kept
    if kept or response == IGNORE:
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
def _search_grid(arena: Record, bodies: Array, pairs: Array, index: Array, first: int) -> None:
    body = bodies[first]
    north, east, reach = body.listed_north, body.listed_east, body.reach + body.skin
    body.searched = arena.query = arena.query + 1
    west = _cell(arena.west, arena.cell, arena.columns, east - reach)
    beyond = _cell(arena.west, arena.cell, arena.columns, east + reach) + 1
    for row in range(
        _cell(arena.south, arena.cell, arena.rows, north - reach),
        _cell(arena.south, arena.cell, arena.rows, north + reach) + 1,
    ):
        for at in range(index[row * arena.columns + west], index[row * arena.columns + beyond]):
            other = bodies[index[at]]
            has_found_us = body.motion == MOORED and other.searched > arena.listed_at
            if other.seen != arena.query and not has_found_us:
                other.seen = arena.query
                _consider(arena, bodies, pairs, first, index[at])


@kernel
def _hashed(body: Record, offset: float, cell: float) -> int:
    return math.floor((body.listed_north - offset) / cell) * _ROW_STRIDE + math.floor(
        (body.listed_east - offset) / cell
    )


@subroutine
def list_pairs(arena: Record, bodies: Array, pairs: Array, index: Array) -> None:
    """Anew if `is_stale`, keeping those that touch. Otherwise it only adds those of moored bodies that have woken.

    Sets `is_full` if `pairs` is too short; it can then be called again.
    """
    if arena.is_stale:
        listed, start, count, cell = arena.pair_count, arena.roamers, arena.roamer_count, 0.0
        arena.pair_count, arena.is_full, arena.listed_at, arena.is_stirred = 0, False, arena.query, True
        for i in range(listed):
            bodies[pairs[i].first].kept = bodies[pairs[i].second].kept = 0
        for i in range(listed):
            if pairs[i].is_touching:
                first, second = bodies[pairs[i].first], bodies[pairs[i].second]
                smaller = first if first.reach < second.reach else second  # a wall may touch thousands
                pairs[i].next_kept, smaller.kept = smaller.kept, arena.pair_count + 1
                pairs[arena.pair_count] = pairs[i]
                arena.pair_count += 1

        buckets = index[arena.buckets : arena.buckets + count]
        for at in range(start, start + count):
            body = bodies[index[at]]
            body.listed_north, body.listed_east, buckets[at - start] = body.north, body.east, -1
            cell += 5.0 * (body.reach + body.skin) / count
        for at in range(start, start + count):
            body = bodies[index[at]]
            bucket = _hashed(body, 0.0, cell) % buckets.size
            body.next_in_bucket, buckets[bucket] = buckets[bucket], index[at]
        for at in range(start, start + count):
            number, body = index[at], bodies[index[at]]
            _search_grid(arena, bodies, pairs, index, number)
            # Of two roamers the wider finds the other, which is then within twice its own reach.
            reach = body.reach + body.skin
            corner, side = _hashed(body, 2.0 * reach, cell), int(4.0 * reach / cell) + 2
            for i in range(min(side * side, count)):
                found = buckets[(corner + i // side * _ROW_STRIDE + i % side) % count if side * side < count else i]
                while found >= 0:
                    other = bodies[found]
                    is_ours = other.reach + other.skin < reach or (other.reach + other.skin == reach and found < number)
                    if is_ours and other.seen != arena.query:
                        other.seen = arena.query
                        _consider(arena, bodies, pairs, number, found)
                    found = other.next_in_bucket
    for at in range(arena.awake, arena.awake + arena.awake_count):
        if bodies[index[at]].motion == MOORED and bodies[index[at]].searched <= arena.listed_at:
            _search_grid(arena, bodies, pairs, index, index[at])
    arena.is_stale, arena.has_woken = arena.is_full, False
