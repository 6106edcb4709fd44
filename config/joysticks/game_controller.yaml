version: 1
description: Any pad through our gamepad node or ROS's game_controller_node, and the viewer's keyboard.
axes: {sideways: 0, forward: 1, turn: 2, astern_trigger: 4, ahead_trigger: 5}
buttons: {hold: 0, stop: 1, mode: 3, clear_stop: 6, deadman: 9}   # A, B, Y, Start, left shoulder
trigger_rest: 0
dead_zone: 0.08
curve: 0.4
