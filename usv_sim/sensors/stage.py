"""What a lidar or a camera can see: the land, the obstacles that are solid, and the other vessels."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from usv_sim.config.obstacles import Obstacle
from usv_sim.config.shots import Glimpse
from usv_sim.physics.attitude import rotation_matrix
from usv_sim.physics.layout import Array
from usv_sim.scene.boats import BoatPicture
from usv_sim.scene.bundle import Bundle, Copies, Hits, Shape
from usv_sim.scene.land import ground_around
from usv_sim.scene.obstacles import obstacle_solid
from usv_sim.scene.shapes import Solid, rgb
from usv_sim.vessel.design import Design
from usv_sim.vessel.lines import Mesh
from usv_sim.world.obstacles import Catalogue, Placed
from usv_sim.world.sea import Sea

SKY, WATER, LAND, FIRST_VESSEL = range(4)  # labels; the obstacles come after the vessels
GROWTH = 1 / 40  # a cell of the land's mesh over its distance: the world's own grid is kept for 80 cells around
_RESTAGE = 32  # cells that a sensor moves before its land is meshed again


class Prop(NamedTuple):
    shape: Shape
    solid: Solid

    @classmethod
    def of(cls, solid: Solid) -> "Prop":
        return cls(Shape(Mesh(solid.corners, np.arange(len(solid.corners)).reshape(-1, 3))), solid)


@lru_cache(1024)
def _unit_prop(shape: str, slenderness: float, lying: bool) -> tuple[Prop, tuple[float, float, float]]:
    """One that is stretched to stand for all that are like it, and its extent."""
    measures: dict[str, Any] = {
        "box": {"size": (1, 1, 1)},
        "sphere": {"radius": 0.5},
        "capsule": {"radius": 0.5, "length": slenderness},
    }
    spec = Obstacle.model_validate({"shape": shape, "lying": lying, "color": "ffffff", **measures[shape]})
    return Prop.of(obstacle_solid(Placed(spec, 0.0, 0.0, 0.0), 1.0)), spec.extent


class Cast(NamedTuple):
    """Everything but the land, in the order of the labels. Only the vessels' places are left to fill in."""

    names: list[str]
    numbers: dict[str, int]
    props: list[Prop]
    prop_of: Array  # -1 for what cannot be seen
    centres: Array
    radii: Array
    to_shape: Array
    tints: Array
    floats: Array


