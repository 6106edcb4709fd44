"""Saying why a vessel's motion has run away."""

import numpy as np

from usv_sim.physics import probe
from usv_sim.physics.layout import CAUSES
from usv_sim.simulation.boat import Boat
from usv_sim.simulation.core import Core


def explain_divergence(boat: Boat, core: Core, row: int) -> str:
    """Names the load that was speeding it up the most, at its last possible state."""
    state, model, step = core.states[row : row + 1].copy(), boat.design.model, core.steps.item()
    recent = (core.history.at(max(step - back, 0))[row] for back in range(4))
    state["motion"] = motion = next((m for m in recent if np.abs(m[7:]).max() < 1e12), state["motion"][0])
    loads = np.array(probe.measure_loads(*core.sea.arrays, model, state))[: len(CAUSES)]
    cause = int(np.argmax(loads @ motion[7:]))  # by its power; a NaN counts as the greatest
    force, moment = np.linalg.norm(loads[cause].reshape(2, 3), axis=1)
    return (
        f"At {core.time:.2f} s the motion of '{boat.name}' became too fast to follow. It was driven by the "
        f"{CAUSES[cause]} force, of {force:.3g} N and {moment:.3g} N m. Check that, and the figures in "
        f"{boat.design.label}, or use a shorter step."
    )
