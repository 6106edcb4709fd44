"""One moment of a run, drawn in full detail with no screen."""

import os
from pathlib import Path

from usv_sim.errors import ConfigError
from usv_sim.viewer.feed import Feed

SIZE = (1280, 720)


def save_frame(feed: Feed, clock: float, path: Path, camera: str = "chase") -> None:
    os.environ.pop("DISPLAY", None)  # off screen, the picture is the same on any machine
    from usv_sim.viewer.viewer import Viewer
    from usv_sim.viewer.window import Window

    window = Window(2 * SIZE[0], 2 * SIZE[1], visible=False)  # then halved, which smooths the edges
    try:
        viewer = Viewer(feed, window, "still")
        viewer.camera.mode = camera
        viewer.camera.drag(0.45 * (camera == "chase"), 0.0)  # from the quarter, one sees more of the boat
        viewer.draw(clock)
        window.capture().reduce(2).save(path)
    except OSError as error:
        raise ConfigError(f"The screenshot cannot be written to {path}: {error.strerror}.") from None
    finally:
        window.close()
