"""The operator: joystick shaping, the gamepad and the keyboard. Nothing here knows of ROS."""
