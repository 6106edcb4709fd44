"""The moment that a live viewer shows: a little behind the newest message, and moving evenly between messages."""

import math

_DELAY = 0.05  # s of wall time
_SETTLING = 0.3  # s of wall time


class Playhead:
    def __init__(self) -> None:
        self._clock, self._newest, self._pace = math.inf, 0.0, 1.0

    def advance(self, newest: float, elapsed: float) -> float:
        """`newest` is the latest stamp heard, and `elapsed` the wall time since the last call."""
        share = 1 - math.exp(-elapsed / _SETTLING)
        if newest < self._clock:  # the first frame, or a restarted simulator
            self._clock = newest
        elif elapsed > 0:
            self._pace += share * ((newest - self._newest) / elapsed - self._pace)
            expected = self._clock + self._pace * elapsed
            self._clock = min(max(expected + share * (newest - _DELAY * self._pace - expected), self._clock), newest)
        self._newest = newest
        return self._clock
