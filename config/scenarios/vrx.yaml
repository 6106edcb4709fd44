version: 1
description: The WAM-V under VRX's names, at its usual place in Sydney, waiting for a controller.
preset: vrx
weather:
  waves: {height: 0.19, period: 5, from_deg: 270}
