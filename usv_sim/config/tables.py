"""Text tables as people and spreadsheets save them: any usual separator, titles, comments and empty rows."""

import csv
import math
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from usv_sim.config.units import metres_per
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array

MAX_BYTES = 300_000_000
MAX_LINES = 10_000_000
MAX_LINE = 10_000  # characters
_MAX_TITLES = 10_000  # lines before the first row
_DATA = re.compile(r"""\s*["']?[-+−]?[.,]?\d""")
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")  # a spreadsheet's errors also start with #
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null"}
_UNIT = re.compile(r"[(\[]?(deg\w*|°\w?|dd|utc|gmt|s|h|-|)[)\]]?")


def _number(cell: str) -> float:
    text = cell.strip().lower().replace("−", "-")
    if text in _MISSING:
        return math.nan
    if "," in text and "." in text:  # the later is the decimal mark, and the other groups thousands
        text = text.replace(min(",.", key=text.rindex), "")
    return float(text.replace(",", ".").replace("\xa0", ""))


@dataclass
class Table:
    path: Path
    header: list[str]  # in lower case; empty if there is none
    separator: str | None
    rows: list[str]  # split only on demand, which takes a fifth of the memory
    lines: list[int]  # where each row is in the file

    def split(self, row: str) -> list[str]:
        if self.separator and '"' in row:
            return next(csv.reader([row], delimiter=self.separator, skipinitialspace=True))
        return row.split(self.separator)

    def cells(self, column: int) -> list[str]:
        try:
            return [self.split(row)[column] for row in self.rows]
        except IndexError:
            short = next(i for i, row in enumerate(self.rows) if len(self.split(row)) <= column)
            raise self.refuse(short, f"there is no column {column + 1}. Check the headings and separators") from None

    def find(self, *names: str) -> int | None:
        """The first column whose heading starts with one of these words."""
        words = [re.split(r"[^a-z]+", heading)[0] for heading in self.header]
        return next((words.index(name) for name in names if name in words), None)

    def words(self, column: int) -> list[str]:
        """Those of a column's heading."""
        return re.findall("[a-z]+", self.header[column]) if column < len(self.header) else []

    def refuse(self, row: int, problem: str) -> ConfigError:
        return ConfigError(f"{self.path}, line {self.lines[row]}: {problem}.")

    def numbers(self, column: int) -> Array:
        cells = self.cells(column)
        with suppress(ValueError):
            return np.array(cells, float)
        # A comma is a decimal mark, unless the column shows that it may group thousands.
        grouped = next((i for i, cell in enumerate(cells) if "," in cell), None)
        if grouped is not None and all(
            re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+|[^,]*", cell.strip()) for cell in cells
        ):
            raise self.refuse(
                grouped, f"'{cells[grouped]}' may have a decimal comma or a thousands separator. Use a point"
            )
        values = np.empty(len(cells))
        for i, cell in enumerate(cells):
            try:
                values[i] = _number(cell)
            except ValueError:
                raise self.refuse(i, f"'{cell[:40]}' in column {column + 1} is not a number") from None
        return values


def _read_lines(path: Path) -> list[str]:
    if not os.path.isfile(path):  # a pipe or a device might never end
        raise ConfigError(f"There is no file {path}.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ConfigError(f"{path} is larger than {MAX_BYTES // 10**6} MB, which is the limit for a table.")
        text = path.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise ConfigError(f"{path} cannot be read: {error.strerror}.") from None
    if "\0" in text:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as CSV in UTF-8.")
    if text.count("\n") > MAX_LINES or max(map(len, lines := text.split("\n"))) > MAX_LINE:
        raise ConfigError(f"{path} may have up to {MAX_LINES:,} lines of up to {MAX_LINE:,} characters.")
    return lines


def _is_title(table: Table, cells: list[str], is_comment: bool, least_columns: int) -> bool:
    """Of a line before the first row. Keeps it if it is the header, or the header's units."""
    words = [cell.strip().lower() for cell in cells]
    follows_header = len(words) == len(table.header)
    if not is_comment and sum(bool(_DATA.match(cell)) for cell in cells) >= least_columns - follows_header:
        return False
    if follows_header and all(_UNIT.fullmatch(word) or metres_per(word.strip("()[]")) for word in words):
        table.header = [f"{heading} {unit}" for heading, unit in zip(table.header, words, strict=True)]
    elif sum(map(bool, words)) >= least_columns:
        table.header = words
    return True


def read_table(path: Path, least_columns: int) -> Table:
    lines = _read_lines(path)
    filled = [number for number, line in enumerate(lines, 1) if line.strip().strip(' \t,;|"')]
    sample = next((lines[n - 1] for n in filled[len(filled) // 2 :] if not lines[n - 1].lstrip().startswith("#")), "")
    separator = next((mark for mark in ";\t|," if sample.count(mark) >= least_columns - 1), None)

    table, width = Table(path, [], separator, [], []), 0
    for count, number in enumerate(filled):
        line = lines[number - 1]
        is_comment = "#" in line and bool(_COMMENT.match(line))
        line = line.lstrip("# " if is_comment else " ")
        cells = table.split(line)
        is_empty = not line[-1:].isdigit() and _MISSING.issuperset(cell.strip().lower() for cell in cells)
        if is_empty or (is_comment and table.rows):
            continue
        if not table.rows:
            if count > _MAX_TITLES:
                break
            if _is_title(table, cells, is_comment, least_columns):
                continue
            width = len(cells) - (not cells[-1].strip())
        table.rows.append(line)
        table.lines.append(number)
        if len(cells) < width:
            raise table.refuse(-1, f"there are {len(cells)} values, where the first row has {width}")
    if not table.rows:
        raise ConfigError(f"{path} has no rows of {least_columns} or more values.")
    return table
