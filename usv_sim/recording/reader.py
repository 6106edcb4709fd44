"""Reading a recording."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from mcap.reader import NonSeekingReader
from rosbags.typesys import Stores, get_typestore

from usv_sim.config.scenario import Scenario, read_scenario
from usv_sim.errors import ConfigError
from usv_sim.recording.bundle import SCENARIO_FILE


class Recording:
    def __init__(self, path: Path) -> None:
        self.folder = path.parent if os.path.isfile(path) else path
        found = self.folder.glob("*.mcap") if os.path.isfile(self.folder / SCENARIO_FILE) else ()
        self._files = sorted(filter(os.path.isfile, found), key=lambda file: (len(file.name), file.name))
        if not self._files:
            raise ConfigError(
                f"{path} is not a recording that `usv-sim run --record` made: it needs .mcap files and {SCENARIO_FILE}."
            )
        self.scenario: Scenario = read_scenario(self.folder / SCENARIO_FILE)
        self.damaged: list[Path] = []

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, Any]]:
        """Topic, clock and message, in order. Of a file that is cut short, what is whole is given."""
        types = get_typestore(Stores.ROS2_JAZZY)
        for path in self._files:
            try:
                with path.open("rb") as file:
                    # A damaged length would have gigabytes set aside for it.
                    reader = NonSeekingReader(file, validate_crcs=True, record_size_limit=path.stat().st_size)
                    for schema, channel, message in reader.iter_messages(topics, log_time_order=False):
                        if schema:
                            yield (
                                channel.topic,
                                message.log_time * 1e-9,
                                types.deserialize_cdr(message.data, schema.name),
                            )
            except Exception:  # the reader, the decompressor and the decoder each fail in their own way
                self.damaged.append(path)
