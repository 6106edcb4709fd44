version: 1
description: A Logitech F310 switched to D, as VRX uses it, through ROS's joy_node.
axes: {sideways: 0, forward: 1, turn: 2}
buttons: {hold: 1, stop: 2, mode: 3, deadman: 4, clear_stop: 9}   # A, B, Y, LB, Start
dead_zone: 0.08
curve: 0.4
