"""Writing a rosbag2 folder."""

import json
import os
import shutil
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml
from rosbags.typesys import Stores, get_typestore

from usv_sim.config.scenario import Scenario
from usv_sim.errors import ConfigError
from usv_sim.recording.bundle import save_bundle
from usv_sim.recording.segment import Segment

SAVE_PERIOD = 0.5  # s of wall time
_SAVES_PER_FILE = 600  # the index is written again at each save, so it must not grow without end
_BAG_VERSION = 5  # the newest that Humble reads


def _qos(latched: bool) -> str:
    """In rosbag2's numbers: keep last, reliable, and transient local or volatile."""
    never = {"sec": 9223372036, "nsec": 854775807}
    profile = {"history": 1, "depth": 10, "reliability": 1, "durability": 1 if latched else 2, "liveliness": 1}
    times = dict.fromkeys(("deadline", "lifespan", "liveliness_lease_duration"), never)
    return json.dumps([profile | times | {"avoid_ros_namespace_conventions": False}])


def _span(start: int, end: int, count: int) -> dict[str, Any]:
    return {
        "starting_time": {"nanoseconds_since_epoch": start},
        "duration": {"nanoseconds": end - start},
        "message_count": count,
    }


class Recorder:
    """If the disk fails, it calls `on_failure` and stops, and what it had saved still opens."""

    def __init__(self, folder: Path, scenario: Scenario, on_failure: Callable[[str], Any]) -> None:
        self.folder, self.failed = folder, False
        self.latched: set[str] = set()
        self._on_failure = on_failure
        self._types = get_typestore(Stores.ROS2_JAZZY)
        self._topics: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._files: list[dict[str, Any]] = []
        self._segment: Segment | None = None
        self._channels: dict[str, int] = {}
        self._first = self._last = self._count_before = 0  # of the open file
        self._saved, self._is_saved = time.monotonic(), True
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            raise ConfigError(f"{folder} exists, and a recording overwrites nothing. Choose another path.") from None
        except OSError as error:
            raise ConfigError(f"Cannot record to {folder}: {error.strerror}.") from None
        try:
            save_bundle(scenario, folder)
        except (OSError, ConfigError) as error:
            shutil.rmtree(folder)
            raise ConfigError(f"Cannot record to {folder}: {error}") from None

    def _add_channel(self, segment: Segment, topic: str, kind: str) -> None:
        definition = self._types.generate_msgdef(kind, ros_version=2)[0]
        schema = segment.writer.register_schema(kind, "ros2msg", definition.encode())
        qos = {"offered_qos_profiles": _qos(topic in self.latched)}
        self._channels[topic], self._topics[topic] = segment.writer.register_channel(topic, "cdr", schema, qos), kind

    def write(self, topic: str, kind: str, seconds: float, data: bytes) -> None:
        if self.failed:
            return
        self._last = round(seconds * 1e9)
        if self._segment is None:
            try:
                self._segment = Segment(self.folder / f"{self.folder.name}_{len(self._files)}.mcap")
            except OSError as error:
                return self._fail(error)
            self._first, self._count_before, self._channels = self._last, self._counts.total(), {}
        if topic not in self._channels:
            self._add_channel(self._segment, topic, kind)
        self._segment.writer.add_message(self._channels[topic], self._last, data, self._last)
        self._counts[topic] += 1
        self._is_saved = False

    def _save_metadata(self, files: list[dict[str, Any]]) -> None:
        topics = [
            {
                "topic_metadata": {
                    "name": topic,
                    "type": kind,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": _qos(topic in self.latched),
                },
                "message_count": self._counts[topic],
            }
            for topic, kind in self._topics.items()
        ]
        information = {
            "version": _BAG_VERSION,
            "storage_identifier": "mcap",
            **_span(files[0]["starting_time"]["nanoseconds_since_epoch"], self._last, self._counts.total()),
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [file["path"] for file in files],
            "files": files,
        }
        scratch = self.folder / ".metadata.yaml"
        try:
            text = yaml.dump({"rosbag2_bagfile_information": information}, Dumper=yaml.CSafeDumper, sort_keys=False)
            scratch.write_text(text, "utf-8")
            os.replace(scratch, self.folder / "metadata.yaml")
        finally:
            scratch.unlink(missing_ok=True)

    def _save(self) -> None:
        self._saved = time.monotonic()
        if self._segment is None or self._is_saved:
            return
        file = {
            "path": self._segment.path.name,
            **_span(self._first, self._last, self._counts.total() - self._count_before),
        }
        try:
            self._segment.save()
            self._save_metadata([*self._files, file])
        except OSError as error:
            return self._fail(error)
        self._is_saved = True
        if self._segment.saves == _SAVES_PER_FILE:
            self._files.append(file)
            self._close_file()

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved >= SAVE_PERIOD:
            self._save()

    def _fail(self, error: OSError) -> None:
        self.failed = True
        self._close_file()
        self._on_failure(
            f"Recording to {self.folder} has stopped: {error.strerror}. What was saved before still opens."
        )

    def _close_file(self) -> None:
        if self._segment:
            self._segment.close()
            self._segment = None

    def close(self) -> None:
        self._save()
        self._close_file()
