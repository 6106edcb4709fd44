version: 1
description: The patrol boat leaves the harbour, passes the reef and the island, and stops off the beach.
world: harbor
seed: 7
weather:
  wind: {speed: 6.0, from_deg: 250, gusts: true}
  waves: {height: 0.5, period: 4.0, from_deg: 215}
  current: {speed: 0.3, to_deg: 90}
vessels:
  usv:
    model: patrol
    start: {north: -120, east: 0, heading_deg: 180}
    route:
      speed: 4.0
      points:
        - {north: -610, east: 0}
        - {north: -760, east: 160}
        - {north: -790, east: 400}
        - {north: -560, east: 620}
        - {north: -330, east: 600}
