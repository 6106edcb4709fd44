version: 1
description: Leave the harbour between the buoys, at no more than 6 knots, and keep clear of the piers and the shallows.
world: harbor
weather:
  wind: {speed: 6, from_deg: 250, gusts: true}
  waves: {height: 0.5, period: 4, from_deg: 215}
  current: {speed: 0.3, to_deg: 90}
vessels:
  usv:
    model: patrol
    start: {north: 0, east: 60, heading_deg: 200}
    route: {demo: true, speed: 2.5, points: [{north: -180, east: 0}, {north: -600, east: 0}]}
checks:
  - kind: gates
    by: 300
    gates:
      - {port: {north: -262, east: 58}, starboard: {north: -300, east: -58}}
      - {port: {north: -360, east: 35}, starboard: {north: -360, east: -35}}
      - {port: {north: -460, east: 35}, starboard: {north: -460, east: -35}}
      - {port: {north: -560, east: 35}, starboard: {north: -560, east: -35}}
  - {kind: speed, most: 3.1}
  - {kind: clearance, least: 1.5}
  - {kind: no_contact}
