"""The latest moves, which wait for what follows them before they are learned from."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..protocol import Counts, Floats, States, Step, Task
from .table import Table


@compilable
class Backlog(NamedTuple):
    """An unbroken stretch of one episode, in rings whose length is a power of two."""

    states: States
    actions: States
    rewards: Floats
    ends: Counts  # how many moves have left, and joined
    arrival: States  # one state: where the newest move led
    sizes: tuple[int, int]  # the task's states and actions

    def waiting(self) -> int:
        return min(int(self.ends[1] - self.ends[0]), len(self.rewards))

    def ring_index(self, place: int) -> int:
        """Place 0 is the oldest move."""
        return int((self.ends[0] + place) & (len(self.rewards) - 1))

    def is_broken_by(self, step: Step) -> bool:
        """True if the robot was carried elsewhere since the newest move."""
        return self.waiting() > 0 and step.state != self.arrival[0]

    def append(self, step: Step) -> None:
        at = self.ring_index(self.waiting())
        self.states[at], self.actions[at], self.rewards[at] = step.state, step.action, step.reward
        self.arrival[0] = step.next_state
        self.ends[1] += 1

    def discounted_rewards(self, gamma: float) -> tuple[float, float]:
        """r₀ + γr₁ + … + γⁿ⁻¹rₙ₋₁, and γⁿ."""
        total, discount = 0.0, 1.0
        for place in range(self.waiting()):
            total += discount * self.rewards[self.ring_index(place)]
            discount *= gamma
        return total, discount

    def settle_oldest(self, table: Table, future: float) -> None:
        """Nudges its Q towards all the rewards since, and then `future`."""
        total, discount = self.discounted_rewards(table.gamma)
        at = self.ring_index(0)
        table.nudge(self.states[at], self.actions[at], total, discount, future)
        self.drop_oldest(1)

    def drop_oldest(self, moves: int) -> None:
        self.ends[0] = self.ends[1] - self.waiting() + moves

    def _index_ranges(self) -> dict[str, range]:
        states, actions = map(range, self.sizes)
        return {"states": states, "actions": actions, "arrival": states}


def empty_backlog(task: Task, moves: int) -> Backlog:
    """With room for at least that many moves."""
    room = 1 << (moves - 1).bit_length()
    return Backlog(
        states=np.zeros(room, np.int32),
        actions=np.zeros(room, np.int32),
        rewards=np.zeros(room),
        ends=np.zeros(2, np.int64),
        arrival=np.zeros(1, np.int32),
        sizes=(task.states, task.actions),
    )
