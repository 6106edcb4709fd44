"""A fast, repeatable simulator of unmanned surface vessels on real coasts."""

from typing import TYPE_CHECKING, Any

from usv_sim.errors import CommandError, ConfigError, SimulationError, UsvSimError

if TYPE_CHECKING:
    from usv_sim.simulation import Simulation

__all__ = ["CommandError", "ConfigError", "Simulation", "SimulationError", "UsvSimError"]


def __getattr__(name: str) -> Any:
    if name == "Simulation":  # on first use, because it brings in numba
        from usv_sim.simulation import Simulation

        return Simulation
    raise AttributeError(f"module 'usv_sim' has no attribute '{name}'")
