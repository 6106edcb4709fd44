version: 1
description: A fictional bay with a port, a beach, cliffs, rocks and an island.
origin:
  lat: 47.25
  lon: -8.5
grid:
  north: -2000.0
  east: -1500.0
  spacing: 4.0
patches:
- bottom: mud
  north: -10.0
  east: 15.0
  radius: 250.0
source: usv_sim.world.harbor, seed 11
