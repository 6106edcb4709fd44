"""Text tables as people and spreadsheets save them: any usual separator, titles, comments and empty rows."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from usv_sim.config.units import metres_per
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import Array

MAX_BYTES = 300_000_000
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
    rows: list[list[str]]
    lines: list[int]  # where each row is in the file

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
        cells = [row[column] for row in self.rows]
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


def read_table(path: Path, least_columns: int) -> Table:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ConfigError(f"{path} is larger than {MAX_BYTES // 10**6} MB, which is the limit for a table.")
        text = path.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise ConfigError(f"{path} cannot be read: {error.strerror}.") from None
    if "\0" in text:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as CSV in UTF-8.")
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip(' \t,;|"')]
    sample = next((line for _, line in lines[len(lines) // 2 :] if not line.lstrip().startswith("#")), "")
    separator = next((mark for mark in ";\t|," if sample.count(mark) >= least_columns - 1), None)

    table = Table(path, [], [], [])
    for number, line in lines:
        is_comment = bool(_COMMENT.match(line))
        line = line.lstrip("# " if is_comment else " ")
        if separator and '"' in line:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        else:
            cells = line.split(separator)
        words = [cell.strip().lower() for cell in cells]
        numbers = sum(bool(_DATA.match(cell)) for cell in cells)
        follows_header = len(words) == len(table.header)
        if _MISSING.issuperset(words) or (is_comment and table.rows):
            continue
        if not table.rows and (is_comment or numbers < least_columns - follows_header):
            if follows_header and all(_UNIT.fullmatch(word) or metres_per(word.strip("()[]")) for word in words):
                table.header = [f"{heading} {unit}" for heading, unit in zip(table.header, words, strict=True)]
            elif sum(map(bool, words)) >= least_columns:
                table.header = words
            continue
        table.rows.append(cells)
        table.lines.append(number)
        if len(cells) < len(table.rows[0]) - (not table.rows[0][-1].strip()):
            raise table.refuse(-1, f"there are {len(cells)} values, where the first row has {len(table.rows[0])}")
    if not table.rows:
        raise ConfigError(f"{path} has no rows of {least_columns} or more values.")
    return table
