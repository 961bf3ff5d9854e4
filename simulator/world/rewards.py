"""What a move pays. Each rule gives a table over [state, motion] from where those motions end."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .maze import Maze, WorldError

Arrivals = NDArray[np.int32]
Payments = NDArray[np.float64]


class Reward(NamedTuple):
    pay: Callable[[Maze, Arrivals, float], Payments]
    move_cost: float  # without one, only a discount makes a short route better than a long one
    summary: str


def steps(maze: Maze, arrivals: Arrivals, gamma: float) -> Payments:
    return np.full(arrivals.shape, -1.0)


def goal(maze: Maze, arrivals: Arrivals, gamma: float) -> Payments:
    return maze.is_goal[arrivals].astype(float)


def inverse_distance(maze: Maze, arrivals: Arrivals, gamma: float) -> Payments:
    if gamma == 1:
        raise WorldError("the inverse-distance reward needs gamma below 1, or values are infinite")
    # The goal pays as if the robot stayed for ever. With less, loitering beside it would be best.
    return np.where(maze.is_goal, 1 / (1 - gamma), 1 / (1 + maze.goal_distances))[arrivals]


def shaped(maze: Maze, arrivals: Arrivals, gamma: float) -> Payments:
    """Potential-based shaping (Ng, Harada and Russell), which leaves the best policy unchanged."""
    from scipy.ndimage import distance_transform_edt

    potential = -np.ravel(distance_transform_edt(~maze.is_goal.reshape(maze.walls.shape)))
    return np.asarray(-1 + gamma * potential[arrivals] - potential[:, None])


REWARDS = {
    "steps": Reward(steps, 1.0, "−1 a move"),
    "goal": Reward(goal, 0.0, "+1 on reaching a goal"),
    "inverse-distance": Reward(inverse_distance, 0.0, "1 / (1 + moves to the goal) a move"),
    "shaped": Reward(shaped, 1.0, "−1 a move, plus the straight-line distance gained"),
}


def default_gamma(reward: Reward, maze: Maze) -> float:
    """1 where moves cost something; else near enough to 1 that every cell feels the goal."""
    if reward.move_cost:
        return 1.0
    farthest = maze.goal_distances[np.isfinite(maze.goal_distances)].max()
    loss_per_move = float(f"{1 / max(farthest, 20):.1g}")  # one digit, for a gamma like 0.99
    return round(1 - loss_per_move, 12)
