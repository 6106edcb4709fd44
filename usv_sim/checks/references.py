"""Runs that set the shipped vessels beside other people's figures. The tests and the validation page share them."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from usv_sim.simulation import Simulation

# shipmmg 0.0.11's KVLCC2: another resistance, propeller position and wake law than the paper's, and no air.
SHIPMMG_VESSEL: dict[str, Any] = {
    "base": "kvlcc2",
    "mmg": {"r0": 0.022},
    "windage": {"front_area": 0, "side_area": 0},
    "actuators": {"propeller": {"wake_law": "exponential", "wake_x": -0.69}},
}
SHIPMMG_RUNS = ("turn_p35", "turn_m35", "zigzag_10_10", "zigzag_20_20")


def gap_to_shipmmg(path: Path) -> tuple[float, float]:
    """The greatest distance (m) and difference of heading (degrees) from one of its trajectories."""
    rows = np.genfromtxt(path, delimiter=",", names=True)
    sim = Simulation.load({"vessels": {"ship": {"model": SHIPMMG_VESSEL, "start": {"speed": rows["u_mps"][0]}}}})
    boat, is_zigzag = sim.vessels["ship"], "zigzag" in path.name
    rudder = math.radians(np.abs(rows["rudder_deg"]).max()) * np.sign(rows["rudder_deg"][1])
    gaps = []
    for row in rows:
        while sim.time < row["t_s"] - 1e-9:
            if is_zigzag and boat.state.attitude[2] / rudder >= 1:
                rudder = -rudder
            boat.actuate(propeller=row["n_rps"], rudder=rudder)
            sim.step()
        turned = math.remainder(math.degrees(boat.state.attitude[2]) - row["psi_deg"], 360)
        gaps.append((math.dist(boat.state.position[:2], (row["x_m"], row["y_m"])), abs(turned)))
    distance, heading = np.max(gaps, axis=0)
    return distance, heading


class SteadyCase(NamedTuple):
    vessel: str
    condition: str
    orders: tuple[float, float]  # left and right
    unit: str
    expected: float
    tolerance: float

    def run(self) -> float:
        sim = Simulation.load({"vessels": {"usv": {"model": self.vessel}}})
        sim.vessels["usv"].actuate(left=self.orders[0], right=self.orders[1])
        sim.run(120.0)
        state = sim.vessels["usv"].state
        return state.speed if self.unit == "m/s" else math.degrees(state.velocity[5])


STEADY_CASES = (
    SteadyCase("otter", "80/80 rad/s", (80 / math.tau, 80 / math.tau), "m/s", 1.83, 0.02),
    SteadyCase("otter", "80/40 rad/s", (80 / math.tau, 40 / math.tau), "°/s", 11.05, 0.06),
    SteadyCase("wamv", "2 × 250 N", (250, 250), "m/s", 1.52, 0.03),
    SteadyCase("wamv", "2 × 1000 N", (1000, 1000), "m/s", 3.33, 0.03),
    SteadyCase("wamv", "2 × 2353.5 N", (2353.5, 2353.5), "m/s", 5.28, 0.03),
)
