"""A vessel's picture: its hull, its fittings, and actuators that move."""

import math

import numpy as np

from usv_sim.config.actuators import Propeller, Thruster
from usv_sim.config.appearance import Part
from usv_sim.config.vessel import VesselFile
from usv_sim.physics.attitude import rotation_matrix
from usv_sim.physics.compiler import entry
from usv_sim.physics.frames import dot, minus, plus, times, vector
from usv_sim.physics.layout import Array, Vector3
from usv_sim.scene.light import SUN, hazed, lit, store
from usv_sim.scene.shapes import Solid, primitive, rgb, solid_from, together, turn_about
from usv_sim.vessel.design import Design
from usv_sim.vessel.lines import Mesh

MAX_HULL_TRIANGLES = 12_000
_BRONZE, _METAL, _DARK, _TILLER = "#c79a4b", "#9aa1a8", "#22262b", "#ffb000"


@entry
def _shade(corners: Array, normals: Array, paint: Array, eye: Vector3, unit: float, colors: Array) -> None:
    for i in range(len(corners)):
        normal, to_eye = vector(normals[i]), minus(eye, vector(corners[i]))
        distance = math.sqrt(dot(to_eye, to_eye))
        halfway = plus(times(to_eye, 1.0 / distance), SUN)
        gloss = 0.22 * max(dot(normal, halfway) / math.sqrt(dot(halfway, halfway)), 0.0) ** 24
        color = hazed(plus(lit(vector(paint[i]), normal, 1.0), (gloss, gloss, gloss)), distance / unit)
        store(colors, i, (min(color[0], 1.0), min(color[1], 1.0), min(color[2], 1.0)))


def shade(solid: Solid, eye: Vector3, unit: float) -> Array:
    colors = np.empty_like(solid.colors)
    _shade(*solid, eye, float(unit), colors)
    return colors


def _simplified(mesh: Mesh) -> Mesh:
    if len(mesh.faces) <= MAX_HULL_TRIANGLES:
        return mesh
    import open3d

    whole = open3d.geometry.TriangleMesh(
        open3d.utility.Vector3dVector(mesh.vertices), open3d.utility.Vector3iVector(mesh.faces)
    )
    simple = whole.simplify_quadric_decimation(MAX_HULL_TRIANGLES)
    return Mesh(np.array(simple.vertices), np.array(simple.triangles))


def _hull(design: Design) -> Solid:
    look = design.spec.appearance
    hull = solid_from(_simplified(design.hull.mesh), look.hull)
    lowest, highest = (np.repeat(pick(hull.corners[:, 2].reshape(-1, 3), axis=1), 3) for pick in (np.max, np.min))
    hull.colors[(highest > -1e-6 * design.spec.draft) & (lowest > 0)] = rgb(look.bottom)
    hull.colors[np.repeat(hull.normals[:, 2].reshape(-1, 3).mean(axis=1), 3) < -0.9] = rgb(look.deck)
    return hull


def _usual_parts(spec: VesselFile) -> list[Part]:
    """A deckhouse and a mast, on a bridge deck if there are two hulls."""
    if spec.hull.mesh:
        return []
    length, beam, deck = spec.length, spec.beam, -spec.freeboard
    high = min(0.1 * length, 0.4 * beam)
    parts = [
        Part(position=(-0.08 * length, 0, deck - 0.5 * high), size=(0.3 * length, 0.55 * beam, high), taper=0.85),
        Part(
            position=(-0.08 * length, 0, deck - 0.65 * high),
            size=(0.282 * length, 0.515 * beam, 0.3 * high),
            taper=0.95,
            color="#1c2b38",
        ),
        Part(
            shape="cylinder",
            position=(-0.15 * length, 0, deck - 1.5 * high),
            size=(0.08 * high, 0.08 * high, high),
            color=_METAL,
        ),
    ]
    bridge = (
        Part(
            position=(-0.05 * length, 0, deck),
            size=(0.55 * length, beam - spec.hull.pontoon_beam, 0.15 * high),
            color=_METAL,
        )
        if spec.hull_count == 2
        else None
    )
    return [*parts, bridge] if bridge else parts


