"""Scout: an agent for real robots, which maps the walls rather than learning each cell afresh."""
