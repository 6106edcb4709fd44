"""The foam and shadow that a boat leaves on the water, as soft discs: north, east, radius, foam and shadow."""

import math

import numpy as np

from usv_sim.physics.layout import GRAVITY, Array
from usv_sim.scene.light import SUN
from usv_sim.vessel.design import Design
from usv_sim.vessel.estimates import hull_beam

_KELVIN_SLOPE = math.tan(math.radians(19.5))
_AGES = np.linspace(0, 1, 90) ** 1.5
_ALONG_HULL = np.linspace(-0.45, 0.42, 12)


def wake_ages(design: Design) -> Array:
    """How long ago the poses that `wake_discs` wants were, in seconds."""
    return _AGES * 14 * math.sqrt(design.spec.length / GRAVITY)


def wake_discs(design: Design, motions: Array, thrust: float) -> Array:
    """`motions` are at `wake_ages`. `thrust` is the share of full power that churns the water now."""
    spec = design.spec
    length, width = spec.length, hull_beam(spec)
    w, x, y, z = motions[:, 3:7].T
    bow = (1 - 2 * (y * y + z * z)) + 2j * (x * y + w * z)  # places are north + i east
    place = motions[:, 0] + 1j * motions[:, 1]
    pace = np.clip(np.hypot(motions[:, 7], motions[:, 8]) / math.sqrt(GRAVITY * length) / 0.45, 0, 1.1)
    astern = np.append(0, np.cumsum(np.abs(np.diff(place))))
    pace[astern > 5 * (spec.top_speed * wake_ages(design) + 0.1 * length)] = 0  # a teleport leaves no wake
    sun = complex(SUN[0], SUN[1]) / SUN[2] * 0.5 * spec.freeboard
    bow_wave = np.clip(1 - astern / (2.6 * length), 0, 1)

    groups = []
    for offset in ((spec.beam - width) / 2 * side for side in ((-1, 1) if spec.hull_count == 2 else (0,))):
        hull = place[0] + bow[0] * (_ALONG_HULL * length + 1j * offset)
        girth = width * np.clip(1.25 - 1.9 * _ALONG_HULL.clip(0), 0, 1)
        groups += [
            (
                place + bow * (-0.47 * length + 1j * offset),
                (0.62 * width + 0.03 * length) * (1 + 1.3 * _AGES),
                pace * (1 - _AGES) ** 1.8,
                0,
            ),
            (hull, 0.7 * girth + 0.05 * length, 1.25 * pace[0], 0),
            (hull + sun, 0.75 * girth + 0.05 * length, 0, 0.5),
            (hull[:1] - 0.1 * length * bow[0], 0.9 * width, thrust, 0),
        ]
    for side in (-1j, 1j):
        spread = 0.4 * length + side * (0.5 * (spec.beam - width) + 0.2 * width + _KELVIN_SLOPE * astern)
        groups.append((place + bow * spread, 0.05 * length + 0.05 * astern, 0.75 * pace * bow_wave**1.3, 0))
    discs = np.concatenate([np.column_stack(np.broadcast_arrays(at.real, at.imag, *rest)) for at, *rest in groups])
    return discs[discs[:, 3] + discs[:, 4] > 0.03]
