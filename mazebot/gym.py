"""Importing this registers the mazes with Gymnasium."""

from simulator.world.environment import MazeEnv, register

__all__ = ["MazeEnv"]

register()
