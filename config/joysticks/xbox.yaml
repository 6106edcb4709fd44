version: 1
description: A wired Xbox pad, or a Logitech F310 switched to X, through ROS's joy_node.
axes: {sideways: 0, forward: 1, astern_trigger: 2, turn: 3, ahead_trigger: 5}
buttons: {hold: 0, stop: 1, mode: 3, deadman: 4, clear_stop: 7}   # A, B, Y, LB, Start
trigger_rest: 1
dead_zone: 0.1
curve: 0.4
