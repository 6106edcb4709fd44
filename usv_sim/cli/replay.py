"""usv-sim replay"""

import math
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from usv_sim.cli.output import picture_path
from usv_sim.errors import ConfigError


def replay(
    path: Annotated[Path, Argument(help="A folder that `run --record` wrote.")],
    speed: Annotated[float, Option(help="Recorded seconds per second.")] = 1.0,
    start: Annotated[float, Option(help="Seconds into the recording.")] = 0.0,
    screenshot: Annotated[Path | None, Option(help="Save the frame at --start, and open no window.")] = None,
) -> None:
    """Play a recording in the viewer."""
    from usv_sim.recording.reader import Recording
    from usv_sim.viewer.replay import Player, load_feed, play
    from usv_sim.viewer.screenshot import SIZE, save_frame

    if not (0 < speed < math.inf and 0 <= start < math.inf):
        raise ConfigError("--speed must be above 0, and --start 0 or more.")
    picture = screenshot and picture_path(screenshot, "")
    recording = Recording(path)
    feed = load_feed(recording)
    for file in recording.damaged:
        print(f"{file} is cut short or damaged; what comes before the damage is played.", file=sys.stderr)
    print(f"{feed.end - feed.start:.1f} s of {', '.join(feed.boats)} in {feed.world.name}.", flush=True)
    player = Player(feed, speed, start)
    if picture:
        save_frame(feed, player.clock, picture)
    else:
        play(player, feed, SIZE)
