"""What `dynamics` tells the other nodes of the scene: all that it has applied, with the step."""

import dataclasses
import json
import math

from std_msgs.msg import String

from usv_sim.ros.messages import EVENTS, LATCHED
from usv_sim.ros.outlets import Outlets
from usv_sim.simulation import Event, Simulation

PLACES_PERIOD = 0.1  # s of simulated time


class Announcer:
    def __init__(self, sim: Simulation, outlets: Outlets) -> None:
        self._sim = sim
        self.epoch = self._told_epoch = 0.0  # the reading of /clock at simulated time 0
        self._send = {
            name: outlets.add(String, f"/sim/{name}", LATCHED).send
            for name in ("scenario", "conditions", "obstacles", "obstacle_places")
        }
        self._send_event = outlets.add(String, "/sim/events", EVENTS).send
        self._conditions: object = None
        self._changes: object = None
        self._places: dict[str, list[float]] = {}
        self._places_time = -math.inf
        sim.on_event.append(self._on_event)
        self._send["scenario"](String(data=sim.scenario.model_dump_json(exclude_unset=True)))

    def _on_event(self, event: Event) -> None:
        self._send_event(String(data=json.dumps(dataclasses.asdict(event) | {"time": self.epoch + event.time})))

    def publish_changes(self) -> None:
        sim = self._sim
        if sim.sea.conditions is not self._conditions or self.epoch != self._told_epoch:
            self._conditions = conditions = sim.sea.conditions
            self._told_epoch = self.epoch
            self._send["conditions"](String(data=conditions.model_copy(update={"epoch": self.epoch}).model_dump_json()))
        if sim.obstacles.catalogue.changes is not self._changes:
            self._changes = changes = sim.obstacles.catalogue.changes
            self._send["obstacles"](String(data=changes.model_dump_json(exclude_unset=True)))
        if abs(sim.time - self._places_time) >= PLACES_PERIOD - 1e-9:
            self._places_time = sim.time
            if (places := sim.obstacles.displaced()) != self._places:
                self._places = places
                self._send["obstacle_places"](String(data=json.dumps({"places": places})))
