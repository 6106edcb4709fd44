"""Reading a table of tides, and the times in it."""

import re
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

import numpy as np

from usv_sim.config.tables import Table, read_table
from usv_sim.config.tide import Tide
from usv_sim.config.units import metres_per
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array

MAX_TABLE_DAYS = 800


def seconds_since_1970(moment: datetime) -> float:
    """A time that names no zone is UTC."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()


def _known_zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:  # dateutil would take it as UTC, or as this computer's zone
        raise ValueError(f"the zone {name} is not known")
    return offset


def parse_time(text: str, day_first: bool = False) -> float:
    """Seconds since 1970. Raises ValueError."""
    from dateutil import parser

    with suppress(ValueError):  # fifty times as fast
        return seconds_since_1970(datetime.fromisoformat(text))
    day_first = day_first and not re.match(r"\d{4}", text)
    try:
        moment = parser.parse(text, default=datetime(1970, 1, 1), dayfirst=day_first, tzinfos=_known_zone)
        return seconds_since_1970(moment)
    except (ValueError, ArithmeticError):
        raise ValueError(
            f"'{text[:40]}' is not a time such as 2027-01-31 06:00, with any zone as Z or -08:00"
        ) from None


def _read_dates(table: Table, texts: list[str]) -> Array:
    def parse(day_first: bool) -> list[float]:
        seconds = []
        for row, text in enumerate(texts):
            try:
                seconds.append(parse_time(text, day_first))
            except ValueError as error:
                raise table.refuse(row, str(error)) from None
        return seconds

    # Day first or month first: only one reading may make a table of tides, with no weeks between its rows.
    readings = {tuple(parse(day_first)) for day_first in (False, True)}
    likely = [times for times in readings if np.diff(sorted(times)).max(initial=0) < 2 * 86400] or list(readings)
    if len(likely) > 1:
        raise table.refuse(0, f"'{texts[0]}' may be day first or month first. Write dates as 2027-01-31")
    return np.array(likely[0])


def read_tide_table(path: Path, start: datetime | None) -> tuple[Array, Array]:
    """Seconds from the start of the run, and metres."""
    table = read_table(path, 2)
    column = table.find("height", "level", "water", "tide", "prediction", "predicted", "pred", "verified", "elevation")
    first = table.split(table.rows[0])
    is_split = len(first) > 2 and ":" in first[1]  # the date and the time of day are two columns
    column = 1 + is_split if column is None else column
    clock = table.find("date", "datetime", "timestamp", "time", "t", "seconds", "minutes", "hours") or 0
    day_time = next((i for i, cell in enumerate(first) if ":" in cell and i != clock), None)
    parts = [table.cells(i) for i in (clock, day_time) if i is not None]
    texts = [" ".join(map(str.strip, cells)) for cells in zip(*parts, strict=True)]
    heights = table.numbers(column) * next(filter(None, map(metres_per, table.words(column))), 1.0)
    if re.search(r"\d[:/T]\d|\d[-.]\d+[-.]\d|[A-Za-z]{3}", texts[0]):
        times = _read_dates(table, texts)
        times -= seconds_since_1970(start) if start else times[np.isfinite(heights)].min(initial=times.max())
    else:
        units = {"h": 3600, "hours": 3600, "min": 60, "minutes": 60}
        times = table.numbers(clock) * next((units[word] for word in table.words(clock) if word in units), 1)
    known = np.isfinite(times) & np.isfinite(heights)
    return times[known], heights[known]


@np.errstate(over="ignore")  # what overflows is refused
def tide_rows(tide: Tide, folder: Path, start: datetime | None) -> tuple[Array, Array]:
    """A table's times, rising, and its heights."""
    where = str(folder / tide.table) if isinstance(tide.table, Path) else "tide.table"
    rows = np.transpose(read_tide_table(Path(where), start)) if isinstance(tide.table, Path) else np.array(tide.table)
    times, heights = np.unique(rows, axis=0).T
    if len(times) < 2 or np.diff(times).min() < 1e-3:
        raise ConfigError(f"{where} needs two or more distinct times, and one height for each.")
    if np.abs(heights).max() > 30 or times[-1] - times[0] > MAX_TABLE_DAYS * 86400:
        raise ConfigError(
            f"{where} may span {MAX_TABLE_DAYS} days, with heights within 30 m. Head a column in cm as 'height (cm)'."
        )
    if not times[0] <= 0 < times[-1]:
        raise ConfigError(
            f"{where} runs from {times[0]:.0f} to {times[-1]:.0f} s, but the run starts at 0. Check start_time."
        )
    return times, heights
