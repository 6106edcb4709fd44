"""One frame of a run: the scene and the instruments, put into a window."""

import math
import os
import statistics
import time
from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np

from usv_sim.physics.layout import Array, Vector2
from usv_sim.scene import water
from usv_sim.scene.boats import BoatPicture, shade
from usv_sim.scene.land import land_around
from usv_sim.scene.sky import sky_dome, sky_picture
from usv_sim.scene.view import View
from usv_sim.scene.wake import wake_ages, wake_discs
from usv_sim.viewer.cameras import Camera
from usv_sim.viewer.feed import BoatReading, Feed
from usv_sim.viewer.instruments import Banner, Helm, Keys, Navigation, Timeline
from usv_sim.viewer.minimap import Minimap
from usv_sim.viewer.obstacles import ObstacleLayer
from usv_sim.viewer.scoreboard import Scoreboard
from usv_sim.viewer.window import Window


class Detail(NamedTuple):
    water: tuple[int, int]  # rows and columns
    land: float  # a cell's width over its distance
    sky: int  # pixels round the horizon


_CORES = min(os.cpu_count() or 1, 4)
DETAILS = {
    "software": Detail((84, 132), 1 / 18, 1536),
    "gpu": Detail((round(88 * _CORES**0.5), round(142 * _CORES**0.5)), 1 / 40, 3072),
    "still": Detail((560, 960), 1 / 140, 4096),
}
VIEW_KEYS = (
    ("C", "camera"),
    ("drag, wheel", "look, zoom"),
    ("X", "hide the water"),
    ("Tab", "next vessel"),
    ("F1", "hide these keys"),
)
FRAME = 1 / 60  # s, the shortest worth drawing
_TRIAL_FRAMES = 30
_SMOOTH_FRAME = 0.021  # s
_PANEL_PERIOD = 0.1  # s
_MOST_BOATS = 12  # the nearest are drawn


