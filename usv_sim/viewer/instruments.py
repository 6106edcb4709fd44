"""The instrument panels, as pictures. Each is described by a tuple, and drawn again only when that changes."""

import math
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from usv_sim.config.units import KNOT
from usv_sim.physics.attitude import angles_from
from usv_sim.physics.probe import least_clearance
from usv_sim.vessel.design import Design
from usv_sim.viewer.feed import BoatReading
from usv_sim.world.sea import Sea

PANEL, TEXT, FAINT, TRACK = "#14202b", "#f2f5f7", "#8fa3b3", "#2b3b49"
ACTUAL, ORDERED, RED, GREEN = "#4db8e8", "#ffc533", "#c62828", "#2e7d32"
WIDTH = 224  # of a panel, in pixels on a 720-pixel screen
_CONTACT_SHOWN = 4.0  # s
_SOURCES = {
    "stop": ("STOPPED", RED),
    "operator": ("OPERATOR", GREEN),
    "stack": ("AUTONOMY STACK", "#6a3fb5"),
    "route": ("ROUTE", "#1565c0"),
}


@cache
def font(size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    """DejaVu, which matplotlib ships."""
    package = find_spec("matplotlib")
    folder = Path(str(package and package.origin)).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(folder / f"DejaVuSans{'-Bold' * bold}.ttf", size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _glyph(character: str, size: int, bold: bool) -> tuple[Image.Image, float]:
    face = font(size, bold)
    mask = Image.new("L", (2 * size, 2 * size))
    ImageDraw.Draw(mask).text((size // 4, size + size // 4), character, 255, face, "ls")
    return mask, face.getlength(character)


class Canvas:
    """Draws in the pixels of a 720-pixel screen, at any zoom."""

    def __init__(self, width: float, height: float, zoom: float, color: str = PANEL) -> None:
        self.image = Image.new("RGB", (round(width * zoom), round(height * zoom)), color)
        self.draw, self._zoom = ImageDraw.Draw(self.image), zoom

    def text(
        self,
        x: float,
        baseline: float,
        text: str,
        size: int = 13,
        color: str = TEXT,
        bold: bool = False,
        align: float = 0,
    ) -> None:
        """`align` is 0 for the left end at x, and 1 for the right. Glyphs are slow to draw, so are kept."""
        size = round(size * self._zoom)
        glyphs = [_glyph(character, size, bold) for character in text]
        left = x * self._zoom - align * sum(advance for _, advance in glyphs) - size // 4
        for mask, advance in glyphs:
            self.image.paste(color, (round(left), round(baseline * self._zoom) - size - size // 4), mask)
            left += advance

    def box(self, x: float, y: float, other_x: float, other_y: float, color: str) -> None:
        left, right = sorted((x, other_x))
        self.draw.rectangle([value * self._zoom for value in (left, y, right, other_y)], color)


class Navigation(NamedTuple):
    speed: str
    heading: str
    rows: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, name: str, design: Design, reading: BoatReading, sea: Sea, time: float) -> "Navigation":
        world, motion = sea.world, reading.motion
        latitude, longitude = world.geodesy.to_geodetic(motion[0], motion[1])
        true_north = world.geodesy.convergence(motion[0], motion[1])
        heading = math.degrees(angles_from(motion[3:7].tolist())[2] + true_north)
        clearance = least_clearance(world.terrain, world.heights, design.hull.points, motion)
        north, east = sea.wind(time, *motion[:2])
        wind = math.hypot(north, east) / KNOT
        bearing = round(math.degrees(math.atan2(-east, -north) + true_north)) % 360
        rows = (
            (name[:14], f"{int(time // 60)}:{int(time % 60):02d}"),
            ("", f"{abs(latitude):.5f}°{'NS'[latitude < 0]}  {abs(longitude):.5f}°{'EW'[longitude < 0]}"),
            ("under keel", "deep" if world.endless else f"{max(clearance, 0):.1f} m"),
            ("wind", f"{wind:.0f} kn from {bearing:03d}°" if wind >= 0.5 else "calm"),
        )
        return cls(f"{math.hypot(motion[7], motion[8]) / KNOT:.1f}", f"{round(heading) % 360:03d}°", rows)

    def picture(self, zoom: float) -> Image.Image:
        canvas = Canvas(WIDTH, 134, zoom)
        canvas.text(72, 36, self.speed, 26, bold=True, align=1)
        canvas.text(77, 36, "kn", color=FAINT)
        canvas.text(WIDTH - 10, 36, self.heading, 26, bold=True, align=1)
        for row, (label, value) in enumerate(self.rows):
            canvas.text(10, 62 + 20 * row, label, color=FAINT)
            canvas.text(WIDTH - 10, 62 + 20 * row, value, align=1)
        return canvas.image


class Helm(NamedTuple):
    source: str
    mode: str
    gauges: tuple[tuple[str, str, float, float], ...]  # name, reading, then actual and ordered from -1 to 1

    @classmethod
    def of(cls, design: Design, reading: BoatReading, sticks: str) -> "Helm":
        gauges = []
        for servo in design.servos:
            value, order = reading.actuators[servo.name], reading.orders[servo.name]
            actual, ordered = (round(v / (servo.high if v >= 0 else -servo.low or 1), 2) for v in (value, order))
            degrees = round(math.degrees(value))
            text = (
                f"{abs(degrees)}° {'port' if degrees < 0 else 'stbd' * (degrees > 0)}"
                if servo.unit == "rad"
                else f"{actual + 0.0:.0%}"
            )
            gauges.append((servo.name[:16], text.strip(), actual, ordered))
        mode = reading.mode if reading.source == "operator" else sticks
        return cls(reading.source, mode, tuple(gauges))

    def picture(self, zoom: float) -> Image.Image:
        canvas = Canvas(WIDTH, 54 + 33 * len(self.gauges), zoom)
        label, color = _SOURCES.get(self.source, ("NOBODY", TRACK))
        canvas.box(0, 0, WIDTH, 26, color)
        canvas.text(10, 18, label, bold=True)
        canvas.text(WIDTH - 10, 18, self.mode, 12, align=1)
        middle, reach = WIDTH / 2, WIDTH / 2 - 10
        for row, (name, text, actual, ordered) in enumerate(self.gauges):
            y = 44 + 33 * row
            canvas.text(10, y, name, 12, FAINT)
            canvas.text(WIDTH - 10, y, text, 12, align=1)
            canvas.box(10, y + 6, WIDTH - 10, y + 13, TRACK)
            canvas.box(middle, y + 6, middle + reach * actual, y + 13, ACTUAL)
            canvas.box(middle + reach * ordered - 1, y + 3, middle + reach * ordered + 1, y + 16, ORDERED)
        canvas.text(10, 46 + 33 * len(self.gauges), "▬ actual", 10, ACTUAL)
        canvas.text(75, 46 + 33 * len(self.gauges), "▮ ordered", 10, ORDERED)
        return canvas.image


class Banner(NamedTuple):
    text: str
    color: str

    @classmethod
    def of(cls, reading: BoatReading, notice: str) -> "Banner | None":
        contact = reading.contact
        if reading.source == "stop":
            return cls("STOPPED: press Enter, or Start, to clear", RED)
        if contact.get("kind") == "contact_begin":
            is_bottom = contact.get("other_kind") == "ground"
            return cls(f"{'AGROUND on' if is_bottom else 'CONTACT with'} {str(contact.get('other'))[:24]}", RED)
        if contact and reading.contact_age < _CONTACT_SHOWN:
            return cls(f"CONTACT with {str(contact.get('other'))[:24]}, now clear", "#b35c00")
        return cls(notice, PANEL) if notice else None

    def picture(self, zoom: float) -> Image.Image:
        canvas = Canvas(440, 36, zoom, self.color)
        canvas.text(220, 24, self.text, 16, bold=True, align=0.5)
        return canvas.image


class Keys(NamedTuple):
    rows: tuple[tuple[str, str], ...]

    def picture(self, zoom: float) -> Image.Image:
        canvas = Canvas(WIDTH if len(self.rows) > 1 else 130, 10 + 17 * len(self.rows), zoom)
        for row, (key, meaning) in enumerate(self.rows):
            canvas.text(10, 18 + 17 * row, key, 11, ORDERED)
            canvas.text(canvas.image.width / zoom - 10, 18 + 17 * row, meaning, 11, align=1)
        return canvas.image


class Timeline(NamedTuple):
    share: float
    text: str

    def picture(self, zoom: float) -> Image.Image:
        canvas = Canvas(440, 42, zoom)
        canvas.text(220, 18, self.text, align=0.5)
        canvas.box(10, 27, 430, 33, TRACK)
        canvas.box(10, 27, 10 + 420 * self.share, 33, ACTUAL)
        return canvas.image
