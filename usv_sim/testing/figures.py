"""The pictures of a sweep's report, as data URLs."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from usv_sim.config.scenario import Scenario
from usv_sim.testing.cases import Variation
from usv_sim.testing.outcome import Outcome
from usv_sim.testing.tally import Tally
from usv_sim.world.chart import Track, chart_of
from usv_sim.world.marks import check_marks
from usv_sim.world.obstacles import Catalogue
from usv_sim.world.world import World

PASSED, FAILED, OTHER = "#1565c0", "#d84315", "#6a3fb5"  # blue and orange, which nearly everyone can tell apart
_MOST_CURVES = 3


def _url(figure: Figure) -> str:
    figure.savefig(
        data := io.BytesIO(), format="png", dpi=90, metadata={"Software": None}, pil_kwargs={"compress_level": 3}
    )
    return "data:image/png;base64," + base64.b64encode(data.getvalue()).decode()


def _failed_at(outcome: Outcome) -> list[tuple[float, float]]:
    return [result.position for result in outcome.failures if result.position]


def tracks_chart(scenario: Scenario, runs: list[tuple[Outcome, dict[str, Any]]]) -> str:
    world, tracks, named = World.of(scenario), [], set()
    for outcome, plots in sorted(runs, key=lambda run: run[0].status != "passed"):
        color = PASSED if outcome.status == "passed" else FAILED
        own, *others = plots["tracks"].values()
        tracks.append(Track("" if color in named else outcome.status, own, contacts=_failed_at(outcome), color=color))
        if len(tracks) == 1:
            tracks += [Track("other vessels" * (i == 0), other, color=OTHER) for i, other in enumerate(others)]
        named.add(color)
    obstacles = Catalogue(scenario, world).placed.values()
    return _url(chart_of(world, tracks, obstacles, list(check_marks(scenario, world))))


def weather_map(tally: Tally, across: Variation, up: Variation) -> str:
    """Each run as a point. Those with a listed value are spread a little, so that they do not hide each other."""
    figure, random = Figure(figsize=(7, 4.6), layout="constrained"), np.random.default_rng(0)
    axes, has_passed = figure.subplots(), np.array([passed for _, passed in tally.points])
    places = []
    for variation, axis in ((across, axes.xaxis), (up, axes.yaxis)):
        places.append(np.array([values[variation.key] for values, _ in tally.points], float))
        axis.set_label_text(variation.key)
        if not variation.span:
            places[-1] += random.uniform(-0.3, 0.3, len(tally.points))
            axis.set_ticks(range(len(variation.values)), [value[:20] for value in variation.values])
    for chosen, style, color, label in (
        (has_passed, ".", PASSED, "passed"),
        (~has_passed, "x", FAILED, "did not pass"),
    ):
        axes.plot(places[0][chosen], places[1][chosen], style, color=color, markersize=4, label=label)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    return _url(figure)


def run_plots(outcome: Outcome, plots: dict[str, Any]) -> str:
    """Its track and speed, and what its worst checks measured."""
    ranked = sorted(outcome.results, key=lambda result: (bool(result.passed), result.margin or 0.0))
    shown = [result for result in ranked if result.name in plots["curves"]][:_MOST_CURVES]
    figure = Figure(figsize=(3.1 * (2 + len(shown)), 2.7))
    track, speed, *others = figure.subplots(1, 2 + len(shown))
    figure.subplots_adjust(0.12 / (2 + len(shown)) + 0.03, 0.18, 0.985, 0.89, 0.3)
    for i, points in enumerate(plots["tracks"].values()):
        track.plot(*points.T[::-1], "o-", color=OTHER if i else PASSED, markevery=[0], markersize=4)
    for north, east in _failed_at(outcome):
        track.plot(east, north, "x", color=FAILED, markersize=9, markeredgewidth=2)
    track.set(title="track, from the dot", xlabel="east (m)", ylabel="north (m)")
    track.set_aspect("equal", "datalim")
    speed.plot(plots["times"], plots["speeds"], color=PASSED)
    speed.set(title="speed (m/s)", xlabel="time (s)")
    for axes, result in zip(others, shown, strict=True):
        curve = plots["curves"][result.name]
        axes.plot((np.arange(curve.size) + 0.5) * plots["stride"], curve, color=PASSED)
        axes.set(title=result.name[:28] + f" ({result.unit})" * bool(result.unit), xlabel="time (s)")
        if result.limit is not None:
            axes.axhline(result.limit, color=FAILED, linestyle="--", linewidth=1)
    for axes in (speed, *others):
        for result in outcome.failures:
            axes.axvline(result.time or 0.0, color=FAILED, linewidth=1)
    return _url(figure)
