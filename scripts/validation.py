"""Write the figures and plots of docs/validation.md. Run it with `make validation`."""

import os
import re
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from usv_sim.checks import references
from usv_sim.checks.sea_state import measure_sea
from usv_sim.checks.trial_plots import draw_trials
from usv_sim.checks.trials import run_trials
from usv_sim.physics.spectra import jonswap

ROOT = Path(__file__).parents[1]
PAGE, PICTURES = ROOT / "docs" / "validation.md", ROOT / "docs" / "pictures"
SHIPMMG = Path(os.environ.get("USV_SIM_TEST_DATA", ROOT.parent / "shared"), "reference", "kvlcc2")


def table(headings, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (headings, ["---"] * len(headings), *rows))


def kvlcc2():
    trials = run_trials("kvlcc2")
    draw_trials(trials, "Sea trials of kvlcc2", PICTURES / "kvlcc2_trial.png")
    rows = []
    for name, (value, unit, *others) in trials.results.items():
        if others[0]:
            errors = [f"{value / other - 1:+.1%}" if unit == "L" else f"{value - other:+.1f}°" for other in others]
            rows.append(
                [
                    f"{name.replace('_', ' ')} ({unit})",
                    f"{value:.2f}",
                    f"{others[0]:g}",
                    errors[0],
                    f"{others[1]:g}",
                    errors[1],
                ]
            )
    return table(["Trial", "Ours", "Paper's calculation", "Error", "Tank", "Error"], rows)


def shipmmg():
    if not SHIPMMG.is_dir():
        print("shipmmg's trajectories are not in USV_SIM_TEST_DATA, so that table is left as it is.")
        return None
    gaps = {name: references.gap_to_shipmmg(SHIPMMG / f"kvlcc2_{name}.csv") for name in references.SHIPMMG_RUNS}
    return table(
        ["Run", "Greatest distance", "Greatest difference of heading"],
        [[name, f"{a:.2f} m", f"{b:.2f}°"] for name, (a, b) in gaps.items()],
    )


def catamarans():
    found = [(case, case.run()) for case in references.STEADY_CASES]
    rows = [
        [f"`{c.vessel}`", c.condition, f"{ours:.2f} {c.unit}", f"{c.expected:g}", f"{ours / c.expected - 1:+.1%}"]
        for c, ours in found
    ]
    return table(["Vessel", "Orders", "Ours", "Source's model", "Error"], rows)


def sea():
    figure, rows = Figure(figsize=(7, 3.5), layout="constrained"), []
    axes = figure.subplots()
    for seed, (height, period) in enumerate(((0.5, 4.0), (1.0, 5.0), (2.0, 8.0))):
        found_height, found_period, spectrum = measure_sea(height, period, seed)
        rows.append([f"{height:g} m, {period:g} s", f"{found_height:.3f} m", f"{found_period:.2f} s"])
        axes.plot(spectrum[:, 0] * period, spectrum[:, 1] / (height**2 * period), label=rows[-1][0])
    relative = np.linspace(0.4, 3, 500)
    shape = jonswap(relative, 3.3)
    axes.plot(relative, shape / (16 * shape.sum() * (relative[1] - relative[0])), "k:", label="JONSWAP")
    axes.set(xlim=(0.4, 3), xlabel="frequency / peak frequency", ylabel="S / (Hs² Tp)")
    axes.legend()
    figure.savefig(PICTURES / "spectrum.png")
    return table(["Asked for", "Significant height", "Peak period"], rows)


def response():
    waves = {name: run_trials(name).curves["waves"] for name in ("patrol", "kvlcc2", "otter", "wamv")}
    rows = [[f"`{name}`", *(f"{value:.3f}" for value in curve[[0, -1], 1])] for name, curve in waves.items()]
    return table(["Vessel", "Heave / amplitude, wavelength 0.1 L", "Wavelength 30 L"], rows)


text = PAGE.read_text("utf-8")
for part in (kvlcc2, shipmmg, catamarans, sea, response):
    if (written := part()) is not None:
        text = re.sub(
            rf"(<!-- {part.__name__} -->\n).*?(<!-- end -->)",
            lambda m, new=written: m[1] + new + m[2],
            text,
            flags=re.S,
        )
PAGE.write_text(text, "utf-8")