def _fittings(spec: VesselFile) -> list[Solid]:
    solids = []
    for part in spec.appearance.parts or _usual_parts(spec):
        for side in (1, -1) if part.mirror else (1,):
            turn = turn_about(1, math.radians(part.pitch_deg)) @ turn_about(0, side * math.radians(part.roll_deg))
            solid = primitive(part.shape, part.size, part.color, part.taper)
            solids.append(solid.moved(np.multiply(part.position, (1, side, 1)), turn))
    return solids


def _screw(diameter: float) -> Solid:
    blade = primitive("sphere", (0.03 * diameter, 0.3 * diameter, 0.5 * diameter), _BRONZE)
    blade = blade.moved((0, 0, 0.25 * diameter), turn_about(2, 0.5))
    return together([blade.moved((0, 0, 0), turn_about(0, third * math.tau / 3)) for third in range(3)])


def _housing(propulsor: Propeller | Thruster, freeboard: float) -> Solid:
    """About the propeller's centre. A steerable unit has a leg up to a motor above the water."""
    size, depth = propulsor.diameter, propulsor.position[2]
    pod = primitive("sphere", (1.1 * size, 0.3 * size, 0.3 * size), _DARK).moved((0.4 * size, 0, 0))
    high = depth + freeboard if propulsor.steering else max(depth, 0.5 * size)
    leg = primitive("box", (0.4 * size, 0.12 * size, high), _DARK).moved((0.45 * size, 0, -high / 2))
    if not propulsor.steering:
        return together([pod, leg])
    motor = primitive("box", (1.9 * size, 1.1 * size, 1.5 * size), _DARK, 0.75).moved(
        (0.3 * size, 0, -high - 0.5 * size)
    )
    stripe = primitive("box", (1.8 * size, 1.06 * size, 0.2 * size), _TILLER).moved((0.3 * size, 0, -high - 0.3 * size))
    return together([pod, leg, motor, stripe])


class BoatPicture:
    def __init__(self, design: Design) -> None:
        self._spec = spec = design.spec
        self.fixed = together([_hull(design), *_fittings(spec)])
        self._propulsors = {
            name: (_housing(item, spec.freeboard), _screw(item.diameter)) for name, item in spec.propulsors.items()
        }
        self._rudders = {}
        for name, rudder in spec.rudders.items():
            # The stock carries a tiller above the deck, so that the rudder can be read from there.
            chord, high, thick = (
                rudder.area / rudder.span,
                rudder.position[2] + 1.15 * spec.freeboard,
                0.008 * spec.length,
            )
            self._rudders[name] = together(
                [
                    primitive("box", (chord, 0.1 * chord, rudder.span), _METAL).moved((-0.2 * chord, 0, 0)),
                    primitive("cylinder", (thick, thick, high), _METAL).moved((0, 0, -high / 2)),
                    primitive("box", (0.09 * spec.length, thick, thick), _TILLER).moved((0.04 * spec.length, 0, -high)),
                ]
            )
        self._spun = dict.fromkeys(spec.propulsors, 0.0)

    def pose(self, motion: Array, actuators: dict[str, float], elapsed: float) -> Solid:
        """In world axes. Propellers turn by `elapsed` seconds."""
        parts = [self.fixed]
        for name, (housing, screw) in self._propulsors.items():
            item, drive = self._spec.propulsors[name], actuators[name]
            revs = (
                drive
                if isinstance(item, Propeller)
                else math.copysign(20 * math.sqrt(abs(drive) / item.max_thrust), drive)
            )
            # Held below the rate at which three blades would seem to stand still or run backwards.
            self._spun[name] += min(max(math.tau * revs * elapsed, -0.8), 0.8)
            turn = turn_about(2, math.radians(item.yaw_deg) - actuators.get(f"{name}_angle", 0.0))
            parts += [
                housing.moved(item.position, turn),
                screw.moved(item.position, turn @ turn_about(0, self._spun[name])),
            ]
        for name, blade in self._rudders.items():
            parts.append(blade.moved(self._spec.rudders[name].position, turn_about(2, -actuators[name])))
        return together(parts).moved(motion[:3], rotation_matrix(motion[3:7]))
