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

sensors:
  imu:
    type: imu
    position: [0.3, 0.2, -1.3]
    gyro_noise: 0.009
    gyro_bias: 0.005
    gyro_walk: 0.00002
    accel_noise: 0.021
    accel_bias: 0.05
    accel_walk: 0.000375
    attitude_noise_deg: 0.01
  gps: {type: gnss, position: [-0.85, 0, -1.3]}
  lidar: {type: lidar, position: [0.7, 0, -1.8]}
  front_left_camera: {type: camera, position: [0.75, -0.1, -1.5], pitch_deg: -15}

trials:
  references:
    top_speed: {published: 5.28}

appearance:
  hull: "#555d66"
  bottom: "#444b53"
  deck: "#555d66"
  helm_eye: [0.9, 0, -1.85]
  parts:
    - {position: [-0.1, 1.03, -0.35], size: [3.0, 0.14, 0.07], color: "#c4c9ce", mirror: true}           # skis
    - {position: [-2.3, 1.03, -0.2], size: [0.55, 0.42, 0.3], taper: 0.85, color: "#e2e5e8", mirror: true}   # engine pods
    - {shape: cylinder, position: [0.9, 0.76, -0.8], size: [0.07, 0.07, 1.1], roll_deg: -30, pitch_deg: 14, color: "#c4c9ce", mirror: true}
    - {shape: cylinder, position: [-1.0, 0.76, -0.8], size: [0.07, 0.07, 1.15], roll_deg: -29, pitch_deg: -22, color: "#c4c9ce", mirror: true}
    - {position: [0, 0, -1.27], size: [1.85, 1.1, 0.06], color: "#c4c9ce"}                               # payload tray
    - {position: [-0.3, 0.27, -1.42], size: [0.6, 0.42, 0.24], color: "#f0b21f", mirror: true}           # computers
    - {shape: cylinder, position: [0.7, 0, -1.52], size: [0.04, 0.04, 0.45], color: "#30363c"}
    - {shape: cylinder, position: [0.7, 0, -1.78], size: [0.11, 0.11, 0.09], color: "#30363c"}           # lidar
    - {shape: sphere, position: [-0.82, 0, -1.36], size: [0.17, 0.17, 0.12]}

sources:
  all: osrf/vrx, branch jazzy (Apache-2.0); mass and inertia summed over its links
  draft: estimated
  freeboard: estimated
  hull.block_coefficient: estimated
  hull.transom: estimated
