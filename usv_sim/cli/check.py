"""usv-sim check"""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from usv_sim.cli.output import Settings, picture_path
from usv_sim.errors import ConfigError
from usv_sim.ros.graph import parse_speed

if TYPE_CHECKING:
    from usv_sim.testing.journal import Journal
    from usv_sim.testing.outcome import Outcome
    from usv_sim.testing.sweep import Sweep

_SHOWN = 3  # of the worst runs, and of the errors
_LEAD_IN = 15.0  # s of a replay before its first failure


@contextmanager
def _progress(total: int, done: int) -> Iterator[Callable[["Outcome"], None]]:
    """A bar on a terminal; elsewhere, a line now and then."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console, bad, shown = Console(stderr=True), 0, time.monotonic()
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("sailing", total=total, completed=done)

        def on_outcome(outcome: "Outcome") -> None:
            nonlocal done, bad, shown
            done, bad = done + 1, bad + (outcome.status != "passed")
            bar.update(task, completed=done, description=f"{bad} not passed")
            if not console.is_terminal and time.monotonic() - shown > 10:
                shown = time.monotonic()
                print(f"{done:,} of {total:,} runs, {bad:,} not passed", file=sys.stderr, flush=True)

        yield on_outcome


def _print_run(outcome: "Outcome") -> None:
    for line in outcome.error.splitlines() or outcome.results:
        print(f"    {line}")


def _print_summary(sweep: "Sweep", journal: "Journal") -> None:
    from usv_sim.testing.sweep import wilson_interval

    for number, source in enumerate(sweep.sources):
        counts, runs = journal.counts(number), sweep.cases.each
        low, high = wilson_interval(counts["passed"], runs)
        rate = f" ({counts['passed'] / runs:.1%}; {low:.1%} to {high:.1%} at 95% confidence)" * (runs > 1)
        others = f"{counts['failed']:,} failed, {counts['error']:,} in error"
        print(f"{source}: {counts['passed']:,} of {runs:,} passed{rate}, {others}")
        for outcome in journal.worst(number, _SHOWN) + journal.errors(number, _SHOWN):
            if runs == 1 or outcome.status != "passed":
                case = sweep.cases[outcome.number]
                print(f"  {case.label}: {outcome.status}")
                _print_run(outcome)
                if outcome.status != "passed":
                    print(f"    {sweep.replay_command(case)}")


def _watch(sweep: "Sweep", screenshot: Path | None) -> bool:
    """Sail the one run here, and then show it. Returns whether it passed."""
    import tempfile

    from usv_sim.testing.runner import Runner
    from usv_sim.viewer.replay import Player, play
    from usv_sim.viewer.screenshot import SIZE, save_frame
    from usv_sim.viewer.tap import Tap

    taps = []

    def watcher(sim: Any) -> Callable[[], None]:
        taps.append(Tap(sim, {}, keeps_all=True))
        return taps[0].sample_all

    with tempfile.TemporaryDirectory() as scratch:
        outcome = Runner(sweep.job, Path(scratch), is_at_home=True).sail(sweep.cases[0], watcher)
    print(f"{sweep.cases[0].label}: {outcome.status}")
    _print_run(outcome)
    if taps:
        taps[0].sample_all()
        feed, failures = taps[0].feed, [result.time or 0.0 for result in outcome.failures]
        if screenshot:
            save_frame(feed, min(failures, default=outcome.time or feed.end) + 0.05, screenshot)
        else:
            play(Player(feed, start=min(failures, default=0.0) - _LEAD_IN), feed, SIZE)
    return outcome.status == "passed"


def _sail(sweep: "Sweep", journal: "Journal", scheduler: str | None, jobs: int | None) -> None:
    from usv_sim.testing.pools import cluster_pool, local_pool

    # A run with a stack is several processes.
    size = min(jobs or max(len(os.sched_getaffinity(0)) // (2 if sweep.pilot.stack else 1), 1), len(sweep.cases))
    with cluster_pool(sweep.job, scheduler) if scheduler else local_pool(sweep.job, size) as pool:
        if sweep.can_resume(journal, pool):
            print(
                f"Resuming: {len(journal):,} of {len(sweep.cases):,} runs were saved. --fresh starts again.", flush=True
            )
        else:
            journal.clear()
        with _progress(len(sweep.cases), len(journal)) as on_outcome:
            sweep.sail(journal, pool, on_outcome)


def check(
    scenarios: Annotated[list[str], Argument(help="Shipped names or paths.")],
    seeds: Annotated[int, Option(min=1, help="How many seeds to try, for each listed value.")] = 1,
    seed: Annotated[int | None, Option(min=0, help="The first, in place of the scenario's.")] = None,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=A,B|KEY=LOW..HIGH", help="Try each, or draw from a range.")
    ] = None,
    settings: Settings = None,
    controller: Annotated[str | None, Option(metavar="MODULE:FUNCTION", help="Python that steers.")] = None,
    period: Annotated[float | None, Option(help="Simulated seconds between its calls. [default: 0.1]")] = None,
    stack: Annotated[
        str | None, Option(metavar="COMMAND", help="Starts the ROS 2 stack that steers, for each run.")
    ] = None,
    sync: Annotated[str, Option(metavar="MODE", help="For a stack: lockstep or paced.")] = "auto",
    speed: Annotated[str, Option(metavar="X|max", help="For a stack: simulated seconds per second.")] = "auto",
    junit: Annotated[Path | None, Option(help="Write JUnit XML.")] = None,
    table: Annotated[Path | None, Option(help="Write CSV, with a row for each run.")] = None,
    report: Annotated[Path | None, Option(help="Write an HTML report.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDR", help="Run on this dask.distributed cluster.")] = None,
    jobs: Annotated[
        int | None, Option(min=1, help="Runs at once on this machine. [default: one for each core]")
    ] = None,
    timeout: Annotated[float, Option(help="Seconds without progress after which a run has hung.")] = 60.0,
    fresh: Annotated[bool, Option("--fresh", help="Do not resume an interrupted sweep.")] = False,
    resume: Annotated[bool, Option("--resume", help="Resume one with a paced stack, which has not changed.")] = False,
    record: Annotated[
        Path | None, Option(help="For a stack: keep the runs that do not pass in this new folder.")
    ] = None,
    watch: Annotated[bool, Option("--watch", help="Show the one run in the viewer.")] = False,
    screenshot: Annotated[
        Path | None, Option(help="With --watch: save the moment of failure, and open no window.")
    ] = None,
) -> None:
    """Judge scenarios by their checks, as fast as the machine goes. Exits with 1 unless every run passes."""
    from usv_sim.config.keys import settings_of
    from usv_sim.config.scenario import read_scenario

    parse_speed(speed)
    outputs = [path for path in (junit, table, report) if path]
    for is_wrong, problem in (
        (controller and stack, "Give either --controller or --stack."),
        (sync not in ("auto", "lockstep", "paced"), "--sync is lockstep or paced."),
        (
            not stack and (sync, speed, record) != ("auto", "auto", None),
            "--sync, --speed and --record are for a --stack.",
        ),
        (record and scheduler, "--record is for runs on this machine."),
        (len({path.resolve() for path in outputs}) < len(outputs), "--junit, --table and --report need a file each."),
        (watch and not (screenshot or os.environ.get("DISPLAY")), "There is no display. Add --screenshot FILE."),
        (
            period is not None and not (controller and 0 < period < math.inf),
            "--period is for a --controller, and above 0.",
        ),
        (not 0.5 <= timeout <= 1e6, "--timeout is from 0.5 s to a million."),
        (screenshot and not watch, "--screenshot goes with --watch."),
        (
            watch and (seeds > 1 or vary or len(scenarios) > 1 or outputs or record),
            "--watch shows one run, and writes no file.",
        ),
    ):
        if is_wrong:
            raise ConfigError(problem)
    for path in outputs:
        if path.is_dir() or not os.access(path.parent, os.W_OK):
            raise ConfigError(f"{path} cannot be written: it is a folder, or not in one that can be written to.")
    for source in scenarios:  # a slip should not wait for numba
        read_scenario(source, **settings_of(settings or []))

    from usv_sim.physics.cache import cache_folder
    from usv_sim.simulation import Simulation
    from usv_sim.testing.job import Pilot
    from usv_sim.testing.journal import Journal
    from usv_sim.testing.sweep import Sweep
    from usv_sim.testing.tables import write_junit, write_table

    began = time.monotonic()
    sweep = Sweep(
        scenarios,
        settings or [],
        seed,
        seeds,
        vary or [],
        Pilot(controller, period, stack, sync, speed, str(record) if record else None),
        timeout,
    )
    for scenario in sweep.scenarios:  # what is wrong with all runs is said once, and the workers find the cache warm
        if not any(variation.key.lower() == "duration" for variation in sweep.cases.variations):
            Simulation(scenario).require_an_end()
    if watch:
        raise Exit(0 if _watch(sweep, screenshot and picture_path(screenshot, "")) else 1)

    journal, is_finished = (
        Journal(cache_folder() / "sweeps" / f"{sweep.digest}.sqlite", sweep.cases.each),
        False,
    )
    try:
        if fresh:
            journal.clear()
        if len(journal) and not (sweep.repeats or resume):
            raise ConfigError(
                f"{len(journal):,} runs were saved, but we cannot tell whether a paced stack has changed since. "
                "Give --resume if it has not, or else --fresh."
            )
        if record and record.exists() and not len(journal):
            raise ConfigError(f"{record} exists, and a recording overwrites nothing. Choose another path.")
        _sail(sweep, journal, scheduler, jobs)
        _print_summary(sweep, journal)
        if junit:
            write_junit(sweep, journal, junit)
        if table:
            write_table(sweep, journal, table)
        if report:
            from usv_sim.testing.report import write_report

            write_report(sweep, journal, report)
        passed, is_finished = sum(journal.counts(number)["passed"] for number in range(len(scenarios))), True
    except KeyboardInterrupt:
        print(f"Interrupted with {len(journal):,} runs saved. The same command resumes.", file=sys.stderr)
        raise Exit(130) from None
    finally:
        journal.close(is_finished)
    written = "".join(f" Wrote {path}." for path in outputs)
    print(f"{passed:,} of {len(sweep.cases):,} passed, in {time.monotonic() - began:.1f} s.{written}")
    raise Exit(0 if passed == len(sweep.cases) else 1)
