"""Where an agent meets a world: the run loop, its history and its scores."""
