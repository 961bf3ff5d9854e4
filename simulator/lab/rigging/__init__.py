"""Fits an agent and a body to a world, ready for the loop."""
