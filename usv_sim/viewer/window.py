"""The one file that draws with Open3D.

It uses the OpenGL Visualizer, unlit, on every machine: the scene brings its own light, and Filament's window is slow
and leaks where Vulkan is done in software.
"""

import math
import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import open3d
from PIL import Image

from usv_sim.errors import UsvSimError
from usv_sim.physics.layout import Array
from usv_sim.scene.light import HORIZON
from usv_sim.scene.view import View
from usv_sim.teleop.gamepad import load_sdl

# GLFW's codes. Those of printable keys are their ASCII capitals.
_KEY_NAMES = {32: "space", 256: "escape", 257: "enter", 258: "tab", 262: "right", 263: "left", 264: "down", 265: "up"}
_KEY_NAMES |= {268: "home", 269: "end", 290: "f1", 335: "enter", 340: "shift", 344: "shift"}
_QUAD = np.array([(0, 1, 2), (0, 2, 3)])
_QUAD_PLACES = np.array([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])


class NoDisplayError(UsvSimError):
    """There is no screen to open a window on."""


class Window:
    """Places are given in world axes. With `visible` false it needs no screen."""

    def __init__(self, width: int, height: int, visible: bool) -> None:
        os.environ.setdefault("XDG_RUNTIME_DIR", "/nonexistent")  # or libwayland complains
        open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
        if visible and not _can_open_display():
            raise NoDisplayError("There is no display, so there is no viewer. The option --screenshot needs none.")
        visualization: Any = open3d.visualization  # its type stubs are wrong about the callbacks
        self._window = visualization.VisualizerWithKeyCallback()
        if not self._window.create_window("usv_sim", width, height, visible=visible):
            raise NoDisplayError(
                "Open3D cannot start OpenGL, so there is no viewer. Install libegl1 and libgl1-mesa-dri."
            )
        options = self._window.get_render_option()
        options.light_on, options.mesh_show_back_face, options.background_color = False, True, HORIZON
        self._control = self._window.get_view_control()
        self._meshes: dict[str, Any] = {}
        self._is_framed = False
        # OpenGL works in single precision, so places are counted from somewhere near the camera.
        self.origin = np.zeros(3)
        self.size = width, height
        self.on_key: Callable[[str, bool], None] = lambda key, is_down: None
        self.on_drag: Callable[[float, float], None] = lambda right, down: None
        self.on_scroll: Callable[[float], None] = lambda notches: None
        self._pointer, self._is_dragging = (0.0, 0.0), False
        for code in range(32, 349):  # every key, to silence Open3D's own
            self._window.register_key_action_callback(code, partial(self._key, _KEY_NAMES.get(code, chr(code).lower())))
        self._window.register_mouse_button_callback(self._button)
        self._window.register_mouse_move_callback(self._move)
        self._window.register_mouse_scroll_callback(lambda _, across, notches: bool(self.on_scroll(notches)))

    def _key(self, name: str, _: Any, action: int, modifiers: int) -> bool:
        if action != 2:  # a repeat
            self.on_key(name, action == 1)
        return False

    def _button(self, _: Any, button: int, action: int, modifiers: int) -> bool:
        self._is_dragging = action == 1
        return False

    def _move(self, _: Any, x: float, y: float) -> bool:
        if self._is_dragging:
            self.on_drag(2.5 * (x - self._pointer[0]) / self.size[1], 2.5 * (y - self._pointer[1]) / self.size[1])
        self._pointer = x, y
        return False

    def put(
        self,
        name: str,
        vertices: Array,
        faces: Array | None = None,
        colors: Array | None = None,
        texture: tuple[Array, Array] | None = None,
    ) -> None:
        """Add or change a mesh. Leave out what is as it was. `texture` is a picture, and where each vertex is in it."""
        is_new = name not in self._meshes
        mesh = self._meshes.setdefault(name, open3d.geometry.TriangleMesh())
        mesh.vertices = open3d.utility.Vector3dVector(vertices - self.origin)
        if faces is not None:
            mesh.triangles = open3d.utility.Vector3iVector(faces.astype(np.int32))
        if colors is not None:
            mesh.vertex_colors = open3d.utility.Vector3dVector(colors)
        if texture is not None and faces is not None:
            mesh.textures = [open3d.geometry.Image(np.ascontiguousarray(texture[0]).data)]
            mesh.triangle_uvs = open3d.utility.Vector2dVector(texture[1][faces.ravel()])
            mesh.triangle_material_ids = open3d.utility.IntVector([0] * len(faces))
        if is_new:
            self._window.add_geometry(mesh, reset_bounding_box=not self._is_framed)
            self._is_framed = True
        else:
            self._window.update_geometry(mesh)

    def has(self, name: str) -> bool:
        return name in self._meshes

    def remove(self, name: str) -> None:
        if name in self._meshes:
            self._window.remove_geometry(self._meshes.pop(name), reset_bounding_box=False)

    def look(self, view: View, near: float, far: float) -> None:
        camera = self._control.convert_to_pinhole_camera_parameters()
        self.size = width, height = camera.intrinsic.width, camera.intrinsic.height
        self._view, self._near, self._focal = view, near, height / 2 / math.tan(view.field / 2)
        camera.intrinsic.set_intrinsics(width, height, self._focal, self._focal, width / 2 - 0.5, height / 2 - 0.5)
        extrinsic = np.eye(4)
        extrinsic[:3] = np.column_stack([view.axes, view.axes @ (self.origin - view.eye)])
        camera.extrinsic = extrinsic
        self._control.convert_from_pinhole_camera_parameters(camera, allow_arbitrary=True)
        self._control.set_constant_z_near(near)
        self._control.set_constant_z_far(far)

    def overlay(self, name: str, picture: Image.Image, anchor: tuple[float, float], is_changed: bool) -> None:
        """Hold a picture just in front of the camera. `anchor` runs from (0, 0), top left, to (1, 1)."""
        margin = self.size[1] // 60
        corner = np.round(margin + np.multiply(anchor, np.subtract(self.size, picture.size) - 2 * margin))
        pixels = corner + _QUAD_PLACES * picture.size - np.divide(self.size, 2)
        vertices = (
            self._view.eye + np.column_stack([pixels / self._focal, np.ones(4)]) @ self._view.axes * 1.2 * self._near
        )
        if is_changed or not self.has(name):
            self.put(name, vertices, _QUAD, texture=(np.asarray(picture), _QUAD_PLACES))
        else:
            self.put(name, vertices)

    def show(self) -> bool:
        """Draw, and pass on the keys and the mouse. False once the user has closed the window."""
        self._window.update_renderer()
        return bool(self._window.poll_events())

    def capture(self) -> Image.Image:
        pixels = np.asarray(self._window.capture_screen_float_buffer(do_render=True))
        return Image.fromarray((pixels * 255 + 0.5).astype(np.uint8))

    def close(self) -> None:
        self._window.destroy_window()


def _can_open_display() -> bool:
    """Open3D would fall back to drawing off screen, for nobody.

    The connection is left open: a bare X server restarts, and refuses clients for a moment, when its last one goes.
    """
    for _ in range(5 if os.environ.get("DISPLAY") else 0):
        if load_sdl().SDL_VideoInit(b"x11") == 0:
            return True
        time.sleep(0.1)
    return False
