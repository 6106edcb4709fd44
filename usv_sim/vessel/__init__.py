"""A vessel file turned into physics arrays: hull cells, estimates and scaling."""
