"""The return that follows each visit to a state, for an episode of any length in fixed memory."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..model_based.state_queue import StateQueue, queue_of
from ..model_free.backlog import Backlog, empty_backlog
from ..protocol import Counts, Floats, Step, Task


@compilable
class OpenReturns(NamedTuple):
    """The latest moves wait in a backlog. Whenever that is full, it is folded into these sums."""

    backlog: Backlog
    seen: StateQueue  # the states that have sums
    visits: Counts  # [state]
    earned: Floats  # [state]: the discounted rewards since each visit, summed over the visits
    discounts: Floats  # [state]: what a reward now would be worth to each visit, summed likewise
    gamma: float

    def record(self, step: Step) -> None:
        if self.backlog.waiting() == len(self.backlog.rewards):
            self.fold_backlog()
        self.backlog.append(step)

    def fold_backlog(self) -> None:
        backlog = self.backlog
        total, discount = backlog.discounted_rewards(self.gamma)
        for place in range(self.seen.waiting()):
            state = self.seen.peek(place)
            self.earned[state] += self.discounts[state] * total
            self.discounts[state] *= discount
        total, discount = 0.0, 1.0
        for place in range(backlog.waiting() - 1, -1, -1):  # Gₜ = rₜ + γ Gₜ₊₁
            at = backlog.ring_index(place)
            total, discount = backlog.rewards[at] + self.gamma * total, self.gamma * discount
            state = backlog.states[at]
            self.seen.push(state)
            self.visits[state] += 1
            self.earned[state] += total
            self.discounts[state] += discount
        backlog.drop_oldest(backlog.waiting())

    def take_returns(self, future: float) -> tuple[int, int, float]:
        """The next state, its visits and the sum of their returns, if `future` is all to come."""
        state = self.seen.take()
        visits, total = self.visits[state], self.earned[state] + self.discounts[state] * future
        self.visits[state], self.earned[state], self.discounts[state] = 0, 0.0, 0.0
        return state, visits, total


def no_returns(task: Task) -> OpenReturns:
    return OpenReturns(
        backlog=empty_backlog(task, task.states),
        seen=queue_of(np.zeros(task.states, bool)),
        visits=np.zeros(task.states, np.int64),
        earned=np.zeros(task.states),
        discounts=np.zeros(task.states),
        gamma=task.gamma,
    )
