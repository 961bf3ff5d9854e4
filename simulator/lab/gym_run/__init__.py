"""Our agents in a Gymnasium environment."""
