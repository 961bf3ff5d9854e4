"""A maze with its actuators, reward and discount: the whole problem."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .actuators import Actuators
from .dynamics import Dynamics
from .maze import Maze, WorldError
from .rewards import REWARDS, default_gamma

CAP_PER_CELL = 100


@dataclass(frozen=True, eq=False)
class World:
    maze: Maze
    actuators: Actuators = field(default_factory=Actuators)
    reward: str = "steps"
    discount: float | None = None  # None: whatever suits the reward and the maze
    sensors: bool = False  # whether the robot sees the walls of its cell

    def __post_init__(self) -> None:
        if self.reward not in REWARDS:
            raise WorldError(f"there is no reward {self.reward!r}: use {', '.join(REWARDS)}")
        if self.discount is not None and not 0 <= self.discount <= 1:
            raise WorldError(f"gamma is a number from 0 to 1, not {self.discount:g}")

    @cached_property
    def gamma(self) -> float:
        if self.discount is None:
            return default_gamma(REWARDS[self.reward], self.maze)
        return float(self.discount)

    @property
    def start(self) -> int:
        return self.maze.state(self.maze.start)

    @property
    def episode_cap(self) -> int:
        """An episode is cut off after this many moves, so that no run hangs."""
        return CAP_PER_CELL * self.maze.states

    @cached_property
    def dynamics(self) -> Dynamics:
        maze = self.maze
        arrivals = np.column_stack([maze.neighbours, np.arange(maze.states, dtype=np.int32)])
        rewards = REWARDS[self.reward].pay(maze, arrivals, self.gamma)
        readings = ((maze.walls | ~maze.walls << 4) * self.sensors).astype(np.uint8).ravel()
        return Dynamics(self.actuators.chances(), arrivals, rewards, maze.is_goal, readings)

    def check_solvable(self) -> None:
        x, y = self.maze.start
        if self.maze.shortest_path is None:
            raise WorldError(
                f"the goal is unreachable in {self.maze.name}: walls cut it off from the start "
                f"{x},{y}. Open a wall, or choose another --start or --goal"
            )
        if self.actuators.stall == 1 and self.maze.shortest_path > 0:
            raise WorldError("the goal is unreachable: with stall 1 the robot never moves")

    def check_learnable(self) -> None:
        self.check_solvable()
        if self.maze.shortest_path == 0:
            raise WorldError(
                f"the start of {self.maze.name} is a goal, so there is nothing to learn: "
                "choose another --start or --goal"
            )
