"""Dyna's model: remembered moves, to be drawn at random."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..parameters import Choice, Settings
from ..protocol import Counts, Flags, Floats, States, Step
from .experience import DISTRIBUTION, Experience, build_experience
from .state_queue import StateQueue, queue_of

MODEL = Choice(
    name="model",
    label="Outcome remembered",
    help="A move's last outcome, or all by their counts. Auto: the last, until moves prove chancy.",
    options={"auto": "Auto", "last": "Last", "counts": "Counts"},
    default="auto",
    advanced=True,
)


@compilable
class Recollection(NamedTuple):
    experience: Experience
    visited: StateQueue  # nothing is ever taken from it
    last_arrival: States  # [state, action]
    last_reward: Floats  # [state, action]
    last_time: Counts  # [state, action]: the clock then; 0 if it was never tried
    clock: Counts  # one number: the moves so far
    chancy: Flags  # one flag: some move had one outcome, then another, then the first again
    counts_if_chancy: bool
    counts_always: bool

    def remember(self, step: Step) -> None:
        pair, arrival = (step.state, step.action), self.experience.arrival_of(step)
        is_new = self.experience.add(step, DISTRIBUTION)
        # A wall that moves changes an outcome once. Only chance changes it back.
        self.chancy[0] |= arrival != self.last_arrival[pair] and not is_new
        self.visited.push(step.state)
        self.clock[0] += 1
        self.last_arrival[pair], self.last_reward[pair] = arrival, step.reward
        self.last_time[pair] = self.clock[0]

    def draw_pair(self, even_untried: bool, rng: np.random.Generator) -> tuple[int, int]:
        """Any state that it has been in, and then any action that it has tried there."""
        state = self.visited.peek(int(rng.random() * self.visited.waiting()))
        times = self.last_time[state]
        choices = 0
        for action in range(len(times)):
            choices += int(even_untried or times[action] > 0)
        skip = int(rng.random() * choices)
        for action in range(len(times)):
            skip -= int(even_untried or times[action] > 0)
            if skip < 0:
                break
        return state, action

    def draw_outcome(self, state: int, action: int, rng: np.random.Generator) -> tuple[float, int]:
        """A reward and an arrival. An untried move is taken to stay put and pay nothing."""
        experience = self.experience
        if self.uses_counts():
            skip = int(rng.random() * experience.tries[state, action])
            for slot in range(experience.slots_used[state]):
                skip -= experience.counts[state, action, slot]
                if skip < 0:
                    return experience.paid[state, action, slot], experience.successors[state, slot]
        return self.last_reward[state, action], self.last_arrival[state, action]

    def uses_counts(self) -> bool:
        return self.counts_always or (self.counts_if_chancy and self.chancy[0])

    def moves_since(self, state: int, action: int) -> int:
        return max(int(self.clock[0] - self.last_time[state, action]), 0)

    def predictions(self, states: slice) -> tuple[States, Floats]:
        successors, chances = self.experience.predictions(states)
        if not self.uses_counts():
            known = self.experience.successors[:-1][states, None]
            chances = 1.0 * ((chances > 0) & (known == self.last_arrival[states, :, None]))
        return successors, chances

    def _index_ranges(self) -> dict[str, range]:
        return {"last_arrival": range(len(self.last_arrival) + 1)}


def build_recollection(settings: Settings, earlier: Recollection | None) -> Recollection:
    task = settings.task
    experience = build_experience(task, earlier.experience if earlier else None)
    if_chancy, always = settings[MODEL] == "auto", settings[MODEL] == "counts"
    if earlier:
        return earlier._replace(
            experience=experience, counts_if_chancy=if_chancy, counts_always=always
        )
    pairs = task.states, task.actions
    return Recollection(
        experience,
        visited=queue_of(np.zeros(task.states, bool)),
        last_arrival=np.indices(pairs, np.int32)[0].copy(),
        last_reward=np.zeros(pairs),
        last_time=np.zeros(pairs, np.int64),
        clock=np.zeros(1, np.int64),
        chancy=np.zeros(1, bool),
        counts_if_chancy=if_chancy,
        counts_always=always,
    )
