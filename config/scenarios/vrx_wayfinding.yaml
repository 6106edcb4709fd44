version: 1
description: VRX's wayfinding task. Pass over each waypoint on its heading, in any order.
preset: vrx
duration: 320
weather:
  waves: {height: 0.19, period: 5, from_deg: 270}
checks:
  - kind: wayfinding
    after: 20
    points:
      - {lat: -33.7226766699, lon: 150.6740630167, heading_deg: 20.24}
      - {lat: -33.7220832884, lon: 150.67379127877, heading_deg: 32.7}
      - {lat: -33.7226013209, lon: 150.67504609858, heading_deg: 32.7}
