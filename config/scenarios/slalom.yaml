version: 1
description: Weave through five buoys. Leave the red ones to port and the green ones to starboard.
weather:
  wind: {speed: 4, from_deg: 300, gusts: true}
  waves: {height: 0.3, period: 3.5, from_deg: 300}
vessels:
  usv:
    model: patrol
    route:
      demo: true
      speed: 3.5
      points:
        - {north: 50, east: 12}
        - {north: 100, east: -12}
        - {north: 150, east: 12}
        - {north: 200, east: -12}
        - {north: 250, east: 12}
        - {north: 300, east: 0}
obstacles:
  red_1: &red {shape: capsule, radius: 0.55, length: 3, elevation: 0.5, motion: moored, color: "#d32f2f", north: 50}
  green_2: &green {<<: *red, color: "#1f9d4d", north: 100}
  red_3: {<<: *red, north: 150}
  green_4: {<<: *green, north: 200}
  red_5: {<<: *red, north: 250}
checks:
  - kind: gates
    by: 110
    gates:
      - {port: {north: 50, east: 0}, starboard: {north: 50, east: 30}}
      - {port: {north: 100, east: -30}, starboard: {north: 100, east: 0}}
      - {port: {north: 150, east: 0}, starboard: {north: 150, east: 30}}
      - {port: {north: 200, east: -30}, starboard: {north: 200, east: 0}}
      - {port: {north: 250, east: 0}, starboard: {north: 250, east: 30}}
  - {kind: no_contact}
  - {kind: roll, most_deg: 20}
