"""The nodes that a run needs. Both the launch file and `usv-sim run` start what this lists."""

import json
import math
import os
from typing import TYPE_CHECKING, Any, NamedTuple

from usv_sim.errors import ConfigError

if TYPE_CHECKING:
    from usv_sim.config.scenario import Scenario

DEFAULT_SCENARIO = "harbor_tour"
MAX_CONNECTED = 100  # vessels with topics
READY = "usv_sim is ready."
SYNCS = ("auto", "lockstep", "paced", "free")

# Each of these can send DDS traffic off the machine, whatever the discovery range is.
_WAYS_OUT = ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS_SUPER_CLIENT", "ROS_LOCALHOST_ONLY")
_MIDDLEWARE_SETTINGS = ("FASTDDS_", "FASTRTPS_", "RMW_FASTRTPS_USE_QOS", "CYCLONEDDS_", "ZENOH_", "NDDS_")


class NodePlan(NamedTuple):
    name: str  # also its executable, and its module in usv_sim.ros
    parameters: dict[str, Any]


def parse_sync(sync: object, scenario: "Scenario | None" = None) -> str:
    """How the clock waits for a stack. With a scenario, auto is settled."""
    if sync not in SYNCS:
        raise ConfigError(f"sync is '{sync}', but must be one of {', '.join(SYNCS)}.")
    return str(sync) if sync != "auto" or not scenario else "lockstep" if scenario.lockstep else "free"


def parse_speed(speed: object, auto: float = 1.0) -> float:
    """Simulated seconds per second; infinite for 'max'."""
    try:
        value = {"max": math.inf, "auto": auto}.get(str(speed).lower()) or float(str(speed))
    except ValueError:
        value = math.nan
    if not value > 0:
        raise ConfigError(f"The speed is '{speed}', but must be a number above 0, or max.")
    return value


def plan_nodes(
    scenario: str,
    *,
    seed: int = -1,
    changes: dict[str, Any] | None = None,
    speed: str = "auto",
    sync: str = "auto",
    finish: bool = False,
    viewer: bool = False,
    joy: bool = False,
    profile: str = "game_controller",
    record: str = "",
) -> list[NodePlan]:
    parse_speed(speed)
    shared = {"scenario": scenario, "seed": seed, "changes": json.dumps(changes) if changes else ""}
    nodes = [
        NodePlan("dynamics", shared | {"speed": speed, "sync": parse_sync(sync), "finish": finish, "record": record}),
        NodePlan("environment", shared),
        NodePlan("collision", shared),
        NodePlan("teleop", shared | {"profile": profile}),
        NodePlan("perception", shared),
    ]
    return nodes + [NodePlan("gamepad", {})] * joy + [NodePlan("viewer", shared)] * viewer


def on_this_machine() -> dict[str, str | None]:
    """The changes to the environment with which ROS, once started, finds no node elsewhere. None is to remove one."""
    changes: dict[str, str | None] = {
        name: None for name in os.environ if name in _WAYS_OUT or name.startswith(_MIDDLEWARE_SETTINGS)
    }
    changes["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    changes["SKIP_DEFAULT_XML"] = "1"  # a Fast DDS profile in the working folder
    return changes | ({"ROS_LOCALHOST_ONLY": "1"} if os.environ.get("ROS_DISTRO") == "humble" else {})


def stay_on_this_machine() -> None:
    for name, value in on_this_machine().items():
        if value is None:
            del os.environ[name]
        else:
            os.environ[name] = value
