"""Branch-free trigonometry. A call into the C library would stop a loop from vectorising, and costs 30 times more."""

import math
from collections.abc import Callable

import numpy as np
from numpy import float32 as f32

from usv_sim.physics.compiler import kernel, vector_kernel
from usv_sim.physics.layout import Array


@vector_kernel
def sin_cos(turns: f32) -> tuple[f32, f32]:
    """Of an angle within half a turn of zero, to 1e-6: Taylor series of the half angle, then doubled."""
    x = turns * f32(math.pi)
    y = x * x
    sin = f32(1 / 362880) - y * f32(1 / 39916800)
    sin = x * (f32(1) + y * (f32(-1 / 6) + y * (f32(1 / 120) + y * (f32(-1 / 5040) + y * sin))))
    cos = f32(1 / 40320) - y * f32(1 / 3685000)  # the last term is shortened to stand for the rest
    cos = f32(1) + y * (f32(-1 / 2) + y * (f32(1 / 24) + y * (f32(-1 / 720) + y * cos)))
    return f32(2) * sin * cos, f32(1) - f32(2) * sin * sin


@vector_kernel
def phase_sin_cos(turns: float) -> tuple[f32, f32]:
    """Of any number of turns. The whole ones are dropped before the precision is."""
    return sin_cos(f32(turns - np.rint(turns)))


def _fit(function: Callable[[Array], Array], degree: int, end: float) -> tuple[float, ...]:
    """function(t) / t as a polynomial in t², for t up to `end`."""
    fit = np.polynomial.Chebyshev.interpolate(lambda s: function(np.sqrt(s)) / np.sqrt(s), degree, (0, end**2))
    return tuple(fit.convert(kind=np.polynomial.Polynomial).coef)


_ATAN = _fit(np.arctan, 7, 1.0)
_ASIN = _fit(np.arcsin, 4, 0.5)


@kernel
def arc_ratio(sin_squared: float) -> float:
    """An angle over its sine, to 1e-7, for angles up to 30°."""
    c, s = _ASIN, sin_squared
    return c[0] + s * c[1] + s * s * (c[2] + s * c[3] + s * s * c[4])


@kernel
def angle_of(x: float, y: float, length: float) -> float:
    """atan2(y, x) to 3e-7, given the vector's length, which callers already have. 0 for a zero vector."""
    t = y / (length + abs(x) + 1e-100)  # the tangent of half the angle from the x axis
    s = t * t
    s2 = s * s
    c = _ATAN
    series = c[0] + s * c[1] + s2 * (c[2] + s * c[3]) + s2 * s2 * (c[4] + s * c[5] + s2 * (c[6] + s * c[7]))
    angle = 2.0 * t * series
    return angle if x >= 0.0 else math.copysign(math.pi, y) - angle
