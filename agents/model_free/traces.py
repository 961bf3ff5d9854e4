"""Eligibility traces, which move recent values towards their λ-returns as those unfold.

    Gₜ = rₜ + γ [(1 − λ) V(sₜ₊₁) + λ Gₜ₊₁], where V is max Q

A move's first target is rₜ + γ V(sₜ₊₁). Each later move shows by how much the last such guess at V
was wrong, and that error δ is passed back, fading by γλ a move.

These are the traces of "true online" learning (van Seijen and Sutton, 2014). A value is always a
weighted mean of its old self and its returns, so it cannot overshoot, whatever α and λ are.
"""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..insight import Explanation, figure
from ..parameters import Number
from ..protocol import Floats, States, Step
from .table import Table

LAMBDA = Number(
    name="lambda",
    label="Trace length λ",
    help="How much of each surprise is passed back to earlier moves: none at 0, all at 1.",
    low=0,
    high=1,
    default=0.6,
)
FADED = 1e-4  # a weaker trace is dropped, so that a move's cost does not grow with the maze


@compilable
class Traces(NamedTuple):
    """A list with one entry for each pair whose trace is live."""

    states: States
    actions: States
    shares: Floats  # of the pair's Q that came from this episode's returns: α after one visit
    strengths: Floats  # γλ to the power of the moves since the last visit
    live: States  # one number: the length of the list
    arrival: States  # one state: where the last move led
    guess: Floats  # the V that the last target assumed there, and the last δ
    sizes: tuple[int, int]  # the table's states and actions

    def back_up(self, table: Table, step: Step, action: int, fade: float) -> None:
        """The one-step update of (step.state, action), and its δ for all the earlier pairs."""
        if step.state != self.arrival[0]:  # the robot was carried here
            self.cut()
        future = table.best_after(step)
        error = step.reward + table.gamma * future - self.guess[0]
        share = self.pass_back(table, error, step.state, action, fade)
        alpha = table.nudge(step.state, action, step.reward, table.gamma, future)
        self.begin_trace(step.state, action, (1 - alpha) * share + alpha)
        self.arrival[0], self.guess[0], self.guess[1] = step.next_state, future, error
        if step.terminal or step.cut_off:
            self.cut()

    def pass_back(self, table: Table, error: float, state: int, action: int, fade: float) -> float:
        """Q ← Q + trace × δ. The given pair leaves the list, and its trace is returned."""
        kept, own = 0, 0.0
        for place in range(self.live[0]):
            s, a, strength = self.states[place], self.actions[place], self.strengths[place] * fade
            if strength < FADED:
                continue
            table.q[s, a] += self.shares[place] * strength * error
            if s == state and a == action:
                own = self.shares[place] * strength
            else:
                self.states[kept], self.actions[kept] = s, a
                self.shares[kept], self.strengths[kept] = self.shares[place], strength
                kept += 1
        self.live[0] = kept
        return own

    def begin_trace(self, state: int, action: int, share: float) -> None:
        place = min(self.live[0], len(self.states) - 1)
        self.states[place], self.actions[place] = state, action
        self.shares[place], self.strengths[place] = share, 1.0
        self.live[0] = place + 1

    def cut(self) -> None:
        self.live[0] = 0

    def by_pair(self, states: slice) -> Floats:
        first, last, _ = states.indices(self.sizes[0])
        live = slice(self.live[0])
        rows = self.states[live] - first
        shown = (rows >= 0) & (rows < last - first)
        strengths = np.zeros((last - first, self.sizes[1]))
        strengths[rows[shown], self.actions[live][shown]] = self.strengths[live][shown]
        return strengths

    def added_to(self, update: Explanation) -> Explanation:
        earlier = self.live[0] - 1
        if earlier < 1:
            return update
        passed = f"δ {figure(self.guess[1])} to {earlier:,} more"
        return update._replace(working=f"{update.working}; {passed}")

    def _index_ranges(self) -> dict[str, range]:
        states, actions = map(range, self.sizes)
        lengths = range(len(self.states) + 1)
        return {"states": states, "actions": actions, "live": lengths, "arrival": states}


def no_traces(table: Table) -> Traces:
    states, actions = table.q.shape
    return Traces(
        states=np.zeros(table.q.size, np.int32),
        actions=np.zeros(table.q.size, np.int32),
        shares=np.zeros(table.q.size),
        strengths=np.zeros(table.q.size),
        live=np.zeros(1, np.int32),
        arrival=np.zeros(1, np.int32),
        guess=np.zeros(2),
        sizes=(states, actions),
    )
