version: 1
description: A DualShock 4 or DualSense on Linux's own driver, through ROS's joy_node.
axes: {sideways: 0, forward: 1, astern_trigger: 2, turn: 3, ahead_trigger: 5}
buttons: {hold: 0, stop: 1, mode: 2, deadman: 4, clear_stop: 9}   # cross, circle, triangle, L1, Options
trigger_rest: 1
dead_zone: 0.08
curve: 0.4
