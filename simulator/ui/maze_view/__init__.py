"""Draws a maze, what an agent believes about it, and the robot."""
