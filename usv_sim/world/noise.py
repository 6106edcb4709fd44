"""Smooth seeded noise, for land that looks natural."""

import numpy as np
from scipy import ndimage

from usv_sim.physics.layout import Array

_LATTICE = 64


def fractal_noise(random: np.random.Generator, north: Array, east: Array, wavelength: float, octaves: int) -> Array:
    """About ±1. Each octave has half the wavelength and half the strength of the last, and is turned from it."""
    total = np.zeros(np.shape(north))
    for octave in range(octaves):
        angle, size = random.uniform(0, np.pi), wavelength / 2**octave
        cos, sin = np.cos(angle) / size, np.sin(angle) / size
        lattice = random.standard_normal((_LATTICE, _LATTICE))
        places = [north * cos + east * sin, east * cos - north * sin]
        total += 0.5**octave * ndimage.map_coordinates(lattice, places, order=3, mode="grid-wrap", prefilter=False)
    return total
