"""State in, plain readings out. A reading depends only on the seed, the sensor's name, its number and the motion."""
