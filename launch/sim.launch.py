"""The simulator's nodes, each in its own process. Traffic follows your ROS environment."""

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchDescription
from usv_sim.config.scenario import read_scenario
from usv_sim.ros.graph import DEFAULT_SCENARIO, plan_nodes

ARGUMENTS = {
    "scenario": (DEFAULT_SCENARIO, "A shipped scenario's name, or a path"),
    "viewer": ("false", "Open the viewer"),
    "joy": ("false", "Start the gamepad driver"),
    "profile": ("game_controller", "The layout of a pad that another driver publishes"),
    "speed": ("1", "Simulated seconds per second, or max"),
    "seed": ("-1", "Replaces the scenario's seed, unless it is -1"),
    "record": ("", "A new folder to write a rosbag2 to"),
}


def nodes(context):
    given = {name: LaunchConfiguration(name).perform(context) for name in ARGUMENTS}
    seed = int(given["seed"]) if given["seed"].isdigit() else -1
    read_scenario(given["scenario"], **({} if given["seed"] == "-1" else {"seed": given["seed"]}))  # fail here, once
    switches = {name: IfCondition(given[name]).evaluate(context) for name in ("viewer", "joy")}
    return [
        Node(
            package="usv_sim",
            executable=plan.name,
            parameters=[{key: ParameterValue(value, value_type=type(value)) for key, value in plan.parameters.items()}],
            output="screen",
            on_exit=Shutdown(reason="dynamics ended") if plan.name == "dynamics" else None,
        )
        for plan in plan_nodes(**given | switches | {"seed": seed})
    ]


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value=value, description=text) for name, (value, text) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])
