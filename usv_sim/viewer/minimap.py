"""The small chart: north up, around one boat, with its route and track."""

import math

import numpy as np
from PIL import Image, ImageDraw

from usv_sim.physics.attitude import angles_from
from usv_sim.physics.layout import Array
from usv_sim.viewer.feed import Feed
from usv_sim.viewer.instruments import PANEL, WIDTH, Canvas
from usv_sim.world.marks import check_marks

_LEVELS = [-20, -10, -5, -2, 0]
_COLORS = np.array(
    [(226, 240, 249), (203, 227, 243), (173, 211, 236), (137, 191, 226), (96, 165, 212), (222, 209, 160)], np.uint8
)
_SPAN, _DRILL_SPAN = 130, 50  # lengths of the boat


class Minimap:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._key: tuple[float, ...] = ()
        self._ground = Image.new("RGB", (1, 1))

    def picture(self, name: str, clock: float, motions: dict[str, Array], zoom: float) -> Image.Image:
        feed, world, boat = self._feed, self._feed.world, self._feed.boats[name]
        canvas = Canvas(WIDTH, WIDTH, zoom)
        span = (_DRILL_SPAN if feed.scenario.checks else _SPAN) * boat.design.spec.length
        pixels = canvas.image.width
        # The sheet moves in jumps, so that the ground is seldom drawn and the boat is seen to cross it.
        middle = np.round(motions[name][:2] / (span / 4)) * span / 4
        sea, time = feed.sea_at(clock)
        placed, level = feed.obstacles_at(clock)[0], round(sea.level(time) / world.scale, 1)

        def place(points: Array) -> list[float]:
            return (((points - middle)[..., ::-1] * (1, -1) / span + 0.5) * pixels).clip(-1e5, 1e5).ravel().tolist()

        if (key := (*middle, span, pixels, level, id(placed))) != self._key:
            axis = np.linspace(-span / 2, span / 2, pixels)
            heights = world.height_at(middle[0] - axis[:, None], middle[1] + axis) / world.scale - level
            self._key, self._ground = key, Image.fromarray(_COLORS[np.digitize(heights, _LEVELS)])
            draw = ImageDraw.Draw(self._ground)
            for item in placed.values():
                if (
                    item.spec.motion != "drifting"
                    and math.dist(middle, (item.north, item.east)) < span + item.spec.extent[0]
                ):
                    outline = place(item.outline())
                    draw.line(outline + outline[:2], item.color, 2)
            for line, color in check_marks(feed.scenario, world):
                draw.line(place(line), color, 2)
        canvas.image.paste(self._ground)

        if (route := world.route_of(feed.scenario.vessels[name])).size:
            canvas.draw.line(place(route), "#5b6b78", 1)
        track = np.vstack([boat.track.rows[: boat.track.times.searchsorted(clock)], [motions[name][:2]] * 2])
        canvas.draw.line(place(track), "#c2185b", max(1, round(2 * zoom)))
        for other, motion in motions.items():
            arrow = (
                np.array([1.3, -0.8 + 0.7j, -0.4, -0.8 - 0.7j])
                * np.exp(1j * angles_from(motion[3:7].tolist())[2])
                * span
                / 36
            )
            canvas.draw.polygon(
                place(motion[:2] + np.column_stack([arrow.real, arrow.imag])), PANEL if other == name else "#6a3fb5"
            )

        bar = 10 ** math.floor(math.log10(span / 2))
        canvas.box(10, WIDTH - 10, 10 + WIDTH * bar / span, WIDTH - 9, PANEL)
        canvas.text(10, WIDTH - 15, f"{bar:g} m", 11, PANEL)
        canvas.text(WIDTH - 8, 17, "N↑", 11, PANEL, align=1)
        canvas.draw.rectangle((0, 0, pixels - 1, pixels - 1), outline=PANEL, width=2)
        return canvas.image
