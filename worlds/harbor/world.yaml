version: 1
description: A fictional bay with a port, a beach, cliffs, rocks and an island.
origin: {lat: 47.25, lon: -8.5}
grid: {north: -2000.0, east: -1500.0, spacing: 4.0}
patches:
- {bottom: mud, north: -10.0, east: 15.0, radius: 250.0}
obstacles:
  west_pier:
    north: 150.0
    east: -85.0
    shape: box
    size: [110.0, 6.0, 5.0]
    elevation: -0.5
    color: '#a59c8c'
  west_dolphin: {north: 80.0, east: -85.0, shape: capsule, radius: 0.4, length: 14.0, elevation: -3.0, color: '#4a3c30'}
  middle_pier:
    north: 150.0
    east: 5.0
    shape: box
    size: [110.0, 6.0, 5.0]
    elevation: -0.5
    color: '#a59c8c'
  middle_dolphin: {north: 80.0, east: 5.0, shape: capsule, radius: 0.4, length: 14.0, elevation: -3.0, color: '#4a3c30'}
  east_pier:
    north: 150.0
    east: 95.0
    shape: box
    size: [110.0, 6.0, 5.0]
    elevation: -0.5
    color: '#a59c8c'
  east_dolphin: {north: 80.0, east: 95.0, shape: capsule, radius: 0.4, length: 14.0, elevation: -3.0, color: '#4a3c30'}
  red_light: {north: -300.0, east: -58.0, shape: capsule, radius: 0.9, length: 10.0, elevation: 6.0, color: '#d32f2f'}
  red_1: {north: -560.0, east: -35.0, shape: capsule, radius: 0.55, length: 3.0, elevation: 0.5, motion: moored, color: '#d32f2f'}
  red_2: {north: -460.0, east: -35.0, shape: capsule, radius: 0.55, length: 3.0, elevation: 0.5, motion: moored, color: '#d32f2f'}
  red_3: {north: -360.0, east: -35.0, shape: capsule, radius: 0.55, length: 3.0, elevation: 0.5, motion: moored, color: '#d32f2f'}
  green_light: {north: -262.0, east: 58.0, shape: capsule, radius: 0.9, length: 10.0, elevation: 6.0, color: '#1f9d4d'}
  green_1: {north: -560.0, east: 35.0, shape: capsule, radius: 0.55, length: 3.0, elevation: 0.5, motion: moored, color: '#1f9d4d'}
  green_2: {north: -460.0, east: 35.0, shape: capsule, radius: 0.55, length: 3.0, elevation: 0.5, motion: moored, color: '#1f9d4d'}
  green_3: {north: -360.0, east: 35.0, shape: capsule, radius: 0.55, length: 3.0, elevation: 0.5, motion: moored, color: '#1f9d4d'}
source: usv_sim.world.harbor, seed 11
