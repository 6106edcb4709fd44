"""What the checks make of a run."""

from dataclasses import dataclass

_WORDS = {True: "passed", False: "FAILED", None: "open"}


@dataclass(frozen=True)
class Result:
    name: str
    kind: str
    vessel: str
    passed: bool | None  # None while it is still open
    message: str  # what, when, where and by how much
    value: float | None = None  # the worst that it measured, or its score
    limit: float | None = None
    unit: str = ""
    # Of the first failure; otherwise of the worst moment, or of the achievement.
    step: int | None = None
    time: float | None = None
    position: tuple[float, float] | None = None
    margin: float | None = None  # what was left of the limit, as a share of it; negative beyond it
    parts: tuple[float, ...] = ()  # of a score: the pose error now, or the least at each waypoint

    def __str__(self) -> str:
        return f"{_WORDS[self.passed]}  {self.name}: {self.message}"


@dataclass(frozen=True)
class Verdict:
    results: list[Result]
    step: int  # the last that was judged
    time: float
    is_over: bool

    @property
    def passed(self) -> bool:
        """With no checks, nothing has."""
        return bool(self.results) and all(result.passed for result in self.results)

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.passed is False]

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n".join(map(str, self.results)) or "There are no checks."
