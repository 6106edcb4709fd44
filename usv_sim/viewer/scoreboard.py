"""The panel that shows a scenario's checks as they stand."""

import textwrap
from typing import NamedTuple

from PIL import Image

from usv_sim.scoring.verdict import Result, Verdict
from usv_sim.viewer.instruments import FAINT, GREEN, ORDERED, RED, TRACK, WIDTH, Canvas

_MOST_ROWS = 8
_SIGNS = {True: ("✓", "#6fd08c"), False: ("✗", "#ff7b72"), None: ("…", ORDERED)}


def _figure(result: Result) -> str:
    if result.passed is None and result.unit == "m" and result.value is not None:  # a goal
        return result.message.replace("waypoint", "point")
    if result.value is None or (result.kind == "no_contact" and not result.passed):
        return "" if result.time is None else f"at {result.time:.0f} s"
    return "" if result.kind == "no_contact" else f"{result.value:.1f} {result.unit}".replace(" °", "°")


class Scoreboard(NamedTuple):
    title: str
    color: str
    brief: tuple[str, ...]
    rows: tuple[tuple[bool | None, str, str], ...]

    @classmethod
    def of(cls, verdict: Verdict | None, description: str) -> "Scoreboard | None":
        if verdict is None:
            return None
        title, color = (
            ("FAILED", RED) if verdict.failures else ("PASSED", GREEN) if verdict.is_over else ("CHECKS", TRACK)
        )
        shown = sorted(verdict.results, key=lambda result: result.passed is not False)[:_MOST_ROWS]
        rows = tuple(
            (result.passed, result.name[: max(27 - len(_figure(result)), 6)], _figure(result)) for result in shown
        )
        return cls(
            title + f" at {verdict.time:.0f} s" * verdict.is_over,
            color,
            tuple(textwrap.wrap(description, 35, max_lines=5)),
            rows,
        )

    def picture(self, zoom: float) -> Image.Image:
        top = 44 + 14 * len(self.brief) + 4 * bool(self.brief)
        canvas = Canvas(WIDTH, top - 9 + 18 * len(self.rows), zoom)
        canvas.box(0, 0, WIDTH, 26, self.color)
        canvas.text(10, 18, self.title, bold=True)
        for row, line in enumerate(self.brief):
            canvas.text(10, 42 + 14 * row, line, 11, FAINT)
        for row, (passed, name, figure) in enumerate(self.rows):
            canvas.text(10, top + 18 * row, _SIGNS[passed][0], 12, _SIGNS[passed][1], bold=True)
            canvas.text(28, top + 18 * row, name, 12)
            canvas.text(WIDTH - 10, top + 18 * row, figure, 11, FAINT, align=1)
        return canvas.image
