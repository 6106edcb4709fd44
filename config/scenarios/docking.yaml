version: 1
description: Lie in the green box beside the pier, bow north, for five seconds. The wind blows you off; touch only gently.
world: harbor
weather:
  wind: {speed: 9, from_deg: 270, gusts: true}
vessels:
  usv:
    model: wamv_t
    start: {north: 50, east: 45, heading_deg: 340}
    route: {demo: true, speed: 1.5, heading_deg: 0, points: [{north: 100, east: 15}, {north: 125, east: 10.5}]}
obstacles:
  berth: {shape: box, size: [8, 4.6, 2], north: 125, east: 10.4, elevation: 0.8, responses: {vessel: overlap}}
checks:
  - {kind: reach, name: berth, north: 125, east: 10.3, radius: 1.5, heading_deg: 0, max_speed: 0.3, hold: 5, by: 180}
  - {kind: no_contact, allow: [middle_pier], max_speed: 0.4}
