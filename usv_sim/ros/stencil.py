"""A message that is serialised once, and then has only its stamp and its doubles replaced, which is much faster."""

import re
import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.serialization import serialize_message

from usv_sim.ros.messages import split_seconds

_STAMP = struct.Struct("<iI")
_MARKED_STAMP = 0x7EADBEEF, 0x3AD0FACE
_MARK = 1.2345678e250
_HEADER = 4  # bytes, after which doubles are aligned


class Stencil:
    def __init__(self, build: Callable[[Time, list[float]], Any], count: int) -> None:
        """`build` makes the message from a stamp and that many numbers, using each once and as it is."""
        marks = [_MARK * (i + 1) for i in range(count)]
        self._data = bytearray(serialize_message(build(Time(sec=_MARKED_STAMP[0], nanosec=_MARKED_STAMP[1]), marks)))
        self._stamps = [found.start() for found in re.finditer(re.escape(_STAMP.pack(*_MARKED_STAMP)), self._data)]
        self._doubles = np.frombuffer(self._data, "<f8", (len(self._data) - _HEADER) // 8, _HEADER)
        doubles = self._doubles.tolist()
        self._slots = np.array([doubles.index(mark) for mark in marks], int)

    def fill(self, seconds: float, values: Sequence[float]) -> bytes:
        for offset in self._stamps:
            _STAMP.pack_into(self._data, offset, *split_seconds(seconds))
        self._doubles[self._slots] = values
        return bytes(self._data)
