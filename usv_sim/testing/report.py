"""A sweep's report: one HTML file that needs nothing else, and has no script."""

import itertools
from pathlib import Path
from typing import Any

import jinja2
import matplotlib

from usv_sim.config.scenario import read_scenario
from usv_sim.testing import figures
from usv_sim.testing.journal import KEPT_PLOTS, Journal
from usv_sim.testing.outcome import Outcome
from usv_sim.testing.sweep import Sweep, wilson_interval
from usv_sim.testing.tables import whole_file
from usv_sim.testing.tally import Tally

_WORST, _ERRORS = 5, 10


def _section(sweep: Sweep, journal: Journal, number: int) -> dict[str, Any]:
    def described(outcome: Outcome) -> dict[str, Any]:
        case, plots = sweep.cases[outcome.number], journal.plots(outcome.number)
        picture = plots and figures.run_plots(outcome, plots)
        return {"label": case.label, "outcome": outcome, "command": sweep.replay_command(case), "picture": picture}

    tally, worst = Tally(sweep.cases.variations, sweep.cases.each), journal.worst(number, KEPT_PLOTS // 2)
    for outcome in journal.outcomes(number):
        tally.add(sweep.cases[outcome.number], outcome)
    drawn = {outcome.number: outcome for outcome in (*itertools.islice(journal.outcomes(number), KEPT_PLOTS), *worst)}
    runs = [(outcome, plots) for outcome in drawn.values() if (plots := journal.plots(outcome.number))]
    # The chart has the world and the marks of the worst run.
    changes = sweep.changes | (sweep.cases[worst[0].number].changes if worst else {})
    variations = tally.by_influence()
    return {
        "name": sweep.sources[number],
        "description": sweep.scenarios[number].description,
        "counts": journal.counts(number),
        "checks": tally.checks,
        "bars": {variation.key: tally.bars(variation) for variation in variations},
        "map": len(variations) > 1 and figures.weather_map(tally, *variations[:2]),
        "chart": runs and figures.tracks_chart(read_scenario(sweep.sources[number], **changes), runs),
        "drawn": len(runs),
        "worst": [described(outcome) for outcome in worst[:_WORST]],
        "errors": [described(outcome) for outcome in journal.errors(number, _ERRORS)],
    }


def write_report(sweep: Sweep, journal: Journal, path: Path) -> None:
    with matplotlib.rc_context({"text.parse_math": False, "axes.titlesize": 11}):
        sections = [_section(sweep, journal, number) for number in range(len(sweep.sources))]
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True)
    page = pages.get_template("report.html").render(
        sections=sections, runs=sweep.cases.each, pilot=sweep.pilot, interval=wilson_interval
    )
    with whole_file(path) as file:
        file.write(page)
