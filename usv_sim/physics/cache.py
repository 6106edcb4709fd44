"""The user's cache of compiled code and solved flows. It may be missing, damaged, unwritable or in use by others."""

import hashlib
import os
import sys
import tempfile
import zlib
from functools import cache
from pathlib import Path


@cache
def _sources_digest(package: str) -> str:
    """Of every file that the package's kernels may call."""
    digest = hashlib.sha256()
    for folder in sorted({"physics", package}):
        for source in sorted((Path(__file__).parents[1] / folder).rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "usv_sim")


def _path(package: str, key: str) -> Path:
    return cache_folder() / _sources_digest(package) / hashlib.sha256(key.encode()).hexdigest()[:32]


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, 1).to_bytes(4, "little")  # from 1, so that a file of zeros fails


def read_cached(package: str, key: str) -> bytes | None:
    """Checked first, because damaged machine code would crash, and a damaged flow would pass unseen."""
    try:
        stored = _path(package, key).read_bytes()
    except (OSError, RuntimeError):  # the latter from a user with no home
        return None
    return stored[4:] if stored[:4] == _checksum(stored[4:]) else None


def write_cached(package: str, key: str, data: bytes) -> None:
    """One file for one key, renamed into place, so that processes need no lock."""
    try:
        path = _path(package, key)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            new = Path(scratch, "new")
            new.write_bytes(_checksum(data) + data)
            new.replace(path)
    except (OSError, RuntimeError) as error:
        _warn_once(str(getattr(error, "strerror", error)).rstrip("."))


@cache
def _warn_once(reason: str) -> None:
    print(
        f"usv_sim: the cache cannot be written ({reason}), so the next start will be as slow. "
        "Set XDG_CACHE_HOME to a folder that can be.",
        file=sys.stderr,
    )
