"""Seeded sums of sinusoids that stand for a sea and for gusts."""

import math
import zlib
from functools import lru_cache

import numpy as np

from usv_sim.physics.layout import GRAVITY, GUSTS, WAVE_BLOCK, WAVES_PER_BLOCK, Array, blank

_GUST_EDGES = np.geomspace(1 / 600, 0.5, GUSTS + 1)  # Hz
ACROSS_GUST_SHARE = 0.75  # of the along-wind standard deviation


def random_stream(seed: int, *names: str) -> np.random.Generator:
    """One seed, split by name, so that a new user of randomness changes no other stream."""
    return np.random.default_rng([seed, *(zlib.crc32(name.encode()) for name in names)])


def jonswap(relative_frequency: Array, peakedness: float) -> Array:
    """The spectrum's shape (DNV-RP-C205) against frequency over peak frequency."""
    x = relative_frequency
    width = np.where(x <= 1, 0.07, 0.09)
    return x**-5 * np.exp(-1.25 * x**-4) * peakedness ** np.exp(-((x - 1) ** 2) / (2 * width**2))


def _cumulative(values: Array, density: Array) -> tuple[Array, Array]:
    total = np.cumsum(density)
    return (total - density / 2) / total[-1], values


@lru_cache(16)
def _frequencies(peakedness: float) -> tuple[Array, Array]:
    relative = np.linspace(0.5, 3.0, 1000)
    return _cumulative(relative, jonswap(relative, peakedness))


@lru_cache(16)
def _directions(spreading: float) -> tuple[Array, Array]:
    offsets = np.linspace(-math.pi, math.pi, 1441)
    return _cumulative(offsets, np.cos(offsets / 2) ** (2 * spreading) + 1e-12)


def spread(spreading: float, shares: Array) -> Array:
    """The angles from the mean direction below which these shares of a cos-2s sea's energy lie."""
    return np.interp(shares, *_directions(spreading))


def irregular_sea(
    height: float, period: float, bearing: float, peakedness: float, spreading: float, count: int, seed: int
) -> Array:
    """Wave blocks for a JONSWAP sea with cos-2s spreading, travelling towards `bearing`.

    Components have equal energy, so they crowd at the peak and the significant height is exact. Each frequency is
    drawn inside its bin, so the sea never repeats.
    """
    random = random_stream(seed, "waves")
    shares = (np.arange(count) + random.uniform(0.2, 0.8, count)) / count
    omega = np.interp(shares, *_frequencies(peakedness)) * math.tau / period
    # Golden-ratio steps give every band of frequencies the whole fan of directions.
    shares = (random.uniform() + np.arange(count) * (math.sqrt(5) - 1) / 2) % 1
    direction = bearing + spread(spreading, shares)
    return wave_blocks(np.full(count, height / math.sqrt(8 * count)), omega, direction, random.uniform(size=count))


def regular_sea(height: float, period: float, bearing: float) -> Array:
    """One sinusoid of this crest-to-trough height, as in a test tank."""
    return wave_blocks(np.array([height / 2]), np.array([math.tau / period]), np.array([bearing]), np.zeros(1))


def wave_blocks(amplitude: Array, omega: Array, direction: Array, phase: Array) -> Array:
    """Deep-water waves; `phase` is in turns."""
    k = omega**2 / GRAVITY
    k_north, k_east = k * np.cos(direction), k * np.sin(direction)
    fields = {
        "turns_north": k_north / math.tau,
        "turns_east": k_east / math.tau,
        "frequency": omega / math.tau,
        "phase": phase,
        "amplitude": amplitude,
        "k_north": k_north,
        "k_east": k_east,
        "k": k,
        "omega": omega,
        "g_over_omega": GRAVITY / omega,
    }
    blocks = blank(WAVE_BLOCK, math.ceil(omega.size / WAVES_PER_BLOCK))
    for name, values in fields.items():
        blocks[name].flat[: omega.size] = values
    return blocks


def npd(frequency: Array, speed: float) -> Array:
    """The NPD (Frøya) gust spectrum at 10 m, in (m/s)²/Hz."""
    reduced = 172 * frequency * (speed / 10) ** -0.75
    return 320 * (speed / 10) ** 2 / (1 + reduced**0.468) ** (5 / (3 * 0.468))


def gusts(speed: float, seed: int) -> tuple[Array, Array, Array, Array]:
    """Frequencies, phases in turns, and amplitudes along and across the wind as fractions of its speed."""
    random = random_stream(seed, "gusts")
    edges = _GUST_EDGES
    frequency = edges[:-1] + np.diff(edges) * random.uniform(0.2, 0.8, GUSTS)
    along = np.sqrt(2 * npd(frequency, speed) * np.diff(edges)) / speed
    across = ACROSS_GUST_SHARE * along * random.choice([-1, 1], GUSTS)
    return frequency, random.uniform(size=GUSTS), along, across
