"""The public Simulation, its vessels, and what they report."""

from usv_sim.simulation.boat import Boat
from usv_sim.simulation.readings import Event, State
from usv_sim.simulation.simulation import Simulation

__all__ = ["Boat", "Event", "Simulation", "State"]
