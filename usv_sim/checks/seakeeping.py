"""How a vessel at rest rolls, rights itself and follows waves."""

import math

import numpy as np

from usv_sim.checks.manoeuvres import Basin, trial_scenario
from usv_sim.config.files import Source
from usv_sim.physics.layout import GRAVITY, Array
from usv_sim.simulation import Simulation

WAVELENGTHS = (0.1, 0.25, 0.4, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0, 30.0)  # in vessel lengths


def roll_decay(basin: Basin) -> Array:
    """Rows of time and roll from its resting angle, after release from a heel that keeps both bilges wet."""
    sim, boat, design = basin.sim, basin.boat, basin.boat.design
    rest = design.rest_pose
    inertia = 1 / design.model["inverse_mass"][0, 3, 3]
    period = math.tau * math.sqrt(inertia / design.floating.stiffness(rest)[1, 1])
    sim.reset()
    boat.place(0.0, 0.0, roll=rest[1] + min(math.radians(5), 0.5 * design.draft / design.spec.beam))
    every = max(1, round(period / 50 / sim.time_step))
    rows = []
    while sim.time < 6 * period:
        rows.append((sim.time, boat.state.attitude[0] - rest[1]))
        sim.step(every)
    return np.array(rows)


def period_and_damping(decay: Array) -> tuple[float | None, float | None]:
    """From the first whole swing: its length, and the damping ratio that its loss of height implies."""
    time, angle = decay.T
    i = np.flatnonzero(angle[:-1] * angle[1:] < 0)[:3]
    if len(i) < 3:
        return None, None
    crossings = time[i] + (time[i + 1] - time[i]) * angle[i] / (angle[i] - angle[i + 1])
    decrement = math.log(abs(angle[0]) / np.abs(angle[i[1] : i[2] + 1]).max())
    return float(crossings[2] - crossings[0]), decrement / math.hypot(math.tau, decrement)


def righting_arms(basin: Basin) -> Array:
    """Rows of heel in degrees and GZ."""
    angles = [*range(0, 30, 2), *range(30, 181, 6)]
    return np.array([(angle, basin.boat.design.floating.righting_arm(math.radians(angle))) for angle in angles])


def wave_response(vessel: Source, length: float, wavelengths: tuple[float, ...] = WAVELENGTHS) -> Array:
    """Rows of wavelength over length, heave over wave amplitude and pitch over wave slope, in low head waves."""
    sim = Simulation.load(trial_scenario(vessel))
    boat, amplitude = sim.vessels["trial"], length / 2000
    rows = []
    for ratio in wavelengths:
        k = math.tau / (ratio * length)
        period = max(math.tau / math.sqrt(GRAVITY * k), 0.1)
        sim.reset()
        sim.set_weather(waves={"height": 2 * amplitude, "period": period, "regular": True})
        sim.run(2 + 30 * math.sqrt(length / GRAVITY) + period)
        samples = []
        for _ in range(48):
            sim.step(max(1, round(period / 16 / sim.time_step)))
            samples.append((sim.time, boat.state.position[2], boat.state.attitude[1]))
        time, *motions = np.transpose(samples)
        phase = math.tau * time / period
        fit = np.linalg.lstsq(
            np.transpose([np.cos(phase), np.sin(phase), phase**0]), np.transpose(motions), rcond=None
        )[0]
        heave, pitch = np.hypot(*fit[:2]) / amplitude
        rows.append((ratio, heave, pitch / k))
    return np.array(rows)
