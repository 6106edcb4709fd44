version: 1
base: wamv
description: The WAM-V with the sensors of VRX's default boat. The vrx preset uses it.

sensors:
  gps: {rate: 20, noise: 0.01, vertical_noise: 0.02, velocity_noise: 0.01}   # VRX's has no noise at all
  front_left_camera: &camera
    type: camera
    position: [0.75, -0.1, -1.5]
    pitch_deg: -15
    width: 1280
    height: 720
    rate: 30
  front_right_camera: {<<: *camera, position: [0.75, 0.1, -1.5]}
  middle_right_camera: {<<: *camera, position: [0.5, 0.45, -1.5], yaw_deg: 90}
