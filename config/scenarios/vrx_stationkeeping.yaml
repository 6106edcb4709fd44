version: 1
description: VRX's station-keeping task. Go to the goal, and stay there facing east.
preset: vrx
duration: 320
weather:
  waves: {height: 0.19, period: 5, from_deg: 270}
checks:
  - {kind: station_keeping, lat: -33.722718, lon: 150.674031, heading_deg: 90, after: 20}
