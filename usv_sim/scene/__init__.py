"""The world and the boats as coloured triangles, in world axes. The colours hold the lighting."""
