"""The nodes that a run needs. Both the launch file and `usv-sim run` start what this lists."""

import json
import math
from typing import Any, NamedTuple

from usv_sim.errors import ConfigError

DEFAULT_SCENARIO = "harbor_tour"
MAX_CONNECTED = 100  # vessels with topics
SYNCS = ("auto", "lockstep", "paced", "free")


class NodePlan(NamedTuple):
    name: str  # also its executable, and its module in usv_sim.ros
    parameters: dict[str, Any]


def parse_sync(sync: object) -> str:
    if sync not in SYNCS:
        raise ConfigError(f"sync is '{sync}', but must be one of {', '.join(SYNCS)}.")
    return str(sync)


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
