"""Where the picture is taken from. Nothing here reaches the boat."""

import math

import numpy as np

from usv_sim.physics.attitude import angles_from, rotation_matrix
from usv_sim.physics.layout import GRAVITY, Array
from usv_sim.scene.view import View
from usv_sim.vessel.design import Design
from usv_sim.world.sea import Sea

MODES = ("chase", "helm", "orbit", "top")
_LEAST_DIP, _MOST_DIP = math.radians(1), math.radians(89)


class Camera:
    def __init__(self, mode: str = "chase") -> None:
        self.mode = mode
        self._zoom, self._swing, self._tilt = 1.0, 0.0, 0.0  # what the mouse has added
        self.may_dive = False  # under the water, to see the propeller and the rudder
        self._heading: float | None = None

    def next_mode(self) -> None:
        self.mode = MODES[(MODES.index(self.mode) + 1) % len(MODES)]
        self._swing = self._tilt = 0.0

    def drag(self, right: float, down: float) -> None:
        """In radians."""
        self._swing += right
        self._tilt = min(max(self._tilt + down, -0.7), 1.3)

    def zoom(self, notches: float) -> None:
        self._zoom = min(max(self._zoom * 0.87**notches, 0.35), 60.0)

    def view(self, design: Design, motion: Array, sea: Sea, time: float, elapsed: float) -> View:
        level = sea.level(time)
        spec, heading = design.spec, angles_from(motion[3:7].tolist())[2]
        # The chase view takes neither roll, pitch nor heave from the boat, and follows its heading slowly, so
        # whatever moves in the picture is the boat.
        if self._heading is None or elapsed < 0:
            self._heading = heading
        elif self.mode != "orbit":
            share = 1 - math.exp(-elapsed / (1.6 * math.sqrt(spec.length / GRAVITY)))
            self._heading += share * math.remainder(heading - self._heading, math.tau)

        if self.mode == "helm":
            eye = motion[:3] + rotation_matrix(motion[3:7]) @ spec.appearance.helm_eye
            view = View(
                tuple(eye.tolist()), heading + self._swing, min(max(0.14 + self._tilt, -0.3), 1.2), math.radians(58)
            )
        elif self.mode == "top":
            view = View((float(motion[0]), float(motion[1]), -level - 7 * spec.length * self._zoom), 0.0, math.pi / 2)
        else:
            bearing = self._heading + self._swing + (2.3 if self.mode == "orbit" else 0.0)
            dip = min(max(0.3 + self._tilt, -1.0 if self.may_dive else _LEAST_DIP), _MOST_DIP)
            away = (1.75 * spec.length + 1.2 * spec.beam) * self._zoom
            eye = motion[:2] - away * math.cos(dip) * np.array([math.cos(bearing), math.sin(bearing)])
            view = View(
                (float(eye[0]), float(eye[1]), -level - spec.freeboard - away * math.sin(dip)), bearing, dip - 0.15
            )

        north, east, down = view.eye
        surface = -math.inf if self.may_dive else float(sea.height(north, east, time))
        floor = max(surface, sea.world.height_at(north, east)) + 0.04 * spec.length
        return View((north, east, min(down, -floor)), view.bearing, view.dip, view.field)
