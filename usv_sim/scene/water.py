"""The sea as a camera sees it: a grid that is even on the screen, laid on the very surface that the boats feel."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise

import numpy as np

from usv_sim.physics.compiler import entry, kernel
from usv_sim.physics.frames import clamp, dot, minus, plus, smoothstep, times
from usv_sim.physics.layout import GRAVITY, Array, Record, Vector2, Vector3, blank, fill, record
from usv_sim.physics.sea import BREAKING_RATIO
from usv_sim.scene.light import SUN, hazed, mix, noise_at, noise_tile, sky_color, store
from usv_sim.scene.view import View
from usv_sim.vessel.lines import Mesh, grid_faces
from usv_sim.world.sea import Sea

DEEP, SHALLOW, SHOAL, FOAM = (0.015, 0.15, 0.27), (0.05, 0.42, 0.44), (0.50, 0.62, 0.50), (0.94, 0.97, 0.98)
SHADED_FOAM = (0.62, 0.73, 0.82)
REACH = 14_000.0  # m, at scale 1
# Waves keep their whole height this far from the camera, and this many times further than its height. Beyond, they
# would be less than a pixel and only flicker.
EXACT_REACH, EXACT_PER_HEIGHT = 150.0, 8.0
_SKIRT = np.array([1.15, 1.35, 1.8, 3.0])  # coarse rows and columns off the screen, which a wave may bring into it

_LOOK = record("time unit level wave_height wavelength wind exact_reach", eye=("f8", 3), ripple_drift=("f8", 2))


@entry
def _mark(ahead: Array, widths: Array, across: Array, discs: Array, marks: Array) -> None:
    """Paint soft discs onto the grid. A disc is a row of ahead, right, radius, foam and shadow."""
    for d in range(len(discs)):
        disc_ahead, disc_right, radius = discs[d, 0], discs[d, 1], discs[d, 2]
        for row in range(ahead.size):
            rest = 1.0 - ((ahead[row] - disc_ahead) / radius) ** 2
            if rest <= 0.0:
                continue
            for column in range(np.searchsorted(across, (disc_right - radius) / widths[row]), across.size):
                offset = (widths[row] * across[column] - disc_right) / radius
                if offset > 1.0:
                    break
                weight = max(rest - offset * offset, 0.0) ** 2
                marks[0, row, column] = max(marks[0, row, column], weight * discs[d, 3])
                marks[1, row, column] = max(marks[1, row, column], weight * discs[d, 4])


@kernel
def _visible(size: float, footprint: float) -> float:
    return size * size / (size * size + footprint * footprint)


@kernel
def _ripples(look: Record, tile: Array, north: float, east: float, footprint: float) -> tuple[Vector2, float, float]:
    """Waves too short for a hull to feel, as slopes only; then a fine and a broad noise."""
    unit, drift = look.unit, look.ripple_drift
    small = noise_at(tile, north - 0.5 * drift[0], east - 0.5 * drift[1], 7.0 * unit)
    medium = noise_at(tile, east - drift[1], north - drift[0], 31.0 * unit)
    large = noise_at(tile, north - 2.0 * drift[0], east - 2.0 * drift[1], 230.0 * unit)
    strength = (0.016 + 0.0065 * min(look.wind, 12.0)) * (1.0 + 0.22 * large[2])  # in patches, as gusts make them
    a, b, c = _visible(0.14 * unit, footprint), _visible(0.7 * unit, footprint), 0.45 * _visible(9.0 * unit, footprint)
    slope = (
        strength * (a * small[0] + b * medium[1] + c * large[0]),
        strength * (a * small[1] + b * medium[0] + c * large[1]),
    )
    return slope, 0.75 * a * small[2] + 0.75 * b * medium[2], large[2]


@kernel
def _surf(look: Record, depth: float, local_height: float, height: float, broad: float) -> float:
    """Foam where the waves run out of depth, and on the crests in a blow."""
    reach = 1.6 * look.wave_height + 0.1 * look.unit
    foam = 0.0
    if depth < reach:
        # Only waves that are at their limit for this depth break. In shelter, that is at the very edge.
        breaking = smoothstep(2.0 * local_height / (BREAKING_RATIO * depth + 0.02 * look.unit) - 0.6)
        shoreward = 1.0 - max(depth + height, 0.0) / reach
        phase = (2.2 * shoreward - 0.25 * look.time / math.sqrt(look.unit) + 0.2 * broad) % 1.0
        foam = (
            max(breaking, 0.3)
            * smoothstep(1.5 * shoreward)
            * (0.3 + 0.65 * phase * phase)
            * min(1.0, 0.3 + 2.0 * look.wave_height / look.unit)
        )
    if look.wind > 6.0:
        crest = height / (look.wave_height + 1e-9) + 0.08 * broad
        foam = max(
            foam,
            0.7 * smoothstep((crest - 0.72 + 0.02 * min(look.wind, 20.0)) / 0.25) * min(1.0, (look.wind - 6.0) / 3.0),
        )
    return foam


@entry
def _shade(
    looks: Array,
    tile: Array,
    surface: Array,
    footprints: Array,
    marks: Array,
    vertices: Array,
    colors: Array,
) -> None:
    look = looks[0]
    eye = look.eye[0], look.eye[1], look.eye[2]
    for row in range(marks.shape[1]):
        footprint = footprints[row]
        resolved = _visible(0.09 * look.wavelength, footprint)
        unresolved = 0.16 * (1.0 - _visible(0.7 * look.unit, footprint)) * min(1.0, 0.35 + look.wind / 8.0)
        for column in range(marks.shape[2]):
            i = row * marks.shape[2] + column
            north, east = vertices[i, 0], vertices[i, 1]
            to_eye = minus(eye, (north, east, -surface[i, 0]))
            distance = math.sqrt(dot(to_eye, to_eye))
            to_eye = times(to_eye, 1.0 / distance)
            vertices[i, 2] = -look.level - (surface[i, 0] - look.level) * clamp(
                2.0 - distance / look.exact_reach, 0.0, 1.0
            )
            height, depth = resolved * (surface[i, 0] - look.level), max(surface[i, 4], 0.0)

            ripple, fine, broad = _ripples(look, tile, north, east, footprint)
            wake, shadow = marks[0, row, column], marks[1, row, column]
            stirred = 1.0 + 1.5 * wake
            # Of waves too small to draw, one sees mostly the near sides.
            normal = (
                unresolved * to_eye[0] - resolved * surface[i, 1] - stirred * ripple[0],
                unresolved * to_eye[1] - resolved * surface[i, 2] - stirred * ripple[1],
                -1.0,
            )
            normal = times(normal, 1.0 / math.sqrt(dot(normal, normal)))
            facing = max(dot(normal, to_eye), 0.0)
            mirrored = minus(times(normal, 2.0 * facing), to_eye)

            metres = depth / look.unit
            body = mix(mix(DEEP, SHALLOW, 1.0 / (1.0 + 0.07 * metres * metres)), SHOAL, 1.0 / (1.0 + 2.2 * metres) ** 2)
            body = mix(body, SHALLOW, clamp(0.1 * height / (look.wave_height + 1e-9) + 0.8 * wake, 0.0, 0.7))
            body = times(body, 0.62 + 0.65 * dot(normal, SUN))
            grazing = (1.0 - facing) ** 2
            color = mix(body, sky_color(abs(mirrored[2])), 0.05 + 0.85 * grazing * grazing)
            glint = max(1.0 - 90.0 * (1.0 - dot(mirrored, SUN)), 0.0)
            color = plus(color, times((1.0, 0.95, 0.8), 0.7 * glint**4))

            foam = max(wake, _surf(look, depth, surface[i, 3], height, broad))
            color = times(color, 1.0 - shadow)
            color = mix(
                color,
                mix(FOAM, SHADED_FOAM, 2.0 * shadow),
                smoothstep(1.45 * foam - 0.33 + 0.33 * fine * min(1.0, 4.0 * foam)),
            )
            color = hazed(color, 0.5 * distance / look.unit)
            store(colors, i, (min(color[0], 1.0), min(color[1], 1.0), min(color[2], 1.0)))


def _look_at(sea: Sea, time: float, eye: Vector3) -> Array:
    weather, unit, level, look = sea.conditions.weather, sea.world.scale, sea.level(time), blank(_LOOK)
    downwind = math.radians(weather.wind.from_deg + 180)
    travelled = 0.7 * math.sqrt(unit) * time
    fill(
        look,
        time=time,
        unit=unit,
        level=level,
        eye=eye,
        wave_height=weather.waves.height * unit,
        wavelength=GRAVITY * weather.waves.period**2 / math.tau * unit,
        wind=weather.wind.speed,
        exact_reach=EXACT_REACH * max(unit, 1.0) + EXACT_PER_HEIGHT * max(-eye[2] - level, 0.05 * unit),
        ripple_drift=(travelled * math.cos(downwind), travelled * math.sin(downwind)),
    )
    return look


def water_colors(sea: Sea, time: float, eye: Vector3, points: Array, footprints: Array) -> Array:
    """At any points, each of which stands for a patch of that width. They are moved up or down onto the surface."""
    colors, surface = np.empty_like(points), sea.surface(points[:, 0], points[:, 1], time)
    unmarked = np.zeros((2, len(points), 1))
    _shade(_look_at(sea, time, eye), noise_tile(), surface, footprints.astype(float), unmarked, points, colors)
    return colors


class Water:
    def __init__(self, rows: int, columns: int, helpers: int) -> None:
        self._down = np.concatenate([np.linspace(0, 1, rows), _SKIRT])
        self._across = np.concatenate([-_SKIRT[::-1], np.linspace(-1.03, 1.03, columns), _SKIRT])
        shape = (self._down.size, self._across.size)
        self.mesh = Mesh(np.zeros((math.prod(shape), 3)), grid_faces(*shape))
        self.colors = np.zeros_like(self.mesh.vertices)
        self._bands = [slice(*ends) for ends in pairwise(np.linspace(0, shape[0], helpers + 3).astype(int))]
        self._pool = ThreadPoolExecutor(helpers)

    @contextmanager
    def updating(self, sea: Sea, time: float, view: View, aspect: float, discs: Array) -> Iterator[None]:
        """Helper threads begin on it, while the caller does other work that leaves `sea` as it is.

        `discs` are rows of north, east, radius, foam and shadow.
        """
        unit, half = sea.world.scale, math.tan(view.field / 2)
        level = sea.level(time)
        height = max(-view.eye[2] - level, 0.05 * unit)
        # Where each row of the screen, from the horizon down, meets the still water.
        top = max(-1.05 * half, math.tan(math.atan2(height, REACH * unit) - view.dip))
        screen = top + self._down * max(1.05 * half - top, 0.1)
        depths = height / (math.sin(view.dip) + screen * math.cos(view.dip))
        ahead, widths = depths * (math.cos(view.dip) - screen * math.sin(view.dip)), depths * half * aspect
        widths[-len(_SKIRT) :] = widths[-len(_SKIRT) - 1] * _SKIRT
        flat = np.array(
            [(math.cos(view.bearing), math.sin(view.bearing)), (-math.sin(view.bearing), math.cos(view.bearing))]
        )
        right = np.outer(widths, self._across)
        north, east = (view.eye[axis] + ahead[:, None] * flat[0, axis] + right * flat[1, axis] for axis in (0, 1))
        self.mesh.vertices[:, 0], self.mesh.vertices[:, 1] = north.ravel(), east.ravel()

        local = np.column_stack([(discs[:, :2] - view.eye[:2]) @ flat.T, discs[:, 2:]])

        look = _look_at(sea, time, view.eye)
        footprints = np.sqrt(np.abs(np.gradient(ahead)) * widths * 2 / self._across.size)
        width = self._across.size

        def finish(rows: slice) -> None:
            part = slice(rows.start * width, rows.stop * width)
            marks = np.zeros((2, rows.stop - rows.start, width))
            _mark(ahead[rows], widths[rows], self._across, local, marks)
            surface = sea.surface(north[rows].ravel(), east[rows].ravel(), time)
            grid = surface, footprints[rows], marks, self.mesh.vertices[part], self.colors[part]
            _shade(look, noise_tile(), *grid)

        jobs = [(self._pool.submit(finish, rows), rows) for rows in self._bands]
        yield
        for job, rows in reversed(jobs):
            if job.cancel():
                finish(rows)
            else:
                job.result()
