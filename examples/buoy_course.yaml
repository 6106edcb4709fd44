version: 1
description: A dog-leg course with a buoy in the way.
origin: {lat: 59.43, lon: 10.49}
seed: 1
weather:
  wind: {speed: 5, from_deg: 300, gusts: true}
  waves: {height: 0.2, period: 3.5, from_deg: 300}
vessels:
  usv: {model: patrol}
obstacles:
  buoy: {shape: capsule, radius: 0.8, length: 5, elevation: 1, north: 45, east: 0, motion: moored}
lockstep: {period: 0.1, wait_for: [gps/fix, imu/data, scan]}
checks:
  - {kind: waypoints, points: [{north: 90, east: 0}, {north: 120, east: 30}], radius: 8, by: 90}
  - {kind: no_contact}
