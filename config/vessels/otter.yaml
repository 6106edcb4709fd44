version: 1
description: The 2 m Otter catamaran with a 25 kg payload, after Fossen's teaching model.
type: catamaran
length: 2.0
beam: 1.04
draft: 0.1951
freeboard: 0.16
mass: 55
payloads:
  - {mass: 25, position: [0.05, 0, -0.35]}

hull: {pontoon_beam: 0.25, block_coefficient: 0.4, buoyancy_x: 0.153, transom: 0.6}
center_of_gravity: [0.2, 0, -0.2]
gyration: [0.432, 0.5, 0.5]
# Fossen's shares of the mass and of the inertia, the latter taken about the true centre of gravity.
added_mass: {surge: 5.5, sway: 82.5, heave: 55, roll: 2.130, pitch: 11.619, yaw: 24.032}

hull_model: damping
damping:
  # Sway and yaw are the mass and the inertia over one second.
  linear: {surge: 77.554, sway: 162.5, heave: 605.4, roll: 51.6, pitch: 226.1, yaw: 40.045}
  quadratic: {surge: 0, sway: 0, heave: 0, roll: 0, pitch: 0, yaw: 400.45}
  crossflow: 2.008   # Hoerner's 1.004 for each of the two pontoons
  height: 0

# Thrust is 0.01108 n|n| ahead and 0.006445 n|n| astern, with n in rad/s, whatever the speed: so a wake of 1.
actuators:
  left: &propeller
    type: propeller
    position: [-0.85, -0.395, 0.12]
    diameter: 0.12
    max_speed: 16.541
    max_astern_speed: 16.192
    lag: 0.1
    kt: [2.0580, 0, 0]
    astern_ratio: 0.5817
    wake: 1
    thrust_deduction: 0
  right:
    <<: *propeller
    position: [-0.85, 0.395, 0.12]

appearance:
  hull: "#f0701f"
  bottom: "#d85e14"
  deck: "#f0701f"
  helm_eye: [0.3, 0, -0.65]
  parts:
    - {position: [0.4, 0, -0.18], size: [0.06, 0.9, 0.04], color: "#30363c"}                  # cross beams
    - {position: [-0.5, 0, -0.18], size: [0.06, 0.9, 0.04], color: "#30363c"}
    - {position: [0.0, 0, -0.27], size: [0.95, 0.52, 0.15], taper: 0.82, color: "#3a4148"}
    - {position: [0.05, 0, -0.37], size: [0.42, 0.32, 0.08], taper: 0.9, color: "#f0701f"}    # payload
    - {position: [-0.55, 0.3, -0.38], size: [0.1, 0.03, 0.46], roll_deg: -20, pitch_deg: 12, color: "#30363c", mirror: true}
    - {position: [-0.6, 0, -0.6], size: [0.12, 0.48, 0.03], color: "#30363c"}
    - {shape: sphere, position: [-0.6, 0.17, -0.635], size: [0.1, 0.1, 0.06], mirror: true}
    - {shape: cylinder, position: [-0.6, 0, -0.75], size: [0.015, 0.015, 0.3]}

sources:
  all: T. I. Fossen, PythonVehicleSimulator 1.0.1 (MIT), otter.py
  beam: the pontoons' offset and beam in that model
  freeboard: estimated
  hull.buoyancy_x: estimated, so that it floats level
  hull.transom: estimated
  actuators.left.position: y from that model; x and z estimated
  actuators.right.position: y from that model; x and z estimated
  actuators.left.diameter: estimated; kt is worked out from it
  actuators.right.diameter: estimated; kt is worked out from it
