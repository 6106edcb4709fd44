"""One MCAP file that is whole after every save, so that a crash or a full disk leaves a file that any reader opens."""

import io
import os
import pickle
from pathlib import Path

from mcap.writer import CompressionType, Writer


class _Unsaved(io.BytesIO):
    """Holds only what is not on disk yet, but counts from the start of the file."""

    saved = 0

    def tell(self) -> int:
        return self.saved + super().tell()


class Segment:
    def __init__(self, path: Path) -> None:
        self.path, self.saves = path, 0
        self._unsaved = _Unsaved()
        self.writer = Writer(self._unsaved, compression=CompressionType.ZSTD)
        self.writer.start(profile="ros2", library="usv_sim")
        self._trailer = b""
        self._file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)

    def _write(self, data: bytes, offset: int) -> None:
        while data:
            written = os.pwrite(self._file, data, offset)
            data, offset = data[written:], offset + written

    def save(self) -> None:
        """Write the new messages over the old index, and a new index after them, in one call."""
        self.writer.flush()
        # Finishing a copy gives the index, and leaves this writer open.
        writer, finished = pickle.loads(pickle.dumps((self.writer, self._unsaved)))
        writer.finish()
        start, size = self._unsaved.saved, len(self._unsaved.getvalue())
        try:
            self._write(finished.getvalue(), start)
        except OSError:
            # The old index still fits where it was.
            os.ftruncate(self._file, start + len(self._trailer))
            self._write(self._trailer, start)
            raise
        self._trailer = finished.getvalue()[size:]
        self._unsaved.saved += size
        self._unsaved.seek(0)
        self._unsaved.truncate()
        self.saves += 1

    def close(self) -> None:
        os.close(self._file)
        if not self.saves:
            self.path.unlink()
