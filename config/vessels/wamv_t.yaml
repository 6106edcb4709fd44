version: 1
base: wamv
description: The WAM-V in VRX's T layout, whose third thruster lets it move sideways.

actuators:
  lateral:
    type: thruster
    position: [0, 0, 0.191]
    yaw_deg: -90     # positive thrust is to port
    diameter: 0.2
    max_thrust: 2353.5
    max_astern_thrust: 1000
    lag: 0
