version: 1
description: A 7 m inboard patrol launch with one propeller and one rudder. Fictional; every figure is estimated.
type: monohull
length: 7.0          # m
beam: 2.4            # m
draft: 0.55          # m
freeboard: 0.7       # m
mass: 3000           # kg
propulsion: propeller_rudder
top_speed: 4.6       # m/s, 9 knots

hull:
  block_coefficient: 0.3167

# The bare hull's regression values, plus a skeg at 0.4 L aft that adds -0.2 to y_v and makes it hold its course.
mmg: {y_v: -0.60, y_r: 0.147, n_v: -0.077, n_r: -0.092}
damping: {linear: {sway: 500, yaw: 500}}

windage: {front_area: 3.0, side_area: 8.0, center_x: -0.3, center_height: 0.7}

actuators:
  propeller: {diameter: 0.38, position: [-2.95, 0, 0.35]}
  rudder: {area: 0.16, span: 0.42, position: [-3.3, 0, 0.34]}

sources:
  all: estimated
