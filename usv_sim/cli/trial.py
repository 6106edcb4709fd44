"""usv-sim trial"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from usv_sim.cli.output import picture_path, print_table


def _beside(ours: float | None, other: float | None, unit: str) -> str:
    if other is None or ours is None:
        return "" if other is None else f"{other:.3g}"
    return (
        f"{other:.3g} ({ours - other:+.1f}°)" if unit == "°" or not other else f"{other:.3g} ({ours / other - 1:+.1%})"
    )


def trial(
    vessel: Annotated[str, Argument(help="A shipped name or a path.")],
    as_json: Annotated[bool, Option("--json", help="Print JSON, and draw only if --plot is given.")] = False,
    plot: Annotated[Path | None, Option(help="Where to draw the plots. [default: VESSEL_trial.png]")] = None,
) -> None:
    """Run sea trials: speed, turning, zig-zags, stopping, stability and waves."""
    from usv_sim.checks.trials import run_trials

    name = Path(vessel).stem
    path = picture_path(plot, f"{name}_trial") if plot or not as_json else None
    trials = run_trials(vessel)
    if as_json:
        print(json.dumps({"vessel": name} | trials.as_json(), indent=1))
    else:
        rows = [
            [
                key,
                "not reached" if value is None else f"{value:.3f}",
                unit,
                *(_beside(value, other, unit) for other in others),
            ]
            for key, (value, unit, *others) in trials.results.items()
        ]
        columns = 5 if trials.design.spec.trials.references else 3
        print_table(
            ["trial", "ours", "unit", "published (our error)", "measured (our error)"][:columns],
            [row[:columns] for row in rows],
        )
        print(f"\nL is the length, {trials.design.spec.length:g} m.", *trials.design.cautions, sep="\n")
    if path:
        from usv_sim.checks.trial_plots import draw_trials

        draw_trials(trials, f"Sea trials of {name}", path)
        if not as_json:
            print(f"Plots: {path}")
