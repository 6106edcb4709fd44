"""Simulation as a test: sweeps, their reports, and the pytest plugin."""
