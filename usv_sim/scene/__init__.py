"""The world and the boats as coloured triangles, in world axes. Lighting is worked into the colours, so any renderer will do."""
