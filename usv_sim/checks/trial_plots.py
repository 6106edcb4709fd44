"""Sea trials drawn on one sheet."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from usv_sim.checks.manoeuvres import EAST, HEADING, HELM, NORTH, SURGE, TIME
from usv_sim.checks.trials import SIDES, Trials
from usv_sim.errors import ConfigError

_MARKS = {"published": {"color": "#2e7d32", "marker": "s"}, "measured": {"color": "#c62828", "marker": "o"}}


def _mark(axes: Any, trials: Trials, name: str, place: Any) -> None:
    """Put a result's published and measured figures at `place(figure)`."""
    for kind, style in _MARKS.items():
        if (figure := getattr(trials.results[name], kind)) is not None:
            label = None if kind in axes.get_legend_handles_labels()[1] else kind
            axes.plot(*place(figure), linestyle="", fillstyle="none", label=label, **style)


def _turns(axes: Any, trials: Trials) -> None:
    for side, sign in SIDES.items():
        turn = trials.curves[f"turn_{side}"]
        north, east = turn[:, [NORTH, EAST]].T / trials.design.spec.length
        axes.plot(east, north, label=side)
        quarter, half = (np.argmax(np.abs(turn[:, HEADING]) >= angle) for angle in (np.pi / 2, np.pi))
        _mark(axes, trials, f"advance_{side}", lambda figure, x=east[quarter]: (x, figure))
        _mark(axes, trials, f"tactical_diameter_{side}", lambda figure, y=north[half], s=sign: (s * figure, y))
    axes.set(title="Turning circles", xlabel="across (lengths)", ylabel="ahead (lengths)")
    axes.set_aspect("equal", adjustable="datalim")


def _zigzag(axes: Any, trials: Trials, angle: int) -> None:
    history = trials.curves[f"zigzag_{angle}_starboard"]
    heading = np.degrees(history[:, HEADING])
    axes.plot(history[:, TIME], heading, label="heading")
    axes.plot(history[:, TIME], history[:, HELM], ":", color="grey", label="rudder order")
    for which, sign in (("first", 1), ("second", -1)):
        peak = history[np.argmax(sign * heading), TIME]
        _mark(
            axes, trials, f"zigzag_{angle}_starboard_{which}", lambda figure, t=peak, s=sign: (t, s * (angle + figure))
        )
    axes.set(title=f"{angle}/{angle} zig-zag", xlabel="time (s)", ylabel="degrees")


def draw_trials(trials: Trials, title: str, path: Path) -> None:
    curves, is_powered = trials.curves, "speed" in trials.curves
    figure = Figure(figsize=(16, 8) if is_powered else (12, 4), dpi=90)
    grid = list(np.ravel(figure.subplots(*((2, 4) if is_powered else (1, 3)))))
    if is_powered:
        grid[0].plot(*curves["speed"].T, ".-")
        _mark(grid[0], trials, "top_speed", lambda figure: (1, figure))
        grid[0].set(title="Speed", xlabel="throttle", ylabel="m/s")
        _turns(grid[1], trials)
        _zigzag(grid[2], trials, 10)
        _zigzag(grid[3], trials, 20)
        grid[4].plot(curves["stop"][:, TIME], curves["stop"][:, SURGE])
        grid[4].set(title="Crash stop", xlabel="time (s)", ylabel="m/s")
    decay, arms, waves = grid[-3:]
    decay.plot(curves["roll_decay"][:, 0], np.degrees(curves["roll_decay"][:, 1]))
    decay.set(title="Roll decay", xlabel="time (s)", ylabel="degrees")
    arms.plot(*curves["righting_arm"].T)
    arms.set(title="Righting arm", xlabel="heel (degrees)", ylabel="GZ (m)")
    ratio, heave, pitch = curves["waves"].T
    waves.plot(np.log10(ratio), heave, ".-", label="heave / amplitude")
    waves.plot(np.log10(ratio), pitch, ".-", label="pitch / slope")
    waves.set(title="Head waves, at rest", xlabel="wavelength / length")
    waves.set_xticks(np.log10([0.1, 0.3, 1, 3, 10, 30]), ["0.1", "0.3", "1", "3", "10", "30"])
    for axes in grid:
        axes.grid(alpha=0.3)
        if axes.get_legend_handles_labels()[1]:
            axes.legend(fontsize=8)
    figure.suptitle(title, parse_math=False)
    margin = 0.07 if is_powered else 0.15
    figure.subplots_adjust(left=0.06, right=0.99, bottom=margin, top=0.97 - margin, wspace=0.28, hspace=0.3)
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise ConfigError(f"The plots cannot be written to {path}: {error}") from None
