"""Keeping ROS traffic on this machine, so that a command cannot reach a real boat."""

import os

# Each of these can send DDS traffic off the machine, whatever the discovery range is.
_WAYS_OUT = ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS_SUPER_CLIENT", "ROS_LOCALHOST_ONLY")
_MIDDLEWARE_SETTINGS = ("FASTDDS_", "FASTRTPS_", "RMW_FASTRTPS_USE_QOS", "CYCLONEDDS_", "ZENOH_", "NDDS_")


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
