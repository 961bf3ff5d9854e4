"""A model estimated from counts, in which whatever is not yet known looks as good as can be."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..planning.model import Model
from ..protocol import Counts, Flags, Step
from .experience import Experience
from .state_queue import StateQueue, queue_of


@compilable
class OptimisticModel(NamedTuple):
    """An unknown pair leads to an imaginary state: in `model` it pays `optimism` and ends."""

    experience: Experience
    model: Model
    known: Flags  # [state, action]
    due: Counts  # [state, action]: the number of tries at which the pair is next estimated
    search: StateQueue
    k: int
    optimism: float
    freeze: bool
    keep_reward: int
    episodic: bool

    def observe(self, step: Step, changed: StateQueue) -> None:
        """Counts the move, and queues the states whose model that changes."""
        pair = step.state, step.action
        tries_before = self.experience.tries[step.state].sum()
        surprised = self.experience.add(step, self.keep_reward)
        if self.experience.tries[step.state].sum() <= tries_before:  # it saw a change, and forgot
            self.doubt(step.state, changed)
        was_known = self.known[pair]
        if was_known and self.freeze:
            return
        if self.experience.tries[pair] >= self.due[pair] or (was_known and surprised):
            self.estimate(step.state, step.action)
            changed.push(step.state)
            if self.episodic and not was_known:
                self.doubt_if_trapped(step.state, changed)

    def estimate(self, state: int, action: int) -> None:
        """T(s,a,s′) = N(s,a,s′) / N(s,a), and R(s,a) from what those outcomes paid."""
        tries = self.experience.tries[state, action]
        reward = 0.0
        for slot in range(self.experience.slots_used[state]):
            chance = self.experience.counts[state, action, slot] / tries
            self.model.chances[state, action, slot] = chance
            reward += chance * self.experience.paid[state, action, slot]
        self.model.rewards[state, action] = reward
        self.known[state, action] = True
        # One more count barely moves an estimate, and each new estimate costs a replan.
        self.due[state, action] = tries + 1 + tries // 4

    def doubt(self, state: int, changed: StateQueue) -> None:
        """Makes each of the state's pairs unknown for another k tries."""
        for action in range(self.known.shape[1]):
            self.known[state, action] = False
            self.due[state, action] = self.experience.tries[state, action] + self.k
            self.model.rewards[state, action] = self.optimism
            for slot in range(self.model.chances.shape[2]):
                self.model.chances[state, action, slot] = 0.0
        changed.push(state)

    def doubt_if_trapped(self, state: int, changed: StateQueue) -> None:
        """If the model shows no way to an ending or an unknown pair, it is wrong: try again.

        This also means that planners never meet a state whose value falls without end.
        """
        self.search.push(state)
        searched = 0
        while searched < self.search.waiting() and not self.is_way_out(self.search.peek(searched)):
            here = self.search.peek(searched)
            for slot in range(self.experience.slots_used[here]):
                for action in range(self.known.shape[1]):
                    if self.model.chances[here, action, slot] > 0:
                        self.search.push(self.model.successors[here, slot])
            searched += 1
        trapped = searched == self.search.waiting()
        while self.search.waiting():
            here = self.search.take()
            if trapped:
                self.doubt(here, changed)

    def is_way_out(self, state: int) -> bool:
        way_out = False  # no pair of the ending is ever known
        for action in range(self.known.shape[1]):
            way_out |= not self.known[state, action]
        return way_out


def optimistic_model(
    experience: Experience,
    earlier: OptimisticModel | None,
    *,
    k: int,
    optimism: float,
    freeze: bool,
    keep_reward: int,
    episodic: bool,
) -> OptimisticModel:
    """Takes over an earlier model's estimates. With a lower k, the next try makes a pair known."""
    tries = experience.tries
    states = np.arange(len(tries), dtype=np.int32)
    ending = states == states[-1]
    if earlier and earlier.experience is experience:
        model, known = earlier.model, earlier.known & (tries >= k)
        model.chances[earlier.known & ~known] = 0
        due = np.where(known, earlier.due, k)
    else:
        chances, rewards = np.zeros(experience.counts.shape), np.zeros(tries.shape)
        model = Model(experience.successors, chances, states, rewards, ending)
        known, due = np.zeros(tries.shape, bool), np.full(tries.shape, k, np.int64)
    model.rewards[~known & ~ending[:, None]] = optimism
    search = queue_of(np.zeros(len(tries), bool))
    return OptimisticModel(
        experience, model, known, due, search, k, optimism, freeze, keep_reward, episodic
    )
