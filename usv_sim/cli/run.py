"""usv-sim run"""

import importlib.util
import math
import os
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from usv_sim.cli.output import Settings, picture_path
from usv_sim.errors import ConfigError
from usv_sim.ros.graph import DEFAULT_SCENARIO, plan_nodes
from usv_sim.ros.loopback import stay_on_this_machine

if TYPE_CHECKING:
    from usv_sim.ros.runner import Nodes
    from usv_sim.simulation.logbook import Logbook


def _sail(graph: "Nodes", duration: float | None) -> "Logbook":
    """Until the duration is up. Without one, until the goals or the routes are over and nobody is watching."""
    from usv_sim.cli.progress import StatusLine, print_summary
    from usv_sim.simulation.logbook import Logbook

    dynamics, sim = graph.dynamics, graph.dynamics.sim
    logbook, status = Logbook(sim), StatusLine(sim, dynamics.authorities)
    dynamics.end_step = round(duration / sim.time_step) if duration else math.inf
    was_blind = False
    awaited = {name for name, entry in sim.scenario.vessels.items() if not entry.traffic} or set(sim.vessels)

    def after_period() -> None:
        logbook.sample()
        if duration:
            return
        if sim.end_step < math.inf:
            is_done = sim.steps >= sim.end_step
        else:
            is_done = awaited <= logbook.finished and all(
                helm.source == "route" for helm in dynamics.authorities.values()
            )
        if is_done and not graph.is_watched:
            dynamics.end_step = sim.steps

    def is_over() -> bool:
        nonlocal was_blind
        status.update(dynamics.state)
        if not was_blind and (was_blind := graph.is_blind) and not graph.spinner.interrupted.is_set():
            dynamics.get_logger().error("The perception node has ended, so there are no scans or pictures.")
        return dynamics.has_ended

    dynamics.after_period.append(after_period)
    try:
        graph.spinner.spin(is_over)
    finally:
        status.close()
    logbook.sample(now=True)
    print_summary(sim, logbook, time.monotonic() - dynamics.started)
    return logbook


def run(
    scenario: Annotated[str, Argument(help="A shipped name or a path.")] = DEFAULT_SCENARIO,
    headless: Annotated[bool, Option("--headless", help="No viewer, even with a screen.")] = False,
    speed: Annotated[
        str,
        Option(metavar="X|max", help="Simulated seconds per second. [default: 1; max in lockstep]", show_default=False),
    ] = "auto",
    duration: Annotated[float | None, Option(help="Simulated seconds, in place of the scenario's.")] = None,
    seed: Annotated[int | None, Option(min=0, help="In place of the scenario's.")] = None,
    settings: Settings = None,
    sync: Annotated[
        str, Option(metavar="MODE", help="lockstep; paced, which starts once a stack has connected; or free.")
    ] = "auto",
    record: Annotated[Path | None, Option(help="Write a rosbag2 to this new folder.")] = None,
    screenshot: Annotated[Path | None, Option(help="Save the last frame; no screen is needed.")] = None,
    chart: Annotated[Path | None, Option(help="Where to draw the track. [default: usv_sim_track.png]")] = None,
    profile: Annotated[str, Option(help="The layout of the pad on the joy topic.")] = "game_controller",
    network: Annotated[bool, Option("--network", help="Follow the ROS environment, off this machine too.")] = False,
) -> None:
    """Run a scenario as a ROS 2 graph, with the viewer where there is a screen."""
    from usv_sim.config.joystick import read_profile
    from usv_sim.config.keys import settings_of
    from usv_sim.config.scenario import read_scenario

    if duration is not None and not 0 < duration < math.inf:
        raise ConfigError(f"--duration is {duration:g}, but must be a number of seconds above 0.")
    viewer = not headless and bool(os.environ.get("DISPLAY"))
    plans = plan_nodes(
        scenario,
        seed=-1 if seed is None else seed,
        changes=(changes := settings_of(settings or [])),
        speed=speed,
        sync=sync,
        viewer=viewer,
        joy=viewer,
        profile=profile,
        record=str(record or ""),
    )
    # A slip should not wait for ROS and numba.
    described = read_scenario(scenario, **changes | ({} if seed is None else {"seed": seed}))
    read_profile(profile)
    for picture in filter(None, (screenshot, chart)):
        picture_path(picture, "")
    if not importlib.util.find_spec("rclpy"):
        raise ConfigError("This needs rclpy. Source a ROS 2, or use the .venv that `make setup` builds.")
    if network:
        print("ROS traffic follows your environment (--network): commands can reach other machines, and real boats.")
    else:
        stay_on_this_machine()
        print("ROS traffic stays on this machine. Use --network to let it out.")
    if not viewer and not headless:
        print("There is no display, so there is no viewer.")
    if described.checks and described.description:
        print(described.description)

    from usv_sim.ros.runner import start_nodes

    with start_nodes(plans) as graph:
        sim, recorder = graph.dynamics.sim, graph.dynamics.recorder
        if screenshot:
            from usv_sim.viewer.tap import Tap

            tap = Tap(sim, graph.dynamics.authorities)
            graph.dynamics.after_period.append(tap.sample)
        # The viewer stays open on a scored run's result.
        logbook = _sail(graph, duration or (None if viewer and described.checks else sim.duration))
        if chart or not viewer:  # while the nodes close, so that Ctrl-C is answered sooner
            threading.Thread(target=importlib.import_module, args=["usv_sim.world.chart"]).start()
    if screenshot:
        from usv_sim.viewer.screenshot import save_frame

        tap.sample_all()
        save_frame(tap.feed, sim.time, screenshot)
        print(f"Screenshot: {screenshot}")
    if chart or not viewer:
        from usv_sim.cli.progress import draw_tracks

        draw_tracks(sim, logbook, picture_path(chart, "usv_sim_track"))
    if recorder and recorder.failed:
        raise Exit(2)
    if recorder:
        print(f"Recording: {record}")
    if described.checks:
        print(verdict := sim.verdict(final=graph.dynamics.has_ended))
        raise Exit(1 if verdict.failures else 0)
