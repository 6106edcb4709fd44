"""Wind, current and tide, at a time and at a place.

The weather is a weighted sum of layers. A change moves each weight evenly from one value to another.
"""

import math
from typing import NamedTuple

from numpy import float32 as f32

from usv_sim.physics.compiler import entry, kernel, vector_kernel
from usv_sim.physics.frames import clamp, smoothstep
from usv_sim.physics.grids import sample_grid
from usv_sim.physics.layout import GUSTS, Array, Record, Vector2
from usv_sim.physics.limits import CONSTITUENTS
from usv_sim.physics.terrain import sample
from usv_sim.physics.trig import phase_sin_cos


class Surroundings(NamedTuple):
    scene: Record
    waves: Array
    heights: Array
    fields: Array  # the values of every GRID, end to end


class Moment(NamedTuple):
    """What is the same everywhere at one time. Pairs are north and east."""

    time: float
    blend: float
    level: float  # of the still water, above the datum
    level_rate: float
    wind: Vector2  # the air's velocity at 10 m
    current: Vector2  # offshore
    drift: Vector2  # how far that has carried the sea


@kernel
def weight_at(layer: Record, blend: float) -> float:
    return layer.weight_after + (1.0 - blend) * (layer.weight_before - layer.weight_after)


@vector_kernel
def _gusty_wind(weather: Record, time: float) -> Vector2:
    along = across = f32(0)
    if weather.gusty:
        for i in range(GUSTS):
            sin, cos = phase_sin_cos(weather.gust_frequency[i] * time + weather.gust_phase[i])
            along += weather.gust_along[i] * cos
            across += weather.gust_across[i] * sin
    north, east = weather.wind[0], weather.wind[1]
    return north + north * along - east * across, east + east * along + north * across


@vector_kernel
def _tide_at(tide: Record, fields: Array, time: float) -> Vector2:
    if tide.rows:
        place = clamp((time - tide.start) / tide.interval, 0.0, tide.rows - 1.0)
        i = tide.offset + min(int(place), tide.rows - 2)
        change = 1.0 * fields[i + 1] - fields[i]
        is_inside = 0.0 < place < tide.rows - 1.0
        return fields[i] + (place + tide.offset - i) * change, change / tide.interval if is_inside else 0.0
    level = rate = f32(0)
    if tide.is_harmonic:
        for i in range(CONSTITUENTS):
            sin, cos = phase_sin_cos(tide.frequency[i] * time + tide.phase[i])
            level += tide.amplitude[i] * cos
            rate -= tide.amplitude[i] * f32(tide.frequency[i]) * sin
    return tide.mean + level, math.tau * float(rate)


@kernel
def moment_at(around: Surroundings, time: float) -> Moment:
    scene = around.scene
    elapsed = time - scene.blend_start
    blend = clamp(elapsed / scene.blend_time, 0.0, 1.0)
    time_before = min(elapsed, scene.blend_time) * (1.0 - 0.5 * blend)  # the integral of 1 - blend
    wind, current, drift = (0.0, 0.0), (0.0, 0.0), (scene.drift[0], scene.drift[1])
    for i in range(scene.layer_count):
        layer = scene.layers[i]
        weight = weight_at(layer, blend)
        carried = layer.weight_before * time_before + layer.weight_after * (elapsed - time_before)
        drift = drift[0] + carried * layer.current[0], drift[1] + carried * layer.current[1]
        if weight > 0.0:
            air = _gusty_wind(layer, time)
            wind = wind[0] + weight * air[0], wind[1] + weight * air[1]
            current = current[0] + weight * layer.current[0], current[1] + weight * layer.current[1]
    level, level_rate = _tide_at(scene.tide, around.fields, time)
    return Moment(time, blend, level, level_rate, wind, current, drift)


@kernel
def depth_at(around: Surroundings, now: Moment, north: float, east: float) -> float:
    return now.level - sample(around.scene.terrain, around.heights, north, east)[0]


@kernel
def _with(total: Vector2, weight: float, grid: Record, fields: Array, place: Vector2, frame: float) -> Vector2:
    if weight == 0.0 or grid.frames == 0:
        return total
    north, east = sample_grid(grid, fields, place[0], place[1], frame)
    return total[0] + weight * north, total[1] + weight * east


@kernel
def wind_at(around: Surroundings, now: Moment, place: Vector2) -> Vector2:
    return _with(now.wind, 1.0, around.scene.wind_forecast, around.fields, place, now.time)


@kernel
def current_at(around: Surroundings, now: Moment, place: Vector2, depth: float) -> Vector2:
    scene, fields, flow = around.scene, around.fields, now.current
    if not scene.has_flow:
        return flow
    if scene.offshore_flow.frames:
        # Its frames are the flows for a unit current to the north, the east, the south and the west.
        north, east = now.current
        flow = _with((0.0, 0.0), abs(north), scene.offshore_flow, fields, place, 0.0 if north > 0.0 else 2.0)
        flow = _with(flow, abs(east), scene.offshore_flow, fields, place, 1.0 if east > 0.0 else 3.0)
    # These are per unit of the tide's rate, and their frames are levels.
    flow = _with(flow, max(now.level_rate, 0.0), scene.flood, fields, place, now.level)
    flow = _with(flow, min(now.level_rate, 0.0), scene.ebb, fields, place, now.level)
    flow = _with(flow, 1.0, scene.current_forecast, fields, place, now.time)
    wet = smoothstep(depth / scene.shore_depth)  # the grids are coarser than the shore
    return wet * flow[0], wet * flow[1]


@entry
def air_and_water(
    scenes: Array, waves: Array, heights: Array, fields: Array, north: float, east: float, time: float
) -> tuple[Vector2, Vector2, Vector2, float]:
    """The wind and the current there, the drift of the sea, and the level."""
    around = Surroundings(scenes[0], waves, heights, fields)
    now = moment_at(around, time)
    current = current_at(around, now, (north, east), depth_at(around, now, north, east))
    return wind_at(around, now, (north, east)), current, now.drift, now.level
