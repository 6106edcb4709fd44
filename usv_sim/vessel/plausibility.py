"""Refusing figures so far out of proportion to the vessel that the arithmetic would fail on them."""

import numpy as np

from usv_sim.config.section import FROUDE_POWERS, figures
from usv_sim.config.vessel import VesselFile
from usv_sim.errors import ConfigError

# As shares of the figure's natural size, which is made of the length and the water's density.
_LENGTHS, _MASSES, _OTHERS = (1e-4, 100.0), (1e-6, 10.0), (1e-9, 1e6)


def check_proportions(spec: VesselFile) -> None:
    for key, owner, name, unit in figures(spec):
        value = getattr(owner, name)
        if not owner.given(name) or not isinstance(value, float | tuple | list) or key.startswith("appearance"):
            continue
        natural = spec.length ** FROUDE_POWERS[unit] * (spec.water_density if unit.startswith(("kg", "N")) else 1.0)
        least, most = natural * np.array(_LENGTHS if unit == "m" else _MASSES if key == "mass" else _OTHERS)
        is_divisor = name == "gyration" or any(hasattr(rule, "gt") for rule in type(owner).model_fields[name].metadata)
        if not is_divisor or key.startswith("payloads"):
            least = 0.0
        if name == "rate_deg":  # any size will do for "at once"
            most = np.inf
        for number in np.ravel(value):
            if number and not least <= abs(number) <= most:
                amount, fault = f"{number:g} {unit}".strip(), "large" if abs(number) > most else "small"
                raise ConfigError(
                    f"{key} has {amount}, which is far too {fault} for a vessel {spec.length:g} m long. Check its unit."
                )
