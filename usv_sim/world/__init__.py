"""The place: geodesy, terrain, weather, and worlds made from elevation data."""
