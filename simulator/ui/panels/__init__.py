"""The cards and bars round the maze."""
