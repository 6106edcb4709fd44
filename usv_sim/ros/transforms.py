"""/tf and /tf_static, by REP-105. They need tf2_msgs, which the rclpy wheels lack."""

import cmath
import math
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from tf2_msgs.msg import TFMessage

from usv_sim.config.scenario import Transforms as Switches
from usv_sim.physics.attitude import product
from usv_sim.ros import frames
from usv_sim.ros.messages import LATCHED, STREAM, header, set_wxyz, set_xyz
from usv_sim.ros.naming import Link, Names
from usv_sim.ros.outlets import Outlets
from usv_sim.ros.stencil import Stencil
from usv_sim.simulation import Boat, Simulation, State


def _transform(stamp: Time, link: Link) -> TransformStamped:
    message = TransformStamped(header=header(stamp, link.parent), child_frame_id=link.child)
    set_xyz(message.transform.translation, link.position)
    set_wxyz(message.transform.rotation, link.rotation)
    return message


class Chain:
    """From map to odom to base_link. `odom` lies on `map` until a teleport or a reset, whose jump it takes up."""

    def __init__(self, boat: Boat, names: Names, switches: Switches) -> None:
        self.boat, self._switches = boat, switches
        self._origin, self._turn = 0j, 0.0  # of odom in map: north and east, and clockwise
        pairs = [(frames.MAP_FRAME, names.odom)] * switches.map_to_odom + [
            (names.odom, names.base)
        ] * switches.odom_to_base_link

        def build(stamp: Time, v: Any) -> TFMessage:
            links = (Link(*pair, v[7 * i : 7 * i + 3], v[7 * i + 3 : 7 * i + 7]) for i, pair in enumerate(pairs))
            return TFMessage(transforms=[_transform(stamp, link) for link in links])

        self._stencil = Stencil(build, 7 * len(pairs))
        boat.on_teleport.append(self.take_jump)

    def _in_odom(self, north: float, east: float) -> complex:
        return (complex(north, east) - self._origin) * cmath.rect(1, -self._turn)

    def take_jump(self, before: State) -> None:
        after, place = self.boat.state, self._in_odom(*before.position[:2])
        self._turn += float(after.attitude[2] - before.attitude[2])
        self._origin = complex(*after.position[:2]) - place * cmath.rect(1, self._turn)

    def message(self, clock: float) -> bytes:
        motion, cos, sin = self.boat.state.motion.tolist(), math.cos(self._turn / 2), math.sin(self._turn / 2)
        values: list[float] = []
        if self._switches.map_to_odom:
            values += (*frames.world_vector((self._origin.real, self._origin.imag, 0.0)), cos, 0.0, 0.0, -sin)
        if self._switches.odom_to_base_link:
            place = self._in_odom(motion[0], motion[1])
            values += frames.world_vector((place.real, place.imag, motion[2]))
            values += frames.attitude(product((cos, 0.0, 0.0, -sin), motion[3:7]))
        return self._stencil.fill(clock, values)


class Transforms:
    def __init__(self, sim: Simulation, names: dict[str, Names], outlets: Outlets) -> None:
        links = [Link(frames.MAP_FRAME, f"{frames.MAP_FRAME}_ned", (0.0, 0.0, 0.0), frames.NED_AXES)]
        links += (link for vessel in names.values() for link in vessel.links())
        outlets.add(TFMessage, "/tf_static", LATCHED).send(
            TFMessage(transforms=[_transform(Time(), link) for link in links])
        )
        self._outlet = outlets.add(TFMessage, "/tf", STREAM)
        switches = {name: sim.scenario.vessels[name].tf for name in names}
        self.chains = [
            Chain(sim.vessels[name], names[name], wanted)
            for name, wanted in switches.items()
            if wanted.map_to_odom or wanted.odom_to_base_link
        ]

    def publish(self, clock: float) -> None:
        for chain in self.chains if self._outlet.is_wanted else ():
            self._outlet.send(chain.message(clock))
