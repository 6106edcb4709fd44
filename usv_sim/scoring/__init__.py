"""A scenario's `checks`, judged at every step of the history."""
