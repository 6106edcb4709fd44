version: 1
description: A 7 m inboard patrol launch with one propeller and one rudder. Fictional; every figure is estimated.
type: monohull
length: 7.0          # m
beam: 2.4            # m
draft: 0.55          # m
freeboard: 0.7       # m
mass: 3000           # kg
propulsion: propeller_rudder
top_speed: 4.6       # m/s, 9 knots

hull:
  block_coefficient: 0.3167

# The bare hull's regression values, plus a skeg at 0.4 L aft that adds -0.2 to y_v and makes it hold its course.
mmg: {y_v: -0.60, y_r: 0.147, n_v: -0.077, n_r: -0.092}
damping: {linear: {sway: 500, yaw: 500}}

windage: {front_area: 3.0, side_area: 8.0, center_x: -0.3, center_height: 0.7}

actuators:
  propeller: {diameter: 0.38, position: [-2.95, 0, 0.35]}
  rudder: {area: 0.16, span: 0.42, position: [-3.3, 0, 0.34]}

sensors:
  imu: {type: imu, position: [0, 0, -0.8]}
  gps: {type: gnss, position: [-0.6, 0.38, -2.75]}
  mag: {type: magnetometer, position: [0, 0, -0.8], topic: imu/mag}
  compass: {type: compass, position: [0.5, 0, -1.9]}
  log: {type: speed_log, position: [0.5, 0, 0.55]}
  sounder: {type: echo_sounder, position: [0, 0, 0.55]}
  wind: {type: anemometer, position: [-0.6, 0, -3.2]}
  ais: {type: ais, position: [-0.9, 0.55, -3.4]}
  lidar: {type: lidar, position: [0.25, 0, -2.35]}
  scan: {type: planar_lidar, position: [2.85, 0, -1.1]}
  camera: {type: camera, position: [1.05, 0, -2.1]}

appearance:
  hull: "#25394d"
  bottom: "#8a2d26"
  deck: "#8d949a"
  helm_eye: [0.95, 0, -2.3]
  parts:
    - {position: [0.1, 0, -1.08], size: [2.5, 1.65, 0.8], taper: 0.93, color: "#f06a1d"}                 # wheelhouse
    - {position: [0.05, 0, -1.7], size: [2.2, 1.5, 0.46], taper: 0.84, color: "#16222e"}                 # windows
    - {position: [0.0, 0, -1.97], size: [2.15, 1.42, 0.09], taper: 0.94}                                 # roof
    - {position: [1.02, 0.68, -1.7], size: [0.09, 0.08, 0.5], pitch_deg: 20, roll_deg: -14, mirror: true}
    - {position: [0.05, 0.695, -1.7], size: [0.08, 0.05, 0.48], roll_deg: -14, mirror: true}
    - {position: [-0.96, 0.68, -1.7], size: [0.14, 0.1, 0.5], pitch_deg: -20, roll_deg: -14, mirror: true}
    - {position: [-1.13, 0.25, -1.1], size: [0.06, 0.55, 0.72], color: "#c9520f"}                        # door
    - {shape: cylinder, position: [-1.14, -0.42, -1.15], size: [0.42, 0.42, 0.08], pitch_deg: 90}        # lifebuoy
    - {shape: cylinder, position: [-1.15, -0.42, -1.15], size: [0.24, 0.24, 0.09], pitch_deg: 90, color: "#f06a1d"}
    - {position: [1.85, 0, -0.87], size: [1.3, 1.1, 0.3], taper: 0.75}                                   # trunk
    - {position: [-2.05, 0, -0.82], size: [1.05, 0.95, 0.26], taper: 0.9, color: "#d5d9dc"}              # engine box
    - {shape: cylinder, position: [0.25, 0, -2.11], size: [0.55, 0.55, 0.2], taper: 0.8}                 # radar
    - {shape: cylinder, position: [-0.6, 0, -2.5], size: [0.07, 0.07, 1.0], taper: 0.6, color: "#30363c"}
    - {position: [-0.6, 0, -2.65], size: [0.05, 0.8, 0.04], color: "#30363c"}
    - {shape: sphere, position: [-0.6, 0.38, -2.71], size: [0.14, 0.14, 0.1], mirror: true}              # GNSS
    - {shape: sphere, position: [-0.6, 0, -3.04], size: [0.12, 0.12, 0.14], color: "#3d8bff"}
    - {shape: cylinder, position: [-0.9, 0.55, -2.7], size: [0.02, 0.02, 1.4], mirror: true}
    - {shape: cylinder, position: [-2.3, 0.95, -1.25], size: [0.04, 0.04, 2.0], pitch_deg: 90, mirror: true}   # rails
    - {shape: cylinder, position: [-3.28, 0.95, -0.98], size: [0.04, 0.04, 0.56], mirror: true}
    - {shape: cylinder, position: [-2.3, 0.95, -0.98], size: [0.04, 0.04, 0.56], mirror: true}
    - {shape: cylinder, position: [-1.32, 0.95, -0.98], size: [0.04, 0.04, 0.56], mirror: true}
    - {shape: cylinder, position: [2.85, 0, -0.94], size: [0.1, 0.1, 0.22], color: "#30363c"}            # bollard

sources:
  all: estimated
