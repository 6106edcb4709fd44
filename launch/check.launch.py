"""One run, judged by the scenario's checks. It shuts down when the run ends, and exits with 0 only if all pass.

It takes the arguments of sim.launch.py. Include it beside your own nodes with `sync:=paced` or `sync:=lockstep`.
"""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource

from launch import LaunchDescription


def generate_launch_description():
    simulator = PythonLaunchDescriptionSource(str(Path(__file__).with_name("sim.launch.py")))
    return LaunchDescription(
        [
            DeclareLaunchArgument("scenario", description="A scenario with checks: a shipped name, or a path"),
            IncludeLaunchDescription(simulator, launch_arguments=[("finish", "true")]),
        ]
    )
