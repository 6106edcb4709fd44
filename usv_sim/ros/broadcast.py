"""All that `dynamics` publishes as simulated time passes."""

import array
import importlib.util
import json
from collections.abc import Callable
from typing import Any

from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import NavSatFix
from std_msgs.msg import Float64MultiArray, String

from usv_sim.ros import frames
from usv_sim.ros.announcer import Announcer
from usv_sim.ros.description import Description
from usv_sim.ros.messages import LATCHED, STREAM, header, stamp_at
from usv_sim.ros.naming import Names
from usv_sim.ros.node import SimNode
from usv_sim.ros.outlets import Outlets
from usv_sim.ros.sensor_outputs import LightSensors, ShotCaller
from usv_sim.ros.stencil import Stencil
from usv_sim.ros.vessel_outputs import VesselOutputs
from usv_sim.simulation import Simulation
from usv_sim.simulation.authority import Authority

# Seconds of simulated time.
ODOMETRY_PERIOD, FLEET_PERIOD, VERDICT_PERIOD = 0.02, 0.1, 0.5
_VRX_TASK_PERIOD = 1.0


class Broadcast:
    def __init__(self, node: SimNode, sim: Simulation, authorities: dict[str, Authority], outlets: Outlets) -> None:
        self._sim, scenario = sim, sim.scenario
        self.period = max(1, round(ODOMETRY_PERIOD / sim.time_step))  # in steps
        self._clock, self._clock_stencil = (
            outlets.add(Clock, "/clock", STREAM),
            Stencil(lambda stamp, _: Clock(clock=stamp), 0),
        )
        self.announcer = Announcer(sim, outlets)
        origin = sim.world.spec.origin
        datum = NavSatFix(header=header(stamp_at(0), frames.MAP_FRAME), latitude=origin.lat, altitude=origin.alt)
        datum.longitude = (origin.lon + 180) % 360 - 180 if origin.lon > 180 else origin.lon
        datum.status.status = 0
        outlets.add(NavSatFix, "/sim/origin", LATCHED).send(datum)

        names = {name: Names(scenario, name, sim.vessels[name].design.spec.sensors) for name in authorities}
        self.vessels = {name: VesselOutputs(authority, names[name], outlets) for name, authority in authorities.items()}
        for name in names:
            Description(sim.vessels[name].design, names[name], sim.world.route_of(scenario.vessels[name]), outlets)
        self._sensors, self.shots = LightSensors(sim, names, outlets), ShotCaller(node, sim, names, outlets)
        self._transforms: Any = None
        if importlib.util.find_spec("tf2_msgs"):
            from usv_sim.ros.transforms import Transforms

            self._transforms = Transforms(sim, names, outlets)
        else:
            node.get_logger().info("tf2_msgs is not installed, so there is no /tf or /tf_static.")

        self._fleet = outlets.add(Float64MultiArray, "/sim/fleet", STREAM, is_recorded=len(names) < len(sim.vessels))
        self._verdict = outlets.add(String, "/sim/checks", LATCHED)
        self._last_verdict: Any = None
        self._slow: list[tuple[float, Callable[[float], None]]] = [(FLEET_PERIOD, self._publish_fleet)]
        if scenario.checks:
            self._slow.append((VERDICT_PERIOD, self.publish_verdict))
        self._task: Any = None
        if scenario.preset == "vrx":
            from usv_sim.ros.vrx import Task

            self._task = Task(node, sim, outlets)
            self._slow += [(FLEET_PERIOD, lambda _: self._task.publish_wind()), (_VRX_TASK_PERIOD, self._task.publish)]
        self._due = [0] * len(self._slow)

    def _publish_fleet(self, clock: float) -> None:
        if self._fleet.is_wanted:
            data = array.array("d", [clock])
            data.frombytes(self._sim.fleet.motion.tobytes())
            self._fleet.send(Float64MultiArray(data=data))

    def publish_verdict(self, _: float) -> None:
        if (verdict := self._sim.verdict(final=False)) != self._last_verdict:
            self._last_verdict = verdict
            results = [vars(result) for result in verdict.results]
            self._verdict.send(String(data=json.dumps(vars(verdict) | {"results": results})))

    def reset(self, restore: Callable[[], None]) -> None:
        """`restore` is what resets the simulation."""
        before = [(chain, chain.boat.state) for chain in self._transforms.chains] if self._transforms else []
        restore()
        for chain, state in before:
            chain.take_jump(state)
        for stream in (*self._sensors.streams, *self.shots.streams):
            stream.skip_to(0)
        if self._task:
            self._task.reset()
        self._due = [0] * len(self._slow)

    def publish(self, with_slow: bool = False) -> None:
        """The clock comes last, so that what a timer looks for is already on its way."""
        sim, epoch = self._sim, self.announcer.epoch
        step = sim.steps
        clock = epoch + step * sim.time_step
        self.announcer.publish_changes()
        self.shots.publish(step, epoch)
        for outputs in self.vessels.values():
            outputs.publish_state(clock)
        if self._transforms:
            self._transforms.publish(clock)
        self._sensors.publish(step, epoch)
        for i, (period, send) in enumerate(self._slow):
            if with_slow or step >= self._due[i]:
                steps = max(1, round(period / sim.time_step))
                self._due[i] = (step // steps + 1) * steps
                send(clock)
        self._clock.send(self._clock_stencil.fill(clock, ()))
