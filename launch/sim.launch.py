"""The simulator's nodes, each in its own process. Traffic follows your ROS environment."""

from launch.actions import DeclareLaunchArgument, OpaqueFunction, RegisterEventHandler, Shutdown
from launch.conditions import IfCondition
from launch.event_handlers import OnProcessExit
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchDescription
from usv_sim.config.keys import changes_of
from usv_sim.config.scenario import read_scenario
from usv_sim.ros.graph import DEFAULT_SCENARIO, plan_nodes

ARGUMENTS = {
    "scenario": (DEFAULT_SCENARIO, "A shipped scenario's name, or a path"),
    "viewer": ("false", "Open the viewer"),
    "joy": ("false", "Start the gamepad driver"),
    "profile": ("game_controller", "The layout of a pad that another driver publishes"),
    "speed": ("auto", "Simulated seconds per second, or max; auto is max in lockstep, and otherwise 1"),
    "sync": ("auto", "lockstep; paced, which starts once a stack has connected; free; or auto, as the scenario says"),
    "seed": ("-1", "Replaces the scenario's seed, unless it is -1"),
    "changes": ("", "JSON of dotted keys that replace the scenario's"),
    "record": ("", "A new folder to write a rosbag2 to"),
    "finish": ("false", "Shut down when the run ends, and fail unless its checks pass"),
}


def fail_with(event, context):
    """An exception is the only way to give `ros2 launch` an exit status."""
    is_verdict = event.process_name.startswith("dynamics-")
    if event.returncode and (is_verdict or not context.is_shutdown):
        raise RuntimeError("a check failed" if is_verdict and event.returncode == 1 else f"{event.process_name} failed")


def nodes(context):
    given = {name: LaunchConfiguration(name).perform(context) for name in ARGUMENTS}
    seed = int(given["seed"]) if given["seed"].isdigit() else -1
    changes = changes_of(given["changes"])
    read_scenario(
        given["scenario"], **changes | ({} if given["seed"] == "-1" else {"seed": given["seed"]})
    )  # fail here, once
    switches = {name: IfCondition(given[name]).evaluate(context) for name in ("viewer", "joy", "finish")}
    # In a judged run, a stack that dies beside us must not leave a pass behind.
    return [RegisterEventHandler(OnProcessExit(on_exit=fail_with))] * switches["finish"] + [
        Node(
            package="usv_sim",
            executable=plan.name,
            parameters=[{key: ParameterValue(value, value_type=type(value)) for key, value in plan.parameters.items()}],
            output="screen",
            on_exit=Shutdown(reason="the simulation ended") if plan.name == "dynamics" else None,
        )
        for plan in plan_nodes(**given | switches | {"seed": seed, "changes": changes})
    ]


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value=value, description=text) for name, (value, text) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])
