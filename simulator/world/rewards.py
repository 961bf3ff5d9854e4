"""What a move pays: a named rule, then the world's own amounts, then its special cells."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .maze import Maze, WorldError
from .specials import Pit, check_reward

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Pay:
    """A world's own amounts. None leaves an amount to the reward rule."""

    move: float | None = None
    goal: float | None = None  # instead of `move`, on reaching a goal
    bump: float | None = None  # instead of `move`, on hitting a wall
    # The state-reward convention: a goal or a pit is worth its reward, on top of the move there.
    state_rewards: bool = False

    def __post_init__(self) -> None:
        for amount in (self.move, self.goal, self.bump):
            check_reward(amount)


class Reward(NamedTuple):
    move_cost: float  # without one, only a discount makes a short route better than a long one
    summary: str
    goal: Callable[[float], float | None] = lambda gamma: None  # given γ
    arriving: Callable[[Maze], Floats] | None = None  # [state], if not minus the move's cost
    potential: Callable[[Maze], Floats] | None = None  # [state]


def staying_for_ever(gamma: float) -> float:
    """With less than this at the goal, loitering beside it would be best."""
    if gamma == 1:
        raise WorldError("the inverse-distance reward needs gamma below 1, or values are infinite")
    return 1 / (1 - gamma)


def nearness(maze: Maze) -> Floats:
    """For shaping (Ng, Harada and Russell). As 0 at every ending, it changes no best policy."""
    from scipy.ndimage import distance_transform_edt

    distances = np.ravel(distance_transform_edt(~maze.is_goal.reshape(maze.walls.shape)))
    return np.where(maze.is_terminal, 0.0, -distances)


REWARDS = {
    "steps": Reward(1.0, "−1 a move"),
    "goal": Reward(0.0, "+1 on reaching a goal", goal=lambda gamma: 1.0),
    "inverse-distance": Reward(
        0.0,
        "1 / (1 + moves to the goal) a move",
        goal=staying_for_ever,
        arriving=lambda maze: 1 / (1 + maze.goal_distances),
    ),
    "shaped": Reward(1.0, "−1 a move, plus the straight-line distance gained", potential=nearness),
}


def move_reward(rule: Reward, pay: Pay) -> float:
    return 0.0 - rule.move_cost if pay.move is None else float(pay.move)


def ending_rewards(rule: Reward, pay: Pay, maze: Maze, gamma: float) -> Floats:
    """[state]: the reward of each goal and pit that has one; NaN elsewhere."""
    rewards = np.full(maze.states, np.nan)
    rewards[maze.is_goal] = rule.goal(gamma) if pay.goal is None else pay.goal
    for special, states in maze.special_states.items():
        if isinstance(special, Pit):
            rewards[states] = special.reward
    return rewards


def payments(
    rule: Reward, pay: Pay, maze: Maze, gamma: float, arrivals: NDArray[np.int32]
) -> Floats:
    """[state, motion]"""
    _, bumps, by_cells = maze.motions
    usual = np.full(maze.states, move_reward(rule, pay))
    if rule.arriving and pay.move is None:
        usual = rule.arriving(maze)
    table = usual[arrivals]
    if pay.bump is not None:
        table[bumps] = pay.bump
    if by_cells is not None:
        table = np.where(np.isnan(by_cells), table, by_cells)
    endings = ending_rewards(rule, pay, maze, gamma)
    if pay.state_rewards:
        endings = usual + gamma * endings
    ends = ~np.isnan(endings)[arrivals]
    table[ends] = endings[arrivals[ends]]
    if rule.potential:
        potential = rule.potential(maze)
        table += gamma * potential[arrivals] - potential[:, None]
    return table


def default_gamma(rule: Reward, pay: Pay, maze: Maze) -> float:
    """1 where moves cost something; else near enough to 1 that every cell feels the goal."""
    if move_reward(rule, pay) < 0 and maze.goals and not rule.arriving:
        return 1.0
    distances = maze.goal_distances[np.isfinite(maze.goal_distances)]
    farthest = distances.max() if maze.goals else maze.width + maze.height
    loss_per_move = float(f"{1 / max(farthest, 20):.1g}")  # one digit, for a gamma like 0.99
    return round(1 - loss_per_move, 12)
