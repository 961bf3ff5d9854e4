"""Times mazebot beside other programs, on the same work."""
