"""The node that owns live weather. Its parameters are the scenario's `weather` keys, such as `wind.speed`."""

import json
from typing import Any

from geometry_msgs.msg import Vector3Stamped
from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter
from std_msgs.msg import Float64MultiArray, String

from usv_sim.config.conditions import Conditions
from usv_sim.config.files import merged
from usv_sim.config.weather import Weather
from usv_sim.errors import UsvSimError
from usv_sim.recording.fields import fleet_of, model_of
from usv_sim.ros import frames
from usv_sim.ros.messages import LATCHED, NEWEST, STREAM, header, set_xyz, stamp_at
from usv_sim.ros.node import SimNode, run_alone
from usv_sim.world.sea import Sea

PARAMETERS = {
    "wind.speed": "Mean wind speed at 10 m, m/s",
    "wind.from_deg": "The bearing that the wind comes from",
    "wind.gusts": "Whether speed and direction vary",
    "waves.height": "Significant wave height, m",
    "waves.period": "Peak wave period, s",
    "waves.from_deg": "The bearing that the waves come from",
    "current.speed": "Current, m/s",
    "current.to_deg": "The bearing that the current sets to",
}


def _values(weather: Weather) -> dict[str, Any]:
    sections = weather.model_dump()
    return {name: sections[name.split(".")[0]][name.split(".")[1]] for name in PARAMETERS}


class Environment(SimNode):
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        super().__init__("environment", parameters)
        scenario = self.read_scenario()
        self._sea = Sea(scenario, with_current=False, with_waves=False)
        self._edits: dict[str, Any] = {}  # all that are not yet applied, so that the newest message is enough
        self._is_adopting = False
        self._vessel_count = len(scenario.vessels)
        self._send_edits = self.create_publisher(String, "/environment/edits", LATCHED).publish
        self._send_conditions = self.create_publisher(String, "/environment/conditions", LATCHED).publish
        self._send_wind = self.create_publisher(Vector3Stamped, "/environment/wind", STREAM).publish
        self._send_current = self.create_publisher(Vector3Stamped, "/environment/current", STREAM).publish

        usual = _values(scenario.weather)
        given = {name: self.parameter(name, usual[name], text, live=True) for name, text in PARAMETERS.items()}
        self._edit({name: value for name, value in given.items() if value != usual[name]})
        self._send_conditions(String(data=self._sea.conditions.model_dump_json()))
        self.add_on_set_parameters_callback(self._on_parameters)
        self.listen(String, "/sim/conditions", self._on_conditions, LATCHED)
        self.listen(Float64MultiArray, "/sim/fleet", self._on_fleet, NEWEST)  # for its clock, at the rate that we need

    def _edit(self, values: dict[str, Any]) -> None:
        edits = self._edits
        for name, value in values.items():
            section, key = name.split(".")
            edits = merged(edits, {section: {key: value}})
        self._sea.conditions.weather.changed(edits)
        if values:
            self._edits = edits
            self._send_edits(String(data=json.dumps(edits)))

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            if not self._is_adopting:
                self._edit({item.name: item.value for item in parameters if item.name in PARAMETERS})
        except UsvSimError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _on_conditions(self, message: String) -> None:
        conditions = model_of(Conditions, message)
        # Edits are over once they have been applied, or a later one would undo what the forecast has changed since.
        is_applied = conditions.weather.changed(self._edits).model_dump() == conditions.weather.model_dump()
        if is_applied or conditions.epoch != self._sea.conditions.epoch:
            self._edits = {}
        self._sea.change(conditions)
        self._send_conditions(message)
        # After a reset or a restart, the parameters should tell the truth.
        weather = conditions.weather.changed(self._edits)
        self._is_adopting = True
        self.set_parameters([Parameter(name, value=value) for name, value in _values(weather).items()])
        self._is_adopting = False

    def _on_fleet(self, message: Float64MultiArray) -> None:
        clock, _ = fleet_of(message, self._vessel_count)
        wind, current, *_ = self._sea.air_and_water(clock - self._sea.conditions.epoch)
        for send, velocity in ((self._send_wind, wind), (self._send_current, current)):
            vector = Vector3Stamped(header=header(stamp_at(clock), frames.MAP_FRAME))
            set_xyz(vector.vector, frames.world_vector((*velocity, 0.0)))
            send(vector)


def main() -> None:
    run_alone(Environment)


if __name__ == "__main__":
    main()