class Viewer:
    def __init__(
        self, feed: Feed, window: Window, detail: str = "auto", keys: tuple[tuple[str, str], ...] = ()
    ) -> None:
        """With `detail` at auto, it tries the finer picture if the plain one is smooth, and keeps it if that is too."""
        self.feed, self.window, self.camera = feed, window, Camera()
        self.name = feed.scenario.own_vessel  # the one followed
        self.notice = self.sticks = ""
        self.timeline: Timeline | None = None
        self.is_open = True
        self.work_time = 0.0  # s that the last frame took us, drawing aside
        self._keys, self._shows_keys, self._shows_water = keys + VIEW_KEYS if keys else (), True, True
        designs = {id(boat.design): boat.design for boat in feed.boats.values()}
        self._pictures = {key: BoatPicture(design) for key, design in designs.items()}
        self._drawn: set[str] = set()
        self._minimap, self._obstacles = Minimap(feed), ObstacleLayer(feed, window)
        self._panels: dict[str, tuple[Any, Any]] = {}
        self._last_clock, self._next_panel, self._panel_due = math.inf, 0, 0.0
        self._trial: list[float] | None = [] if detail == "auto" else None
        self._set_detail("software" if detail == "auto" else detail)
        window.on_key, window.on_drag, window.on_scroll = self.press, self.camera.drag, self.camera.zoom

    def _set_detail(self, name: str) -> None:
        self.detail, self.water = name, water.Water(*DETAILS[name].water, max(_CORES - 1, 1))
        self._land_eye: Vector2 | None = None
        self._sky_eye: Vector2 | None = None
        for mesh in ("water", "sky"):
            self.window.remove(mesh)

    def _judge_detail(self, frame_time: float) -> None:
        if self._trial is None:
            return
        self._trial.append(frame_time)
        if len(self._trial) == _TRIAL_FRAMES:
            is_smooth, was_plain = statistics.median(self._trial) < _SMOOTH_FRAME, self.detail == "software"
            self._trial = [] if is_smooth and was_plain else None
            if is_smooth == was_plain:
                self._set_detail("gpu" if is_smooth else "software")

    def press(self, key: str, is_down: bool) -> None:
        if not is_down:
            return
        if key == "c":
            self.camera.next_mode()
        elif key == "x":
            self._shows_water, self._land_eye = not self._shows_water, None
            self.camera.may_dive = not self._shows_water
        elif key == "tab":
            names = list(self.feed.boats)
            self.name = names[(names.index(self.name) + 1) % len(names)]
        elif key == "f1":
            self._shows_keys = not self._shows_keys
        elif key == "escape":
            self.is_open = False

    def _put_surroundings(self, view: View) -> bool:
        """These are dear, so they are made again only once the camera has moved. Returns whether they were."""
        window, world, detail = self.window, self.feed.world, DETAILS[self.detail]
        slack = 40 * world.scale + abs(view.eye[2])
        if self._land_eye is not None and math.dist(self._land_eye, view.eye[:2]) < slack:
            return False
        self._land_eye = view.eye[:2]
        if self._sky_eye is None or math.dist(self._sky_eye, view.eye[:2]) > 200 * world.scale:
            self._sky_eye, window.origin = view.eye[:2], np.array([*view.eye[:2], 0.0])
            dome, places = sky_dome()
            texture = None if window.has("sky") else (sky_picture(detail.sky), places)
            window.put(
                "sky", dome.vertices * 1.05 * water.REACH * world.scale + window.origin, dome.faces, texture=texture
            )
        window.remove("land")
        if not world.endless:
            mesh, colors = land_around(
                world, view.eye, detail.land, self.feed.low_water - world.scale if self._shows_water else -math.inf
            )
            if mesh.faces.size:
                window.put("land", *mesh, colors.clip(0, 1))
        return True

    def _put_boats(self, readings: dict[str, BoatReading], view: View, elapsed: float) -> None:
        for name in self._drawn.difference(readings):
            self.window.remove(f"boat {name}")
        self._drawn = set(readings)
        for name, reading in readings.items():
            solid = self._pictures[id(self.feed.boats[name].design)].pose(reading.motion, reading.actuators, elapsed)
            faces = None if self.window.has(f"boat {name}") else np.arange(len(solid.corners)).reshape(-1, 3)
            self.window.put(f"boat {name}", solid.corners, faces, shade(solid, view.eye, self.feed.world.scale))

    def _wakes(self, readings: dict[str, BoatReading], clock: float) -> Array:
        discs = []
        for name, reading in readings.items():
            boat = self.feed.boats[name]
            drives = [
                abs(reading.actuators[servo.name]) / servo.high for servo in boat.design.servos if servo.unit != "rad"
            ]
            discs.append(
                wake_discs(boat.design, boat.motions_at(clock - wake_ages(boat.design)), max(drives, default=0.0))
            )
        return np.concatenate(discs)

    def _put_panels(self, readings: dict[str, BoatReading], clock: float) -> None:
        feed, reading, zoom = self.feed, readings[self.name], max(self.window.size[1] / 720, 0.85)
        design, motions = feed.boats[self.name].design, {name: other.motion for name, other in readings.items()}
        keys = self._keys if self._shows_keys else (("F1", "show the keys"),)
        panels: dict[str, tuple[Any, tuple[float, float]]] = {
            "navigation": (lambda: Navigation.of(self.name, design, reading, *feed.sea_at(clock)), (0, 0)),
            "helm": (lambda: Helm.of(design, reading, self.sticks), (0, 1)),
            "chart": (lambda: (self.name, clock), (1, 1)),
            "banner": (lambda: Banner.of(reading, self.notice), (0.5, 0)),
            "keys": (lambda: Keys(keys) if self._keys else None, (1, 0)),
            "scoreboard": (lambda: Scoreboard.of(feed.verdict.at(clock)[0], feed.scenario.description), (0, 0.4)),
            "timeline": (lambda: self.timeline, (0.5, 1)),
        }
        # They take turns, so that no one frame has to draw them all.
        now = time.monotonic()
        due: list[str] = []
        while self._panel_due <= now and len(due) < 3:
            self._next_panel += 1
            self._panel_due = max(self._panel_due, now - _PANEL_PERIOD) + _PANEL_PERIOD / len(panels)
            due.append(list(panels)[self._next_panel % len(panels)])
        for name, (describe, anchor) in panels.items():
            shown, picture = self._panels.get(name, (None, None))
            wanted = (describe(), zoom) if name in due or shown is None else shown
            if wanted != shown:
                picture = (
                    self._minimap.picture(self.name, clock, motions, zoom)
                    if name == "chart"
                    else wanted[0] and wanted[0].picture(zoom)
                )
                self._panels[name] = wanted, picture
            if picture:
                self.window.overlay(name, picture, anchor, wanted != shown)
            else:
                self.window.remove(name)

    def draw(self, clock: float) -> None:
        began, window = time.perf_counter(), self.window
        elapsed, self._last_clock = clock - self._last_clock, clock
        sea, sim_time = self.feed.sea_at(clock)
        readings = {name: self.feed.boats[name].at(clock) for name in self.feed.nearest(self.name, clock)}
        design = self.feed.boats[self.name].design
        view = self.camera.view(design, readings[self.name].motion, sea, sim_time, elapsed)

        self._obstacles.draw(clock, view, self._put_surroundings(view))
        near = (
            0.03 * design.spec.length
            if self.camera.mode == "helm"
            else max(0.1 * design.spec.length, -0.1 * view.eye[2])
        )
        window.look(view, near, 1.2 * water.REACH * self.feed.world.scale)
        nearest = sorted(readings, key=lambda name: math.dist(readings[name].motion[:2], view.eye[:2]))
        drawn, aspect = (
            {name: readings[name] for name in nearest[:_MOST_BOATS]},
            window.size[0] / max(window.size[1], 1),
        )
        with (
            self.water.updating(sea, sim_time, view, aspect, self._wakes(drawn, clock))
            if self._shows_water
            else nullcontext()
        ):
            self._put_boats(drawn, view, max(elapsed, 0.0))
            self._put_panels(readings, clock)
        if self._shows_water:
            window.put(
                "water",
                self.water.mesh.vertices,
                None if window.has("water") else self.water.mesh.faces,
                self.water.colors,
            )
        else:
            window.remove("water")
        self.work_time = time.perf_counter() - began
        self.is_open = window.show() and self.is_open
        self._judge_detail(time.perf_counter() - began)
