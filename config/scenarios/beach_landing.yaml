version: 1
description: Put the bow on the sand in the green box, square to the beach, at under two knots.
world: harbor
weather:
  wind: {speed: 5, from_deg: 230, gusts: true}
  waves: {height: 0.3, period: 5, from_deg: 190}
vessels:
  usv:
    model: patrol
    start: {north: -120, east: 510, heading_deg: 0}
    route: {demo: true, speed: 0.8, points: [{north: -60, east: 500}, {north: 20, east: 500}]}
obstacles:
  landing: {shape: box, size: [40, 24, 3], north: -30, east: 500, elevation: 1.5, responses: {vessel: overlap}}
checks:
  - {kind: reach, name: landed, north: -30, east: 500, radius: 20, aground: true, heading_deg: 0, within_deg: 25, by: 240}
  - {kind: no_contact, name: gently, allow: [sand], max_speed: 1.0}
  - {kind: roll, most_deg: 25}
