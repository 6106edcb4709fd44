"""The sun, the sky's colour, haze, and the noise that textures everything."""

import math
from functools import cache

import numpy as np

from usv_sim.physics.compiler import kernel
from usv_sim.physics.frames import minus, plus, times
from usv_sim.physics.layout import Array, Vector3

_SUN_BEARING, _SUN_HEIGHT = math.radians(255), math.radians(36)
SUN = (
    math.cos(_SUN_HEIGHT) * math.cos(_SUN_BEARING),
    math.cos(_SUN_HEIGHT) * math.sin(_SUN_BEARING),
    -math.sin(_SUN_HEIGHT),
)
HORIZON, ZENITH = (0.76, 0.85, 0.92), (0.13, 0.41, 0.76)
HAZE_DISTANCE = 5500.0  # m, at which half of a colour is haze
TILE = 256


@kernel
def mix(a: Vector3, b: Vector3, share: float) -> Vector3:
    return plus(a, times(minus(b, a), share))


@kernel
def sky_color(up: float) -> Vector3:
    """`up` is the sine of the angle above the horizon."""
    return mix(HORIZON, ZENITH, 1.22 * up / (up + 0.22))


@kernel
def hazed(color: Vector3, distance: float) -> Vector3:
    return mix(color, HORIZON, distance / (distance + HAZE_DISTANCE))


@kernel
def lit(color: Vector3, normal: Vector3, sunlight: float) -> Vector3:
    """Warm light from the sun, as much of it as is not shadowed, and cool light from the sky."""
    sun = sunlight * max(normal[0] * SUN[0] + normal[1] * SUN[1] + normal[2] * SUN[2], 0.0)
    sky = 0.56 - 0.13 * normal[2]
    return color[0] * (0.93 * sky + 0.56 * sun), color[1] * (sky + 0.5 * sun), color[2] * (1.1 * sky + 0.38 * sun)


@kernel
def store(target: Array, i: int, value: Vector3) -> None:
    target[i, 0], target[i, 1], target[i, 2] = value


def tiling_noise(seed: int, size: int, falloff: float, longest: float, shortest: float) -> Array:
    """A square that repeats, with unit variance, and wavelengths between these shares of its side."""
    k = np.hypot(*np.meshgrid(np.fft.rfftfreq(size, 1 / size), np.fft.fftfreq(size, 1 / size))) + 1e-9
    strength = k**-falloff * np.exp(-((k * shortest) ** 2) - (k * longest) ** -4.0)
    noise = np.fft.irfft2(strength * np.fft.rfft2(np.random.default_rng(seed).standard_normal((size, size))))
    return noise / noise.std()


def as_tile(channels: list[Array]) -> Array:
    """Three squares of noise, laid out for `noise_at`."""
    return np.pad(np.stack(channels, axis=-1), [(0, 1), (0, 1), (0, 0)], mode="wrap").astype(np.float32)


@cache
def noise_tile() -> Array:
    """Three channels: the two slopes of a patch of ripples, and plain noise."""
    ripples = tiling_noise(1, TILE, 1.9, 1 / 5, 1 / 30)
    slopes = [np.roll(ripples, -1, axis) - np.roll(ripples, 1, axis) for axis in (0, 1)]
    return as_tile([*(slope / slope.std() for slope in slopes), tiling_noise(2, TILE, 1.15, 1 / 4, 1 / 60)])


@kernel
def _texel(tile: Array, i: np.uint32, j: np.uint32, weight: np.float32) -> Vector3:
    return tile[i, j, 0] * weight, tile[i, j, 1] * weight, tile[i, j, 2] * weight


@kernel
def noise_at(tile: Array, north: float, east: float, size: float) -> Vector3:
    """With the tile repeated every `size` metres. Unsigned indices spare the check for negative ones."""
    row, column = north * (TILE / size), east * (TILE / size)
    whole_row, whole_column = np.floor(row), np.floor(column)
    i, j = np.uint32(int(whole_row) & (TILE - 1)), np.uint32(int(whole_column) & (TILE - 1))
    next_i, next_j = np.uint32(i + 1), np.uint32(j + 1)
    a, b, one = np.float32(row - whole_row), np.float32(column - whole_column), np.float32(1)
    first = plus(_texel(tile, i, j, (one - a) * (one - b)), _texel(tile, i, next_j, (one - a) * b))
    return times(plus(first, plus(_texel(tile, next_i, j, a * (one - b)), _texel(tile, next_i, next_j, a * b))), 1.0)
