"""A pinhole camera, by casting a ray for each pixel and lighting it as the viewer would. It needs no screen or GPU."""

from typing import Any, NamedTuple

import numpy as np

from usv_sim.config.shots import Glimpse
from usv_sim.physics.attitude import rotation_matrix
from usv_sim.physics.compiler import entry
from usv_sim.physics.layout import Array, Vector3
from usv_sim.physics.spectra import random_stream
from usv_sim.scene import land, water
from usv_sim.scene.boats import shade
from usv_sim.scene.bundle import Bundle, Hits
from usv_sim.scene.shapes import Solid
from usv_sim.scene.sky import sky_colors
from usv_sim.sensors.stage import FIRST_VESSEL, LAND, SKY, WATER, Stage

_GRAINS = 1 << 20  # numbers in the table that pixel noise is cut from


class Picture(NamedTuple):
    """Rows run from the top, and columns from the left."""

    time: float
    color: Array  # red, green and blue, to 255
    depth: Array  # along the axis, in metres; infinite for the sky
    labels: Array  # indices into `names`
    names: list[str]  # sky, water and land, then the vessels and the obstacles


@entry
def _develop(pixels: Array, colors: Array, grain: Array, starts: Array, width: int, image: Array) -> None:
    for j in range(pixels.size):
        row, column = divmod(pixels[j], width)
        for channel in range(3):
            value = 255.0 * colors[j, channel] + 0.5 + grain[starts[row] + 3 * column + channel]
            image[pixels[j], channel] = min(max(value, 0.0), 255.0)


class Camera:
    def __init__(self, spec: Any, names: tuple[int, str, str], stage: Stage) -> None:
        self._spec, self._names, self._stage = spec, names, stage
        right, down = np.meshgrid(*(np.arange(size) - (size - 1) / 2 for size in (spec.width, spec.height)))
        rays = np.column_stack([np.full(right.size, spec.focal_length), right.ravel(), down.ravel()])
        self._bundle = Bundle(rays / np.linalg.norm(rays, axis=1, keepdims=True))
        self._grain = 255 * spec.noise * random_stream(*names, "grain").standard_normal(_GRAINS, np.float32)

    def _paint_things(self, hits: Hits, pixels: Array, points: Array, to_shape: Array, eye: Vector3) -> Array:
        cast, numbers = self._stage.cast, hits.numbers[pixels]
        normals, paint, props = np.empty_like(points), cast.tints[numbers], cast.prop_of[numbers]
        for prop in np.flatnonzero(np.bincount(props)):
            solid, its = cast.props[prop].solid, np.flatnonzero(props == prop)
            corners = 3 * hits.triangles[pixels[its]]
            normals[its], paint[its] = solid.normals[corners], paint[its] * solid.colors[corners]
        normals = np.einsum("ij,ijk->ik", normals, to_shape[numbers])
        normals /= np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None]
        return shade(Solid(points, normals, paint), eye, self._stage.sea.world.scale)

    def look(self, glimpse: Glimpse) -> Picture:
        spec, sea, eye, pixel = self._spec, self._stage.sea, glimpse.pose[:3], 1 / self._spec.focal_length
        hits, to_shape = self._stage.look(glimpse, self._bundle, land.REACH * sea.world.scale, pixel / 4)
        rays = self._bundle.directions @ rotation_matrix(np.array(glimpse.pose[3:])).T.copy()
        # The water is met at its still level. Its waves show in its shading, and where they lap against things.
        height = max(-eye[2] - sea.level(glimpse.time), 0.05 * sea.world.scale)
        labels = np.where(hits.numbers >= 0, hits.numbers, np.where(rays[:, 2] > 0, WATER, SKY)).astype(np.uint16)
        image, ranges = np.empty((len(rays), 3), np.uint8), hits.ranges
        starts = random_stream(*self._names, str(glimpse.index)).integers(_GRAINS - 3 * spec.width, size=spec.height)

        for label in (SKY, WATER, LAND, FIRST_VESSEL):
            pixels = np.flatnonzero(labels >= label if label == FIRST_VESSEL else labels == label)
            points = rays.take(pixels, axis=0)
            if label == SKY:
                colors = sky_colors(points)
            else:
                if label == WATER:
                    ranges[pixels] = np.minimum(height / points[:, 2], water.REACH * sea.world.scale)
                distances = ranges[pixels]
                points *= distances[:, None]
                points += eye
                if label == WATER:
                    colors = water.water_colors(
                        sea, glimpse.time, eye, points, pixel * distances * np.sqrt(distances / height)
                    )
                elif label == LAND:
                    colors = land.land_colors(sea.world, eye, 4 * pixel, points)
                else:
                    colors = self._paint_things(hits, pixels, points, to_shape, eye)
            _develop(pixels, colors, self._grain, starts, spec.width, image)

        shape, depth = (spec.height, spec.width), (ranges * self._bundle.directions[:, 0]).astype(np.float32)
        return Picture(
            glimpse.time, image.reshape(*shape, 3), depth.reshape(shape), labels.reshape(shape), self._stage.cast.names
        )
