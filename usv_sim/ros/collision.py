"""The node that watches for contact, and for too little water."""

import json
from functools import partial
from typing import Any

import numpy as np
from nav_msgs.msg import Odometry
from std_msgs.msg import Bool, Float64, String

from usv_sim.errors import CommandError
from usv_sim.physics.probe import least_clearance
from usv_sim.recording.fields import json_of, motion_of, seconds_of
from usv_sim.ros import frames
from usv_sim.ros.messages import EVENTS, LATCHED, NEWEST, STREAM
from usv_sim.ros.node import SimNode, run_alone
from usv_sim.vessel.design import load_designs
from usv_sim.world.world import World

CLEARANCE_PERIOD = 0.1  # s of simulated time


class Collision(SimNode):
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        super().__init__("collision", parameters)
        scenario = self.read_scenario()
        self._world, self._designs = World.of(scenario), load_designs(scenario)
        self._contacts, self._aground, self._clearance = {}, {}, {}
        self._last_period: dict[str, int] = {}
        for name in scenario.vessels:
            self._contacts[name] = self.create_publisher(String, f"{name}/contacts", EVENTS)
            self._aground[name] = self.create_publisher(Bool, f"{name}/aground", LATCHED)
            self._clearance[name] = self.create_publisher(Float64, f"{name}/clearance", STREAM)
            self._aground[name].publish(Bool(data=False))
            self.listen(Odometry, f"{name}/odom_ned", partial(self._on_odometry, name), NEWEST)
        self.listen(String, "/sim/events", self._on_event, EVENTS)

    def _on_event(self, message: String) -> None:
        event = json_of(message)
        try:
            name, kind = event["vessel"], event["kind"]
            if kind not in ("contact_begin", "contact_end"):
                return
            event |= {key: frames.world_vector(event[key]) for key in ("position", "normal")}
            self._contacts[name].publish(String(data=json.dumps(event | {"frame_id": frames.MAP_FRAME})))
        except (KeyError, IndexError, TypeError) as error:
            raise CommandError(f"It is not an event of this scenario ({error!r}).") from None
        self._aground[name].publish(Bool(data=kind == "contact_begin"))

    def _on_odometry(self, name: str, message: Odometry) -> None:
        period = int(seconds_of(message.header.stamp) / CLEARANCE_PERIOD + 1e-6)
        if period != self._last_period.get(name) and np.isfinite(motion := motion_of(message)).all():
            self._last_period[name] = period
            clearance = least_clearance(
                self._world.terrain, self._world.heights, self._designs[name].hull.points, motion
            )
            self._clearance[name].publish(Float64(data=clearance))


def main() -> None:
    run_alone(Collision)


if __name__ == "__main__":
    main()
