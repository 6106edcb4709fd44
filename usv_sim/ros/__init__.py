"""ROS 2 nodes, which translate and do nothing else. The only package that imports rclpy."""
