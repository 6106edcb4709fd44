version: 1
description: Go to the green box, face north, and stay there against wind and current. Scoring begins after 30 seconds.
duration: 150
weather:
  wind: {speed: 7, from_deg: 320, gusts: true}
  waves: {height: 0.4, period: 4.5, from_deg: 320}
  current: {speed: 0.3, to_deg: 120}
vessels:
  usv:
    model: wamv_t
    route: {demo: true, speed: 2, heading_deg: 0, points: [{north: 25, east: 5}]}
obstacles:
  station: {shape: box, size: [7, 5, 2], north: 25, east: 5, elevation: 1, responses: {vessel: overlap}}
checks:
  - {kind: station_keeping, name: pose error, north: 25, east: 5, heading_deg: 0, after: 30, most: 2}
