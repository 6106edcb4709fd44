"""Vessels and obstacles striking each other. Each is a convex outline in plan, with a top and a bottom."""
