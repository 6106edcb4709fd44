"""Finding and reading YAML files, with errors that name the file and the key."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import yaml
from pydantic import ValidationError

from usv_sim.config.section import S
from usv_sim.errors import ConfigError

MAX_BYTES = 16_000_000
MAX_DEPTH = 32
MAX_VALUES = 1_000_000  # with aliases expanded
_SHOWN_PROBLEMS = 5

Source = str | os.PathLike[str] | dict[str, Any]

_SHIPPED = {
    "scenario": "config/scenarios",
    "vessel": "config/vessels",
    "joystick": "config/joysticks",
    "world": "worlds",
}


@cache
def shared_folder() -> Path:
    """Where `config/` and `worlds/` are: the checkout, or share/usv_sim of the prefix that we are installed in."""
    package = Path(__file__).resolve().parents[1]
    for folder in (package.parent, *(prefix / "share" / "usv_sim" for prefix in package.parents)):
        if (folder / "worlds" / "harbor").is_dir():
            return folder
    raise ConfigError(f"usv_sim in {package} is installed without its share/usv_sim folder. Install it again.")


def shipped(kind: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted((shared_folder() / _SHIPPED[kind]).iterdir())}


def locate(kind: str, name: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """The file for a shipped name, or for a path relative to `folder`. A world may be given as its folder."""
    if not isinstance(name, str | os.PathLike):
        raise ConfigError(f"A {kind} is a shipped name, a path or a dict, not {name!r}.")
    ours, theirs = shipped(kind), folder / os.path.expanduser(name)
    for path in (ours.get(name) if isinstance(name, str) else None, theirs, ours.get(str(name).lower())):
        if path and kind == "world" and os.path.isdir(path):
            path = path / "world.yaml"
        if path and os.path.isfile(path):
            return path
    raise ConfigError(f"There is no {kind} '{name}': nothing at {theirs}, and we ship only {', '.join(ours)}.")


class _Loader(yaml.CSafeLoader):
    """Leaves every value as text for the models to convert. YAML's own rules read a heading of 045 as octal, 37."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in rules if tag.endswith((":null", ":merge"))]
        for first, rules in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }

    # Any other tag is refused, with its line.
    yaml_constructors: ClassVar[dict[Any, Any]] = {
        tag: build
        for tag, build in yaml.CSafeLoader.yaml_constructors.items()
        if tag is None or tag.endswith((":null", ":str", ":seq", ":map"))
    } | {f"tag:yaml.org,2002:{kind}": yaml.CSafeLoader.construct_yaml_str for kind in ("int", "float", "bool")}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"the key '{key.value}' is there twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _check_size(text: bytes) -> None:
    """Refuse what would overflow the stack or, through aliases, the memory, before building any of it."""
    values = letters = deepest = 0
    anchors: dict[str | None, tuple[int, int, int]] = {}  # the values, letters and depth that each stands for
    opened: list[tuple[str | None, int, int, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = 1, len(event.value), 0
            values, letters = values + 1, letters + len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, letters, deepest))
            anchors[event.anchor] = MAX_VALUES, 0, 0  # until it closes, an alias to it would be endless
            values, deepest = values + 1, len(opened)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, letters_before, deepest_before = opened.pop()
            anchors[anchor] = values - values_before, letters - letters_before, deepest - len(opened)
            deepest = max(deepest, deepest_before)
        elif isinstance(event, yaml.AliasEvent):
            more = anchors.get(event.anchor, (1, 0, 0))
            values, letters, deepest = values + more[0], letters + more[1], max(deepest, len(opened) + more[2])
        if deepest > MAX_DEPTH:
            raise yaml.YAMLError(f"it is nested more than {MAX_DEPTH} deep")
        if values > MAX_VALUES or letters > MAX_BYTES:
            raise yaml.YAMLError(
                f"with its aliases written out it has more than {MAX_VALUES:,} values or {MAX_BYTES // 10**6} MB"
            )


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ConfigError(f"{path} is larger than {MAX_BYTES // 10**6} MB, which is the limit.")
        text = path.read_bytes()
        _check_size(text)
        data = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " Indent with spaces, not tabs." * bool(re.search(rb"(?m)^ *\t", text))
        raise ConfigError(f"{path}{line}: not valid YAML: {error.problem}.{hint}") from None
    except yaml.reader.ReaderError as error:
        raise ConfigError(f"{path} is not UTF-8 text ({error.reason}). Save it as UTF-8.") from None
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise ConfigError(f"{path} cannot be read: {error}.") from None
    if not isinstance(data, dict):
        raise ConfigError(f"{path} should hold lines of the form 'key: value', but it does not.")
    return data


def validate(model: type[S], data: Any, label: str) -> S:
    """`label` is what errors call the data: as a rule, its file."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        lines = [f"{label}: {_describe(problem)}" for problem in error.errors(include_url=False)[:_SHOWN_PROBLEMS]]
        raise ConfigError("\n".join(lines)) from None


def _describe(problem: Any) -> str:
    key = ".".join(str(part) for part in problem["loc"] if part != "[key]")
    if problem["type"] == "missing":
        return f"'{key}' is required."
    if problem["type"] == "value_error":
        return f"{key}: {problem['ctx']['error']}".removeprefix(": ")
    if problem["type"] == "string_pattern_mismatch":
        return f"{key}: a name starts with a letter, and has only letters, digits and single underscores."
    if problem["type"] == "model_type":
        example = "{north: 0, east: 0}" if "points" in problem["loc"] else "{key: value}"
        return f"{key} is {str(problem['input'])[:60]!r}, but should be keys and values, as in {example}."
    message = problem["msg"].removeprefix("Input ").split(" or instance of")[0]
    return f"{key} is {str(problem['input'])[:60]!r}: {message[0].lower()}{message[1:]}."


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, section by section."""
    result = dict(base)
    keys = {str(key).lower(): key for key in base}
    for written, value in changes.items():
        key = keys.get(str(written).lower(), written)
        both_sections = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both_sections else value
    return result
