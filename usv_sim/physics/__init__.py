"""The compiled core: numpy and numba only. World axes are north-east-down, body axes forward-starboard-down."""
