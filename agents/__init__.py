"""Learning and planning over numbered states and actions. Nothing here knows about mazes."""
