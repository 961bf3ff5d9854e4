"""A model estimated from counts, in which whatever is not yet known looks as good as can be."""

import math
from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..planning.model import Model
from ..protocol import STUCK_MOVES_PER_STATE, Counts, Flags, Floats, Step
from .experience import Experience
from .state_queue import StateQueue, queue_of


@compilable
class OptimisticModel(NamedTuple):
    """An unknown pair leads to an imaginary state: in `model` it pays `optimism` and ends."""

    experience: Experience
    model: Model
    known: Flags  # [state, action]
    due: Counts  # [state, action]: the number of tries at which the pair is next estimated
    written_off: Flags  # [state]: part of a trap that it could not leave in a whole episode
    search: StateQueue
    k: int
    optimism: float
    freeze: bool
    keep_reward: int
    episodic: bool
    discounted: bool

    def observe(self, step: Step, changed: StateQueue) -> None:
        """Counts the move, and queues the states whose model that changes."""
        pair = step.state, step.action
        tries_before = self.experience.tries[step.state].sum()
        surprised = self.experience.add(step, self.keep_reward)
        has_forgotten = self.experience.tries[step.state].sum() <= tries_before
        if has_forgotten or self.written_off[step.state]:
            self.doubt(step.state, changed)
        is_due = self.experience.tries[pair] >= self.due[pair]
        if self.known[pair]:
            if (is_due or surprised) and not self.freeze:
                self.estimate(step.state, step.action, changed)
        elif is_due:
            self.estimate(step.state, step.action, changed)
            if self.episodic:
                self.doubt_if_trapped(step.state, changed)
        if step.cut_off and self.episodic:
            self.write_off_if_trapped(step.next_state, changed)

    def estimate(self, state: int, action: int, changed: StateQueue) -> None:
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
        changed.push(state)

    def standard_error(self, values: Floats, gamma: float, state: int, action: int) -> float:
        """Of the pair's Q, from how much its outcomes differ. 0 if it has only ever had one."""
        mean, square = 0.0, 0.0
        for slot in range(self.experience.slots_used[state]):
            ahead = values[self.model.successors[state, slot]]
            outcome = self.experience.paid[state, action, slot] + gamma * ahead
            mean += self.model.chances[state, action, slot] * outcome
            square += self.model.chances[state, action, slot] * outcome * outcome
        return math.sqrt(
            max(square - mean * mean, 0.0) / max(self.experience.tries[state, action], 1)
        )

    def doubt(self, state: int, changed: StateQueue) -> None:
        """Makes each of the state's pairs unknown for another k tries."""
        self.written_off[state] = False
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
        trapped = self.is_trapped(state, False)
        while self.search.waiting():
            here = self.search.take()
            if trapped:
                self.doubt(here, changed)

    def write_off_if_trapped(self, state: int, changed: StateQueue) -> None:
        """Some traps are real. While it doubted one, it would be drawn back into it."""
        trapped = self.is_trapped(state, True)
        while self.search.waiting():
            here = self.search.take()
            if trapped:
                self.write_off(here, changed)

    def write_off(self, state: int, changed: StateQueue) -> None:
        self.written_off[state] = True
        for action in range(self.known.shape[1]):
            self.estimate(state, action, changed)
            if not self.discounted:  # the cost of a whole episode stands in for an infinite one
                cost = min(self.model.rewards[state, action], 0.0)
                self.model.rewards[state, action] = cost * STUCK_MOVES_PER_STATE * len(self.known)
                self.model.chances[state, action] = 0.0

    def is_trapped(self, state: int, by_counts: bool) -> bool:
        """By the model, or by all that it has counted. The states met stay in `search`."""
        self.search.push(state)
        searched = 0
        while searched < self.search.waiting():
            here = self.search.peek(searched)
            for action in range(self.known.shape[1]):
                # No pair of the ending is ever tried, so that too counts as a way out.
                if by_counts and self.experience.tries[here, action] < self.k:
                    return False
                if not by_counts and (self.written_off[here] or not self.known[here, action]):
                    return False
                for slot in range(self.experience.slots_used[here]):
                    seen = by_counts and self.experience.counts[here, action, slot] > 0
                    if seen or self.model.chances[here, action, slot] > 0:
                        self.search.push(self.model.successors[here, slot])
            searched += 1
        return True


def optimistic_model(
    experience: Experience,
    earlier: OptimisticModel | None,
    *,
    k: int,
    optimism: float,
    freeze: bool,
    keep_reward: int,
    episodic: bool,
    discounted: bool,
) -> OptimisticModel:
    """Takes over an earlier model's estimates. With a lower k, the next try makes a pair known."""
    tries = experience.tries
    states = np.arange(len(tries), dtype=np.int32)
    ending = states == states[-1]
    if earlier and earlier.experience is experience:
        model, known = earlier.model, earlier.known & (tries >= k)
        written_off = earlier.written_off & (discounted == earlier.discounted) & known.all(axis=1)
        known[earlier.written_off & ~written_off] = False
        model.chances[earlier.known & ~known] = 0
        due = np.where(known, earlier.due, k)
    else:
        chances, rewards = np.zeros(experience.counts.shape), np.zeros(tries.shape)
        model = Model(experience.successors, chances, states, rewards, ending)
        known, due = np.zeros(tries.shape, bool), np.full(tries.shape, k, np.int64)
        written_off = np.zeros(len(tries), bool)
    model.rewards[~known & ~ending[:, None]] = optimism
    search = queue_of(np.zeros(len(tries), bool))
    return OptimisticModel(
        experience,
        model,
        known,
        due,
        written_off,
        search,
        k,
        optimism,
        freeze,
        keep_reward,
        episodic,
        discounted,
    )
