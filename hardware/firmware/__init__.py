"""Programs that run on the robot."""
