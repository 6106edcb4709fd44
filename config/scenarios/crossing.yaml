version: 1
description: Reach the green box ahead. A ferry crosses from starboard. Give way, pass astern of her, and keep 30 m off.
weather:
  wind: {speed: 5, from_deg: 40, gusts: true}
  waves: {height: 0.4, period: 4, from_deg: 40}
vessels:
  usv:
    model: patrol
    start: {speed: 3.5}
    route: {demo: true, speed: 3.5, points: [{north: 30, east: 0}, {north: 130, east: 90}, {north: 210, east: 90}, {north: 360, east: 0}]}
  ferry:
    traffic: true
    model: patrol
    scale: 3.5
    start: {north: 180, east: 205, heading_deg: 270, speed: 4}
    route: {speed: 4, points: [{north: 180, east: -1000}]}
obstacles:
  goal: {shape: box, size: [20, 20, 6], north: 360, east: 0, elevation: 3, responses: {vessel: overlap}}
checks:
  - {kind: reach, north: 360, east: 0, radius: 15, by: 180}
  - {kind: separation, least: 30}
  - kind: keep_out
    name: not ahead
    until: 60
    points: [{north: 170, east: -400}, {north: 170, east: 40}, {north: 190, east: 40}, {north: 190, east: -400}]
