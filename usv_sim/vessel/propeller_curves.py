"""A propeller's thrust in all four quadrants."""

import numpy as np

from usv_sim.config.actuators import Propeller, Thruster
from usv_sim.physics.layout import THRUST_TABLE, Array

# Wageningen B4-70 with a pitch of one diameter. K_T is a fit to Oosterveld & van Oossanen's (1975) regression.
B4_70_KT = (0.4594, -0.3247, -0.1058)
B4_70_ASTERN_RATIO = 0.78
# Its measured four-quadrant thrust coefficient: cosine and sine terms in the blade's angle of advance.
_B4_70_SERIES = np.array(
    [
        (2.5350e-02, 0.0),
        (1.7820e-01, -7.4777e-01),
        (1.4674e-02, -1.3822e-02),
        (2.8054e-02, 1.0077e-01),
        (-1.6328e-02, -1.1318e-02),
        (-5.3041e-02, 4.7186e-02),
        (6.0605e-04, 1.0666e-02),
        (3.6823e-02, -9.0239e-03),
        (-2.5429e-03, -7.8452e-03),
        (-1.7680e-02, 2.3941e-02),
        (2.7331e-03, 8.0787e-03),
        (2.1436e-02, -1.4942e-04),
        (-2.4782e-03, -3.1925e-03),
        (1.2317e-03, 9.2620e-03),
        (5.0980e-03, 1.5527e-03),
        (7.8076e-03, -6.5683e-03),
        (-3.7816e-03, -6.1655e-04),
        (3.5353e-03, 5.1033e-03),
        (5.3014e-03, -6.0263e-04),
        (2.1940e-03, -8.2244e-03),
        (-2.8306e-03, -6.3789e-04),
    ]
)
_MAX_ADVANCE = 2.0


def _b4_70(blade: Array, inflow: Array) -> Array:
    """Thrust over rho D², where `blade` is n D."""
    tip = 0.7 * np.pi * blade
    angles = np.arctan2(inflow, tip)[..., None] * np.arange(len(_B4_70_SERIES))
    return (
        np.pi / 8 * (inflow**2 + tip**2) * (np.cos(angles) @ _B4_70_SERIES[:, 0] + np.sin(angles) @ _B4_70_SERIES[:, 1])
    )


def advance_limit(propeller: Propeller) -> float:
    """The J up to which its own K_T is used: where the thrust ends."""
    roots = np.roots(propeller.kt[::-1])
    return float(min([_MAX_ADVANCE, *(root.real for root in roots if root.imag == 0 and root.real > 0)]))


def thrust_table(propeller: Propeller) -> Array:
    """Its own K_T running ahead. Elsewhere the B4-70's curve, scaled to its bollard thrust ahead and astern."""
    k0, k1, k2 = propeller.kt
    inflow = np.linspace(-1, 1, THRUST_TABLE)
    blade = 1 - np.abs(inflow)
    ahead, astern = _b4_70(blade, inflow), _b4_70(-blade, inflow)
    middle = THRUST_TABLE // 2
    scale = k0 / ahead[middle]
    astern_scale = -propeller.astern_ratio * k0 / astern[middle]
    ahead, astern = scale * ahead, (scale + (astern_scale - scale) * blade) * astern

    # Past zero thrust, go over from its own curve to the B4-70's by the time that the shaft has stopped.
    own = k0 * blade**2 + k1 * blade * inflow + k2 * inflow**2
    limit = advance_limit(propeller)
    own_share = np.interp(inflow, [-1e-9, 0, limit / (1 + limit), 1], [0, 1, 1, 0])
    return np.stack([ahead + own_share * (own - ahead), astern])


def thrust_ahead(propulsor: Propeller | Thruster, order: float, speed: float, density: float) -> float:
    """What it adds to the surge force when the vessel runs straight ahead."""
    along = np.cos(np.radians(propulsor.yaw_deg)) * np.cos(np.radians(propulsor.tilt_deg))
    if isinstance(propulsor, Thruster):
        return order * max(along, 0.0)
    k0, k1, k2 = propulsor.kt
    blade, inflow = order * propulsor.diameter, speed * along * (1 - propulsor.wake)
    thrust = density * propulsor.diameter**2 * (k0 * blade**2 + k1 * blade * inflow + k2 * inflow**2)
    return thrust * (1 - propulsor.thrust_deduction) * max(along, 0.0)


def bollard_thrust(propulsor: Propeller | Thruster, order: float, density: float) -> float:
    """Along its own axis, running ahead with the vessel at rest."""
    return thrust_ahead(propulsor.model_copy(update={"yaw_deg": 0.0, "tilt_deg": 0.0}), order, 0.0, density)
