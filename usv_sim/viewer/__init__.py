"""The Open3D window, its cameras and its instruments."""
