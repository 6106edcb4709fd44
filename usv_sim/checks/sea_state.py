"""The sea measured as a wave buoy would."""

import numpy as np
from scipy import signal

from usv_sim.physics.layout import Array
from usv_sim.simulation import Simulation


def measure_sea(height: float, period: float, seed: int) -> tuple[float, float, Array]:
    """The significant height and peak period found at one point, and rows of frequency (Hz) and spectral density."""
    sea = Simulation.load("open_water", seed=seed, weather={"waves": {"height": height, "period": period}}).sea
    interval = period / 8
    record = np.array([sea.height(0.0, 0.0, time) for time in np.arange(16_000) * interval])
    frequency, density = signal.welch(record, 1 / interval, nperseg=200, nfft=4096)
    return 4 * float(record.std()), 1 / float(frequency[density.argmax()]), np.stack([frequency, density], axis=1)
