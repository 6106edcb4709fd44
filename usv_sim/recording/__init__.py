"""Writing and reading recordings: rosbag2 folders in the MCAP format."""
