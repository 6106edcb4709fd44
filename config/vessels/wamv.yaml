version: 1
description: The 4.9 m WAM-V catamaran as VRX has it, with two steerable thrusters.
type: catamaran
length: 4.9
beam: 2.486
draft: 0.11
freeboard: 0.316
mass: 283            # with batteries, engines, computer cases and sensors
water_density: 997.7735

hull: {pontoon_beam: 0.426, block_coefficient: 0.6176, transom: 0.6}
center_of_gravity: [-0.26, 0, -0.27]
gyration: [0.962, 1.475, 1.561]
added_mass: {surge: 0, sway: 0, heave: 0.1, roll: 0.1, pitch: 0.1, yaw: 0}

hull_model: damping
damping:
  linear: {surge: 100, sway: 100, heave: 500, roll: 300, pitch: 900, yaw: 800}
  quadratic: {surge: 150, sway: 100, heave: 0, roll: 600, pitch: 900, yaw: 800}
  height: 0

# The helm and the autopilot leave the thrusters straight and turn by differential thrust, as VRX teams do.
# `left_angle` and `right_angle` steer them.
actuators:
  left: &engine
    type: thruster
    position: [-2.652, -1.027, 0.191]
    diameter: 0.2
    max_thrust: 2353.5
    max_astern_thrust: 1000
    lag: 0
    steering: {max_angle_deg: 180, rate_deg: 573, automatic: false}
  right:
    <<: *engine
    position: [-2.652, 1.027, 0.191]

trials:
  references:
    top_speed: {published: 5.28}

sources:
  all: osrf/vrx, branch jazzy (Apache-2.0); mass and inertia summed over its links
  draft: estimated
  freeboard: estimated
  hull.block_coefficient: estimated
  hull.transom: estimated
