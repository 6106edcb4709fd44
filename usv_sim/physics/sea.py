"""The one wave function, at a point and as a hull feels it. Linear waves, carried along by the current."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import float32 as f32

from usv_sim.physics.compiler import entry, kernel, vector_kernel
from usv_sim.physics.grids import sample_grid
from usv_sim.physics.layout import WAVES_PER_BLOCK, Array, Matrix3, Record, Vector2, Vector3
from usv_sim.physics.trig import sin_cos
from usv_sim.physics.weather import Moment, Surroundings, current_at, depth_at, moment_at, weight_at

BREAKING_RATIO = 0.55  # the largest significant height per metre of depth
_MOST_SHOALING = 1.6


def _shoaling_table() -> Array:
    """The linear shoaling coefficient, against the square root of the deep-water k times the depth, from 0 to 2."""
    kh = np.linspace(1e-3, 6, 2000)
    coefficient = (np.tanh(kh) * (1 + 2 * kh / np.sinh(2 * kh))) ** -0.5
    table = np.interp(np.linspace(0, 2, 65), np.sqrt(kh * np.tanh(kh)), np.minimum(coefficient, _MOST_SHOALING))
    return np.append(table[:-1], [1.0, 1.0])


_SHOALING = _shoaling_table()


class Water(NamedTuple):
    """The plane that best fits the sea under a hull, at one instant. Pairs are north and east."""

    is_wavy: bool
    place: Vector2
    elevation: float  # up, at `place`
    slope: Vector2
    slope_rate: Vector2
    current: Vector2
    orbital: Vector2  # the waves' part of the water's velocity
    rise: float  # its upward velocity
    rise_rate: float


@vector_kernel
def _find_phases(block: Record, north: float, east: float, time: float, phases: Array) -> None:
    """A loop of its own: one double in a loop halves the width of all its vectors."""
    for i in range(WAVES_PER_BLOCK):
        turns = block.turns_north[i] * north + block.turns_east[i] * east - block.frequency[i] * time + block.phase[i]
        phases[i] = turns - np.rint(turns)


@kernel
def _block_weight(block: Record, fields: Array, now: Moment, place: Vector2, depth: float) -> float:
    """Its height here over that in the open sea: it fades in or out, is sheltered, shoals, and breaks."""
    weight, gain = weight_at(block, now.blend), 1.0
    if weight == 0.0 or depth <= 0.0:
        return 0.0
    if block.peak_k * depth < 4.0:
        at = 32.0 * math.sqrt(block.peak_k * depth)
        gain = _SHOALING[int(at)] + (at - int(at)) * (_SHOALING[int(at) + 1] - _SHOALING[int(at)])
    if block.shelter.frames:
        gain *= sample_grid(block.shelter, fields, place[0], place[1], 0.0)[0]
    return weight * min(gain, BREAKING_RATIO * depth / block.sea_height)


@vector_kernel
def _strip_response(x: f32) -> tuple[f32, f32]:
    """The mean of a sinusoid over a strip, and its best-fitting slope, as fractions of those at the strip's middle.

    `x` is the change of phase from the middle to either end.
    """
    turns = x * f32(1 / math.tau)
    sin, cos = sin_cos(turns - np.rint(turns))
    square = x * x
    is_short = square < f32(0.25)
    inverse = f32(1) / (f32(1) if is_short else x)
    mean = sin * inverse
    slope = f32(3) * (mean - cos) * inverse * inverse
    short_mean = f32(1) + square * (f32(-1 / 6) + square * f32(1 / 120))
    short_slope = f32(1) + square * (f32(-1 / 10) + square * f32(1 / 280))
    return (short_mean if is_short else mean), (short_slope if is_short else slope)


@vector_kernel
def _felt_block(block: Record, model: Record, bow: Vector2, phases: Array) -> tuple[Any, ...]:
    """One block's sums, along and across the hull.

    Each wave is averaged over the waterplane and weakened by the depth of the bottom (Froude-Krylov, with the Smith
    effect). That costs one sum per hull, where sampling the surface would cost one per cell.
    """
    bow_north, bow_east = f32(bow[0]), f32(bow[1])
    half_length, half_beam = f32(model.waterplane_half_length), f32(model.waterplane_half_beam)
    draft = f32(model.mean_draft)
    elevation = rise = rise_rate = slope_x = slope_y = rate_x = rate_y = flow_x = flow_y = f32(0)
    for i in range(WAVES_PER_BLOCK):
        sin, cos = sin_cos(phases[i])
        k_x = block.k_north[i] * bow_north + block.k_east[i] * bow_east
        k_y = block.k_east[i] * bow_north - block.k_north[i] * bow_east
        mean_x, fit_x = _strip_response(k_x * half_length)
        mean_y, fit_y = _strip_response(k_y * half_beam)
        kd = block.k[i] * draft
        growth = f32(1) + kd * (f32(1) + kd * (f32(1 / 2) + kd * (f32(1 / 6) + kd * f32(1 / 24))))  # exp(kd)
        amplitude = block.amplitude[i] / growth
        omega = block.omega[i]
        height = amplitude * mean_x * mean_y
        tilt_x, tilt_y = amplitude * k_x * fit_x * mean_y, amplitude * k_y * mean_x * fit_y
        elevation += height * cos
        rise += height * omega * sin
        rise_rate -= height * omega * omega * cos
        slope_x -= tilt_x * sin
        slope_y -= tilt_y * sin
        rate_x += tilt_x * omega * cos
        rate_y += tilt_y * omega * cos
        flow_x += tilt_x * block.g_over_omega[i] * cos
        flow_y += tilt_y * block.g_over_omega[i] * cos
    return elevation, rise, rise_rate, slope_x, slope_y, rate_x, rate_y, flow_x, flow_y


@kernel
def _add_turned(total: Vector2, bow: Vector2, weight: float, x: float, y: float) -> Vector2:
    return total[0] + weight * (x * bow[0] - y * bow[1]), total[1] + weight * (x * bow[1] + y * bow[0])


@kernel
def water_under(
    around: Surroundings, now: Moment, later: float, model: Record, state: Record, position: Vector3, turn: Matrix3
) -> Water:
    """`later` is the time since `now`."""
    waves = around.waves
    place = position[0] + turn[0][0] * model.waterplane_x, position[1] + turn[1][0] * model.waterplane_x
    depth = depth_at(around, now, place[0], place[1]) if waves.size or around.scene.has_flow else 0.0
    elevation, rise, rise_rate = now.level, 0.0, 0.0
    slope = slope_rate = orbital = (0.0, 0.0)
    if waves.size:
        level = math.sqrt(turn[0][0] ** 2 + turn[1][0] ** 2)
        bow = (turn[0][0] / level, turn[1][0] / level) if level > 1e-9 else (1.0, 0.0)
        north, east = place[0] - now.drift[0] - later * now.current[0], place[1] - now.drift[1] - later * now.current[1]
        for block in waves:
            weight = _block_weight(block, around.fields, now, place, depth)
            if weight > 0.0:
                _find_phases(block, north, east, now.time + later, state.phases)
                sums = _felt_block(block, model, bow, state.phases)
                elevation += weight * sums[0]
                rise += weight * sums[1]
                rise_rate += weight * sums[2]
                slope = _add_turned(slope, bow, weight, sums[3], sums[4])
                slope_rate = _add_turned(slope_rate, bow, weight, sums[5], sums[6])
                orbital = _add_turned(orbital, bow, weight, sums[7], sums[8])
    current = current_at(around, now, place, depth)
    return Water(waves.size > 0, place, elevation, slope, slope_rate, current, orbital, rise, rise_rate)


@vector_kernel
def _surface_block(block: Record, phases: Array) -> tuple[Any, ...]:
    elevation = slope_north = slope_east = f32(0)
    for i in range(WAVES_PER_BLOCK):
        sin, cos = sin_cos(phases[i])
        elevation += block.amplitude[i] * cos
        slope_north -= block.amplitude[i] * block.k_north[i] * sin
        slope_east -= block.amplitude[i] * block.k_east[i] * sin
    return elevation, slope_north, slope_east


@entry
def surface_many(
    scenes: Array,
    waves: Array,
    heights: Array,
    fields: Array,
    north: Array,
    east: Array,
    time: float,
    phases: Array,
    out: Array,
) -> None:
    """Fill each row of `out`; see `Sea.surface`."""
    around = Surroundings(scenes[0], waves, heights, fields)
    now = moment_at(around, time)
    for i in range(north.size):
        depth = depth_at(around, now, north[i], east[i])
        elevation, slope_north, slope_east, height = now.level, 0.0, 0.0, 0.0
        for block in waves:
            weight = _block_weight(block, fields, now, (north[i], east[i]), depth)
            if weight > 0.0:
                _find_phases(block, north[i] - now.drift[0], east[i] - now.drift[1], time, phases)
                sums = _surface_block(block, phases)
                elevation += weight * sums[0]
                slope_north += weight * sums[1]
                slope_east += weight * sums[2]
                height = max(height, weight * block.sea_height)
        out[i, 0], out[i, 1], out[i, 2], out[i, 3], out[i, 4] = elevation, slope_north, slope_east, height, depth