class Stage:
    def __init__(self, sea: Sea, designs: dict[str, Design], catalogue: Catalogue) -> None:
        self.sea, self._designs, self.catalogue = sea, designs, catalogue
        self._hulls: dict[int, Prop] = {}
        self._placed: dict[str, Placed] | None = None
        self._land = lru_cache(2 * len(designs) + 2)(self._mesh_land)

    def _hull(self, design: Design) -> Prop:
        if id(design) not in self._hulls:
            self._hulls[id(design)] = Prop.of(BoatPicture(design).fixed)
        return self._hulls[id(design)]

    @property
    def cast(self) -> Cast:
        if self._placed is not self.catalogue.placed:
            self._placed = self.catalogue.placed
            self._cast = self._list_cast(self._placed)
        return self._cast

    def _list_cast(self, placed: dict[str, Placed]) -> Cast:
        names = ["sky", "water", "land", *self._designs, *placed]
        size = len(names)
        props: dict[int, tuple[int, Prop]] = {}
        numbers = {name: number for number, name in enumerate(names) if number >= FIRST_VESSEL}
        arrays = np.zeros((size, 3)), np.zeros(size), np.zeros((size, 3, 3)), np.ones((size, 3)), np.zeros(size, bool)
        cast = Cast(names, numbers, [], np.full(size, -1), *arrays)

        def use(number: int, prop: Prop) -> None:
            cast.prop_of[number] = props.setdefault(id(prop), (len(props), prop))[0]

        for name, design in self._designs.items():
            use(numbers[name], prop := self._hull(design))
            cast.radii[numbers[name]] = prop.shape.radius
        for name, item in placed.items():
            spec, number = item.spec, numbers[name]
            if spec.responses.vessel == "block":
                slenderness = float(f"{spec.length / spec.radius / 2:.2g}") if spec.shape == "capsule" else 1.0
                prop, extent = _unit_prop(spec.shape, slenderness, spec.lying)
                use(number, prop)
                stretch, cos, sin = np.divide(spec.extent, extent), math.cos(item.heading), math.sin(item.heading)
                cast.to_shape[number] = np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)]) / stretch[:, None]
                cast.centres[number], cast.tints[number] = (item.north, item.east, -spec.elevation), rgb(item.color)
                cast.radii[number] = math.hypot(*(np.abs(prop.shape.bounds).max(axis=0) * stretch))
                cast.floats[number] = spec.motion != "fixed"
        cast.props.extend(prop for _, prop in props.values())
        return cast

    def _mesh_land(self, north: float, east: float, reach: float) -> list[Copies]:
        sea, middle = self.sea, np.array([north, east, 0.0])
        mesh = ground_around(sea.world, (north, east, 0.0), GROWTH, sea.low_water - 2 * sea.world.scale, reach)
        if not mesh.faces.size:
            return []
        shape = Shape(Mesh(mesh.vertices - middle, mesh.faces))  # near the origin, as Open3D's numbers are float32
        return [Copies(shape, np.array([LAND]), middle[None], np.array([shape.radius]), np.eye(3)[None])]

    def _land_around(self, eye: Array, reach: float) -> list[Copies]:
        """It depends on where the sensor is, and not on where it has been."""
        if self.sea.world.endless:
            return []
        cell = _RESTAGE * self.sea.world.spacing
        return self._land(round(eye[0] / cell) * cell, round(eye[1] / cell) * cell, reach + cell)

    def look(self, glimpse: Glimpse, bundle: Bundle, reach: float, finest: float = 0.0) -> tuple[Hits, Array]:
        """What each ray meets above the water, and the matrices from world axes to each shape's.

        What subtends less than `finest` is left out, and so is the sensor's own vessel.
        """
        cast, eye, turn = self.cast, np.array(glimpse.pose[:3]), rotation_matrix(np.array(glimpse.pose[3:]))
        centres, to_shape, is_shown = cast.centres.copy(), cast.to_shape.copy(), cast.prop_of >= 0
        is_shown[: FIRST_VESSEL + len(self._designs)] = False
        for name, pose in glimpse.vessels.items():
            if name in self._designs and name != glimpse.vessel:
                number = cast.numbers[name]
                centres[number], to_shape[number], is_shown[number] = (
                    pose[:3],
                    rotation_matrix(np.array(pose[3:])).T,
                    True,
                )
        for name, place in glimpse.places.items():
            centres[cast.numbers.get(name, SKY), :2] = place
        distances = np.hypot(*(centres[:, :2] - eye[:2]).T)
        shown = np.flatnonzero(is_shown & (distances - cast.radii < reach) & (cast.radii >= finest * distances))
        afloat = shown[cast.floats[shown]]
        centres[afloat, 2] -= self.sea.height(centres[afloat, 0], centres[afloat, 1], glimpse.time)

        groups = []
        for prop in np.unique(cast.prop_of[shown]):
            numbers = shown[cast.prop_of[shown] == prop]
            groups.append(
                Copies(cast.props[prop].shape, numbers, centres[numbers], cast.radii[numbers], to_shape[numbers])
            )
        # No ray is followed below the deepest trough.
        level, swell = self.sea.level(glimpse.time), self.sea.highest_wave
        downs = bundle.directions @ turn[2]
        limits = np.minimum(max(-eye[2] - level + swell, 0.0) / np.maximum(downs, 1e-9), reach)
        hits = bundle.cast(eye, turn, groups + self._land_around(eye, reach), limits)

        low = np.flatnonzero(hits.numbers >= 0)
        low = low[eye[2] + hits.ranges[low] * downs[low] > -level - swell]
        points = eye + hits.ranges[low, None] * (bundle.directions[low] @ turn.T)
        sunk = low[-points[:, 2] < self.sea.height(points[:, 0], points[:, 1], glimpse.time)]
        hits.ranges[sunk], hits.numbers[sunk] = math.inf, -1
        return hits, to_shape
