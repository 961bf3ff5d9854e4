"""A Markov decision process as arrays, whether given or learned."""

import math
from functools import reduce
from typing import NamedTuple, TypeVar, cast

import numpy as np

from ..compiled import compilable
from ..protocol import ALL, Counts, Flags, Floats, States

# States at a time. More would leave the cache, and wake BLAS threads that cost more than they save.
BLOCK = 4096

Table = TypeVar("Table", Floats, Flags)


class EndlessRewardError(ValueError):
    """With γ = 1, a loop through this state pays for ever."""

    def __init__(self, state: int) -> None:
        super().__init__(f"a loop through state {state} pays for ever")
        self.state = state


@compilable
class Model(NamedTuple):
    """Each state has a few slots for its successors, so memory grows with states, not states².

    The planner relies on each action's chances adding up to 1.
    """

    successors: States  # [state, slot]
    chances: Floats  # [row, action, slot]
    row: States  # [state]; states that behave alike share a row of chances
    rewards: Floats  # [state, action], expected
    terminal: Flags  # [state]; worth 0

    def one_step(self, values: Floats, gamma: float, state: int, action: int) -> float:
        """R(s,a) + γ Σ T(s,a,s′) V(s′)"""
        chances = self.chances[self.row[state], action]
        future = 0.0
        for slot in range(len(chances)):
            future += chances[slot] * values[self.successors[state, slot]]
        return float(self.rewards[state, action] + gamma * future)

    def until_moved(self, values: Floats, gamma: float, state: int, action: int) -> float:
        """The value of repeating an action until it leaves the state.

        Its maximum over actions has the same fixed point as one_step's, but a bump into a wall is
        solved at once, not iterated.
        """
        chances = self.chances[self.row[state], action]
        future, stay = 0.0, 0.0
        for slot in range(len(chances)):
            successor = self.successors[state, slot]
            stay += chances[slot] if successor == state else 0.0
            future += 0.0 if successor == state else chances[slot] * values[successor]
        if gamma * stay > 1 - 1e-14:
            return -math.inf if self.rewards[state, action] < 0 else 0.0
        return float((self.rewards[state, action] + gamma * future) / (1 - gamma * stay))

    def best_until_moved(self, values: Floats, gamma: float, state: int) -> tuple[float, int]:
        best, choice = -math.inf, 0
        for action in range(self.rewards.shape[1]):
            value = self.until_moved(values, gamma, state, action)
            if value > best:
                best, choice = value, action
        return best, choice

    def expect(self, by_slot: Floats | Flags, states: slice = ALL) -> Floats:
        """The mean of a quantity over each action's outcomes: [state, slot] to [state, action]."""
        rows = self.row[states]
        means = np.empty((len(rows), self.chances.shape[1]))
        for start in range(0, len(rows), BLOCK):
            block = slice(start, start + BLOCK)
            if len(self.chances) == 1:
                np.matmul(np.asarray(by_slot[block], float), self.chances[0].T, out=means[block])
            else:
                means[block] = np.einsum("sak,sk->sa", self.chances[rows[block]], by_slot[block])
        return means

    def following(self, policy: Counts) -> "Model":
        """The model whose only action is the policy's."""
        states = np.arange(len(policy), dtype=np.int32)
        chances, rewards = self.chances[self.row, policy], self.rewards[states, policy]
        return Model(self.successors, chances[:, None], states, rewards[:, None], self.terminal)

    def mixing(self, policy: Floats) -> "Model":
        """The model whose only action is drawn by the policy's chances [state, action]."""
        states = np.arange(len(policy), dtype=np.int32)
        chances = np.einsum("sa,sak->sk", policy, self.chances[self.row])
        rewards = (policy * self.rewards).sum(axis=1)
        return Model(self.successors, chances[:, None], states, rewards[:, None], self.terminal)

    def all_one_step(self, values: Floats, gamma: float, states: slice = ALL) -> Floats:
        return self.rewards[states] + gamma * self.expect(values[self.successors[states]], states)

    def _index_ranges(self) -> dict[str, range]:
        return {"successors": range(len(self.successors)), "row": range(len(self.chances))}


def highest(by_action: Table) -> Table:
    """Several times quicker than max(axis=-1), whose rows are too short."""
    return cast(Table, reduce(np.maximum, np.moveaxis(by_action, -1, 0)))
