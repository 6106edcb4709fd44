"""A client with no ROS in it: `pip install cyclonedds`. It opens the throttle until the boat makes 2 m/s."""

import os
from dataclasses import dataclass

from cyclonedds.core import ReadCondition, SampleState, WaitSet
from cyclonedds.domain import Domain, DomainParticipant
from cyclonedds.idl import IdlStruct
from cyclonedds.idl.types import array, float64, int32, uint32
from cyclonedds.pub import DataWriter
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic
from cyclonedds.util import duration

LOOPBACK_ONLY = """<CycloneDDS><Domain>
  <General>
    <Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces><AllowMulticast>false</AllowMulticast>
  </General>
  <Discovery><ParticipantIndex>auto</ParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers></Discovery>
  <!-- Fast DDS 3 describes its types in a way that Cyclone refuses. -->
  <Compatibility><IgnoreTypeInformation>1.15</IgnoreTypeInformation></Compatibility>
</Domain></CycloneDDS>"""


@dataclass
class Odometry(IdlStruct, typename="nav_msgs::msg::dds_::Odometry_"):
    """Its nested messages are written out flat, which is the same on the wire."""

    sec: int32
    nanosec: uint32
    frame_id: str
    child_frame_id: str
    pose: array[float64, 7]
    pose_covariance: array[float64, 36]
    twist: array[float64, 6]
    twist_covariance: array[float64, 36]


@dataclass
class Float64(IdlStruct, typename="std_msgs::msg::dds_::Float64_"):
    data: float64


number = int(os.environ.get("ROS_DOMAIN_ID", 0))
domain = Domain(number, LOOPBACK_ONLY)
participant = DomainParticipant(number)
odom = DataReader(participant, Topic(participant, "rt/usv/odom", Odometry))  # ROS puts rt/ before a topic's name
throttle = DataWriter(participant, Topic(participant, "rt/usv/cmd/throttle", Float64))
waits = WaitSet(participant)
waits.attach(news := ReadCondition(odom, SampleState.NotRead))

speed = 0.0
while speed < 2.0:
    waits.wait(duration(seconds=1))
    for message in odom.take(condition=news):
        speed = message.twist[0]
        throttle.write(Float64(1.0))
print(f"{message.child_frame_id} makes {speed:.2f} m/s at {message.sec} s")
