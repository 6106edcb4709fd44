"""Dotted keys such as `weather.wind.speed` or `checks.0.radius`, as the command line sets them."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from usv_sim.config.files import shipped
from usv_sim.errors import ConfigError

# Keys whose value is, or may hold, the name of a file.
NAMES_FILES = re.compile(
    r"world|(tide|fields)(\.(table|current|wind))?|vessels(\.\w+(\.model(\.(base|hull(\.mesh(\.file)?)?))?)?)?", re.I
)


def from_here(key: str, value: Any) -> Any:
    """A file that is named outside the scenario is looked for in the working folder first. A shipped name wins."""
    if not isinstance(value, str | Path) or not NAMES_FILES.fullmatch(key) or not os.path.exists(value):
        return value
    return value if value in (*shipped("vessel"), *shipped("world")) else os.path.abspath(value)


def with_value(data: Any, key: str, value: Any) -> Any:
    """A copy of a file's keys with that one set. Whether it is a known key is for the file's model to say."""

    def put(holder: Any, parts: list[str]) -> Any:
        if not parts:
            return value
        part, rest = parts[0], parts[1:]
        if isinstance(holder, list):
            if not part.isdecimal() or int(part) >= len(holder):
                raise ConfigError(f"In '{key}', '{part}' should number one of {len(holder)} items, from 0.")
            return [put(item, rest) if i == int(part) else item for i, item in enumerate(holder)]
        if (
            len(rest) == len(path) - 4
            and [path[0].lower(), path[2].lower()] == ["vessels", "model"]
            and not isinstance(holder, dict)
        ):
            holder = {"base": holder or "patrol"}  # so that one figure of a vessel's file can be changed
        if holder is not None and not isinstance(holder, dict):
            raise ConfigError(f"In '{key}', what comes before '{part}' is {holder!r}, which has no keys.")
        holder = holder or {}
        written = part if part in holder else next((k for k in holder if str(k).lower() == part.lower()), part)
        return holder | {written: put(holder.get(written), rest)}

    path = key.split(".")
    names = next((names for section, names in data.items() if str(section).lower() == "vessels"), None)
    # A slip would otherwise add a vessel, and leave the one that was meant as it is.
    if (
        path[0].lower() == "vessels"
        and isinstance(names, dict)
        and path[1].lower() not in map(str.lower, map(str, names))
    ):
        raise ConfigError(
            f"'{key}' names the vessel '{path[1]}', but there is only {', '.join(map(str, names))[:200]}."
        )
    return put(data, path)


def split_setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (equals and key.strip() and value.strip()):
        raise ConfigError(f"'{text}' should be a scenario's key and its value, as in weather.wind.speed=8.")
    return key.strip(), value.strip()


def value_of(text: str) -> Any:
    """A list or a section is read as YAML. All else stays text, for the file's model to convert."""
    try:
        return yaml.load(text, yaml.BaseLoader) if text.startswith(("[", "{")) else None if text == "null" else text
    except (yaml.YAMLError, RecursionError):
        raise ConfigError(f"'{text[:100]}' is not valid YAML.") from None


def settings_of(texts: Iterable[str]) -> dict[str, Any]:
    return {key: value_of(text) for key, text in map(split_setting, texts)}


def changes_of(text: Any) -> dict[str, Any]:
    """From a JSON object of dotted keys, which is how nodes are told of them."""
    try:
        return dict(json.loads(text or "{}"))
    except (TypeError, ValueError):
        raise ConfigError(f'changes is {text!r}, but should be JSON such as {{"weather.wind.speed": 8}}.') from None
