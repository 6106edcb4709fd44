"""The node that keeps the chart, watches for contact and for too little water, and takes edits to the obstacles."""

import array
import json
import math
from typing import Any

import numpy as np
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import Bool, Float64, Float64MultiArray, String
from visualization_msgs.msg import Marker, MarkerArray

from usv_sim.config.conditions import Conditions
from usv_sim.config.obstacles import ObstacleChanges, ObstacleEdit, ObstaclePlaces
from usv_sim.errors import CommandError
from usv_sim.physics.probe import least_clearance
from usv_sim.recording.fields import fleet_of, json_of, model_of
from usv_sim.ros import frames
from usv_sim.ros.markers import marker_of, traffic_marker
from usv_sim.ros.messages import EVENTS, LATCHED, NEWEST, STREAM, set_xyz, stamp_at
from usv_sim.ros.node import SimNode, run_alone
from usv_sim.simulation.pilotage import no_go_map, time_to_grounding
from usv_sim.vessel.design import Design, load_designs
from usv_sim.world.obstacles import Catalogue
from usv_sim.world.sea import Sea

MAP_TIDE_STEP = 0.1  # m; the map is drawn for the level rounded down to this
_TICK = 0.2  # s of wall time between looks at whether the chart has changed
_TOPICS = {
    "contacts": (String, EVENTS),
    "aground": (Bool, LATCHED),
    "clearance": (Float64, STREAM),
    "time_to_grounding": (Float64, STREAM),
    "map": (OccupancyGrid, LATCHED),
}


class Collision(SimNode):
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        super().__init__("collision", parameters)
        scenario = self.read_scenario()
        self._sea, self._designs = Sea(scenario, with_current=False, with_waves=False), load_designs(scenario)
        self._catalogue = Catalogue(scenario, self._sea.world)
        self._stamp = 0.0
        self._places: dict[str, tuple[float, float]] = {}
        self._motions = np.zeros((0, 13))
        self._rows = {name: row for row, name in enumerate(scenario.vessels)}
        self._mapped: dict[str, tuple[Any, ...]] = {}
        self._marked: tuple[Any, ...] = ()
        self._outlets = {
            name: {topic: self.create_publisher(kind, f"{name}/{topic}", qos) for topic, (kind, qos) in _TOPICS.items()}
            for name in scenario.connected
        }
        for outlets in self._outlets.values():
            outlets["aground"].publish(Bool(data=False))
        self._markers = self.create_publisher(MarkerArray, "/collision/markers", LATCHED)
        self._traffic = self.create_publisher(MarkerArray, "/collision/traffic", STREAM)
        self.listen(Float64MultiArray, "/sim/fleet", self._on_fleet, NEWEST)
        self._send_edit = self.create_publisher(String, "/sim/obstacle_edits", STREAM).publish
        self.listen(String, "/collision/edit", self._on_edit, STREAM)
        self.listen(String, "/sim/events", self._on_event, EVENTS)
        self.listen(String, "/sim/conditions", lambda message: self._sea.change(model_of(Conditions, message)), LATCHED)
        self.listen(
            String, "/sim/obstacles", lambda message: self._catalogue.adopt(model_of(ObstacleChanges, message)), LATCHED
        )
        self.listen(String, "/sim/obstacle_places", self._on_places, LATCHED)
        self.create_timer(_TICK, self._publish_chart)

    @property
    def _time(self) -> float:
        return self._stamp - self._sea.conditions.epoch

    def _on_edit(self, message: String) -> None:
        model_of(ObstacleEdit, message)  # whether its names are there is for `dynamics` to say, at the step
        self._send_edit(message)

    def _on_places(self, message: String) -> None:
        self._places = model_of(ObstaclePlaces, message).places

    def _on_event(self, message: String) -> None:
        event = json_of(message)
        try:
            name, kind = event["vessel"], event["kind"]
            outlets = self._outlets.get(name)
            event |= {key: event[key] and frames.world_vector(event[key]) for key in ("position", "normal")}
            is_ground = event["other_kind"] == "ground"
        except (KeyError, IndexError, TypeError) as error:
            raise CommandError(f"It is not an event of this scenario ({error!r}).") from None
        if outlets and kind != "route_finished":
            outlets["contacts"].publish(String(data=json.dumps(event | {"frame_id": frames.MAP_FRAME})))
        if outlets and is_ground:
            outlets["aground"].publish(Bool(data=kind == "contact_begin"))

    def _on_fleet(self, message: Float64MultiArray) -> None:
        self._stamp, self._motions = fleet_of(message, len(self._rows))
        for name, outlets in self._outlets.items():
            world, design, motion = self._sea.world, self._designs[name], self._motions[self._rows[name]]
            if outlets["clearance"].get_subscription_count():
                outlets["clearance"].publish(
                    Float64(data=least_clearance(world.terrain, world.heights, design.hull.points, motion))
                )
            if outlets["time_to_grounding"].get_subscription_count():
                outlets["time_to_grounding"].publish(
                    Float64(data=time_to_grounding(self._sea, design, motion, self._time))
                )

    def _publish_chart(self) -> None:
        """Whatever has changed and has a subscriber."""
        step = MAP_TIDE_STEP * self._sea.world.scale
        level, changes = math.floor(self._sea.level(self._time) / step + 1e-6) * step, self._catalogue.changes
        grids: dict[int, OccupancyGrid] = {}
        for name, outlets in self._outlets.items():
            if self._mapped.get(name) != (level, changes) and (
                name in self._mapped or outlets["map"].get_subscription_count()
            ):
                self._mapped[name], design = (level, changes), self._designs[name]
                if id(design) not in grids:
                    grids[id(design)] = self._grid(level, design)
                outlets["map"].publish(grids[id(design)])
        if self._marked != (level, changes, self._places) and self._markers.get_subscription_count():
            self._marked = level, changes, self._places
            markers = [Marker(action=Marker.DELETEALL)]
            for name, item in self._catalogue.placed.items():
                north, east = self._places.get(name, (item.north, item.east))
                markers.append(
                    marker_of(name, item, (north, east, -item.spec.elevation - level * (item.spec.motion != "fixed")))
                )
            self._markers.publish(MarkerArray(markers=markers))
        if self._traffic.get_subscription_count():
            others = (
                (name, motion)
                for name, motion in zip(self._rows, self._motions, strict=False)
                if name not in self._outlets
            )
            self._traffic.publish(
                MarkerArray(
                    markers=[traffic_marker(name, self._designs[name].spec, motion.tolist()) for name, motion in others]
                )
            )

    def _grid(self, level: float, design: Design) -> OccupancyGrid:
        chart, grid = no_go_map(self._sea, level, design, self._catalogue.placed.values()), OccupancyGrid()
        grid.header.stamp, grid.header.frame_id = stamp_at(self._stamp), frames.MAP_FRAME
        grid.info.height, grid.info.width = chart.is_blocked.shape
        grid.info.resolution = float(chart.cell)
        set_xyz(grid.info.origin.position, frames.world_vector((chart.south, chart.west, 0.0)))
        grid.data = array.array("b", (chart.is_blocked.view(np.int8) * np.int8(100)).tobytes())
        return grid


def main() -> None:
    run_alone(Collision)


if __name__ == "__main__":
    main()
