"""An environment as a body, with its observations and actions numbered from 0."""

import math
import warnings
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete, MultiBinary, MultiDiscrete, Tuple

from simulator.world import environment
from simulator.world.dynamics import Outcome
from simulator.world.maze import WorldError

from ..plugins import describe_error

MOST_PAIRS = 20_000_000


def make(name: str) -> gymnasium.Env[Any, Any]:
    environment.register()
    try:
        with warnings.catch_warnings(action="ignore"):  # it warns of what it then raises
            return gymnasium.make(name)
    except (gymnasium.error.Error, ImportError) as error:
        raise WorldError(f"gym:{name}: {' '.join(str(error).split())}") from None


def ranges_of(space: gymnasium.Space[Any]) -> list[range] | None:
    """The values of each whole number in the space. None if it has anything else."""
    match space:
        case Discrete():
            return [range(space.start, space.start + space.n)]
        case MultiDiscrete():
            return [*map(range, space.start.flat, (space.start + space.nvec).flat)]
        case MultiBinary():
            return [range(2)] * math.prod(space.shape)
        case Tuple() if all(isinstance(part, Discrete) for part in space):
            return [digit for part in space for digit in ranges_of(part) or ()]
    return None


class GymBody:
    def __init__(self, name: str, seed: int) -> None:
        self.name, self.env = name, make(name)
        seen, actions = self.env.observation_space, self.env.action_space
        digits = ranges_of(seen)
        if digits is None or not isinstance(actions, Discrete):
            raise WorldError(
                f"gym:{name} has {type(seen).__name__} observations and {type(actions).__name__} "
                "actions. Tables need discrete ones, as in FrozenLake-v1 or Blackjack-v1"
            )
        self._digits, self._first_action = digits, int(actions.start)
        self.states, self.actions = math.prod(map(len, digits)), int(actions.n)
        if self.states * self.actions > MOST_PAIRS:
            raise WorldError(f"gym:{name} has over {MOST_PAIRS:,} pairs of a state and an action")
        self.truncated = False
        self._seed: int | None = seed

    def reset(self) -> int:
        seed, self._seed, self.truncated = self._seed, None, False
        return self.number(self.env.reset(seed=seed)[0])

    def move(self, state: int, action: int, rng: np.random.Generator) -> Outcome:
        try:
            seen, reward, ended, self.truncated, _ = self.env.step(action + self._first_action)
        except Exception as error:
            raise WorldError(f"gym:{self.name} failed: {describe_error(error)}") from error
        return Outcome(action, self.number(seen), float(reward), bool(ended), 0)

    def number(self, seen: Any) -> int:
        state = 0
        for value, digit in zip(np.ravel(seen).tolist(), self._digits, strict=True):
            if int(value) not in digit:  # compiled agents check no index
                raise WorldError(f"gym:{self.name} gave {seen}, outside its observation space")
            state = state * len(digit) + int(value) - digit.start
        return state
