"""A recording played in the viewer."""

import time

from usv_sim.errors import ConfigError
from usv_sim.recording.reader import Recording
from usv_sim.viewer.feed import Feed
from usv_sim.viewer.instruments import Timeline

KEYS = (
    ("Space", "pause"),
    ("← →", "back, on 10 s"),
    ("↑ ↓", "faster, slower"),
    ("0 to 9", "go to that tenth"),
    ("Home, End", "start, end"),
)
_JUMP = 10.0  # s
_SPEEDS = (1 / 16, 256.0)


def load_feed(recording: Recording) -> Feed:
    feed = Feed(recording.scenario, keeps_all=True)
    for topic, clock, message in recording.messages(feed.handlers):
        feed.handlers[topic](clock, message)
    if not feed.is_ready:
        raise ConfigError(
            f"{recording.folder} holds no odometry: it is damaged, or the run ended before anything was saved."
        )
    return feed


class Player:
    def __init__(self, feed: Feed, speed: float = 1.0, start: float = 0.0) -> None:
        self._feed, self.speed, self.paused = feed, speed, False
        self.seek(feed.start + start)

    def seek(self, clock: float) -> None:
        self.clock = min(max(clock, self._feed.start), self._feed.end)

    def press(self, key: str) -> None:
        start, end = self._feed.start, self._feed.end
        places = {"left": self.clock - _JUMP, "right": self.clock + _JUMP, "home": start, "end": end}
        places |= {str(tenth): start + tenth / 10 * (end - start) for tenth in range(10)}
        self.seek(places.get(key, self.clock))
        self.speed = min(max(self.speed * {"up": 2, "down": 0.5}.get(key, 1), _SPEEDS[0]), _SPEEDS[1])
        self.paused ^= key == "space"

    def advance(self, elapsed: float) -> None:
        self.seek(self.clock + (0.0 if self.paused else elapsed * self.speed))

    def timeline(self) -> Timeline:
        gone, length = self.clock - self._feed.start, self._feed.end - self._feed.start
        state = "ended" if gone == length else "paused" if self.paused else "playing"
        return Timeline(round(gone / (length or 1), 3), f"{gone:.1f} of {length:.1f} s    ×{self.speed:g}    {state}")


def play(player: Player, feed: Feed, size: tuple[int, int]) -> None:
    """Until the window is closed."""
    from usv_sim.viewer.viewer import FRAME, Viewer
    from usv_sim.viewer.window import Window

    window = Window(*size, visible=True)
    try:
        viewer = Viewer(feed, window, keys=KEYS)

        def on_key(key: str, is_down: bool) -> None:
            viewer.press(key, is_down)
            if is_down:
                player.press(key)

        window.on_key = on_key
        while viewer.is_open:
            began = time.monotonic()
            viewer.timeline = player.timeline()
            viewer.draw(player.clock)
            time.sleep(max(began + FRAME - time.monotonic(), 0.0))
            player.advance(min(time.monotonic() - began, 0.5))
    finally:
        window.close()
