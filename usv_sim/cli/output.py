"""What several commands share: options, tables, and names for pictures."""

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from usv_sim.errors import ConfigError

Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Replace any key of the scenario; repeatable.")
]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Plain text, one row to a line, so that it can be searched."""
    lines = [headings, *rows]
    widths = [min(max(map(len, column)), 44) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def picture_path(chosen: Path | None, stem: str) -> Path:
    """The user's choice, checked before any work is done. Otherwise a name in this folder that overwrites nothing."""
    if chosen is None:
        names = (Path(f"{stem}{f'_{number}' * (number > 1)}.png") for number in itertools.count(1))
        return next(name for name in names if not name.exists())
    if not chosen.parent.is_dir():
        raise ConfigError(f"{chosen} cannot be written: there is no folder {chosen.parent}.")
    if chosen.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise ConfigError(f"{chosen} should end in .png or .jpg.")
    return chosen
