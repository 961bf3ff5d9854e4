"""A robot that knows the maze, but not where it is."""
