version: 1
description: KVLCC2-L7, the 7 m model (1:45.7) of the benchmark tanker, by the MMG standard method.
type: monohull
length: 7.0
beam: 1.27
draft: 0.46
freeboard: 0.2
mass: 3270
water_density: 1000
propulsion: propeller_rudder

hull: {block_coefficient: 0.7996, transom: 0.55, sheer: 0.02}
center_of_gravity: [0.25, 0, 0.05]
gyration: [0.47, 1.75, 1.75]
added_mass: {surge: 247.94, sway: 2513.21, yaw: 6074.53}

hull_model: mmg
mmg:
  r0: 0.0175
  x_vv: -0.040
  x_vr: 0.002
  x_rr: 0.011
  x_vvvv: 0.771
  y_v: -0.315
  y_r: 0.083
  y_vvv: -1.607
  y_vvr: 0.379
  y_vrr: -0.391
  y_rrr: 0.008
  n_v: -0.137
  n_r: -0.049
  n_vvv: -0.030
  n_vvr: -0.294
  n_vrr: 0.055
  n_rrr: -0.013
  slow_y_v: -0.152
  slow_y_r: 0.105
  slow_n_v: -0.131
  slow_n_r: -0.0374
damping: {crossflow: 1.08}

windage: {front_area: 0.4, side_area: 1.6, transverse: 0.70, bow: 0.90, stern: 0.55, cross_force: 0.40, heel: 3.1}

actuators:
  propeller:
    position: [-3.36, 0, 0.33]
    diameter: 0.216
    max_speed: 20
    lag: 0
    kt: [0.2931, -0.2753, -0.1385]
    thrust_deduction: 0.220
    wake: 0.40
    wake_law: mmg          # or exponential, the older law that is the same to port and to starboard
    wake_x: -0.48
    wake_c1: 2.0
    wake_c2_positive: 1.6
    wake_c2_negative: 1.1
  rudder:
    position: [-3.5, 0, 0.28]
    area: 0.0539
    span: 0.345
    max_angle_deg: 35
    rate_deg: 11.9
    stall_deg: 90          # the method has no stall
    lift_slope: 2.747
    t_r: 0.387
    a_h: 0.312
    x_h: -0.464
    l_r: -0.710
    gamma_positive: 0.640
    gamma_negative: 0.395
    epsilon: 1.09
    kappa: 0.50

trials:
  speed: 1.179             # 15.5 knots at full scale
  references:              # measured: MARIN's free-running model. published: the paper's calculation.
    advance_starboard: {measured: 3.25, published: 3.31}
    tactical_diameter_starboard: {measured: 3.34, published: 3.36}
    advance_port: {measured: 3.11, published: 3.26}
    tactical_diameter_port: {measured: 3.08, published: 3.26}
    zigzag_10_starboard_first: {measured: 8.2, published: 5.2}
    zigzag_10_starboard_second: {measured: 21.9, published: 15.8}
    zigzag_10_port_first: {measured: 9.5, published: 7.6}
    zigzag_10_port_second: {measured: 15.0, published: 10.2}
    zigzag_20_starboard_first: {measured: 13.7, published: 10.9}
    zigzag_20_starboard_second: {measured: 14.8, published: 16.8}
    zigzag_20_port_first: {measured: 15.1, published: 14.5}
    zigzag_20_port_second: {measured: 13.2, published: 12.4}

appearance:
  hull: "#20252b"
  bottom: "#9c2f25"
  deck: "#8f4a38"
  helm_eye: [-2.3, 0, -0.95]
  parts:
    - {position: [-2.6, 0, -0.42], size: [0.45, 0.75, 0.44]}                                  # accommodation
    - {position: [-2.53, 0, -0.66], size: [0.2, 1.27, 0.04]}                                  # bridge wings
    - {position: [-2.55, 0, -0.71], size: [0.26, 0.52, 0.06], color: "#16222e"}
    - {position: [-2.55, 0, -0.75], size: [0.3, 0.56, 0.025]}
    - {shape: cylinder, position: [-3.05, 0, -0.5], size: [0.24, 0.17, 0.6], taper: 0.85, color: "#1f5fa8"}   # funnel
    - {shape: cylinder, position: [0.35, 0.05, -0.235], size: [0.035, 0.035, 5.4], pitch_deg: 90, color: "#b8bcbf", mirror: true}
    - {position: [0.2, 0, -0.24], size: [0.05, 1.1, 0.04], color: "#b8bcbf"}                  # manifold
    - {position: [0.0, 0, -0.24], size: [0.05, 1.1, 0.04], color: "#b8bcbf"}
    - {shape: cylinder, position: [-0.25, 0.3, -0.36], size: [0.04, 0.04, 0.32], color: "#e8c23a", mirror: true}
    - {shape: cylinder, position: [3.15, 0, -0.42], size: [0.03, 0.03, 0.4]}

sources:
  all: Yasukawa & Yoshimura (2015), J. Mar. Sci. Technol. 20:37-52, through public transcriptions
  water_density: SIMMAN 2020, case 1.2
  freeboard: estimated
  hull: estimated; the block coefficient is the displacement over L B d
  center_of_gravity: x from the paper; z estimated
  gyration: yaw from the paper; roll and pitch estimated
  mmg.r0: the paper's 0.022, rescaled to 7 m by Schoenherr's line
  mmg.slow: estimated, by fitting Yoshimura's low-speed model to the paper's derivatives
  damping: estimated, by the same fit
  windage: Blendermann (1994), loaded tanker; areas estimated
  actuators.propeller.position: x from the paper; z estimated
  actuators.propeller.max_speed: estimated
  actuators.rudder.position: x from the paper; z estimated
