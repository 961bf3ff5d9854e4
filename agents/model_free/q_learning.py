"""Q-learning (Watkins, 1989)."""

from typing import NamedTuple

import numpy as np

from .. import exploration
from ..compiled import compilable
from ..exploration import Exploration, best_value, build_exploration
from ..insight import Explanation, factor, figure
from ..kind import MODEL_FREE, Kind
from ..parameters import Settings
from ..protocol import ALL, Counts, Floats, Step
from .table import ALPHA, ALPHA_DECAY, INIT, INITIAL_VALUE, initial_table


@compilable
class QLearning(NamedTuple):
    q: Floats
    tries: Counts
    alpha: float
    alpha_decay: float
    gamma: float
    exploration: Exploration
    noted: Floats  # the terms of the last update

    def act(self, state: int, rng: np.random.Generator) -> int:
        return self.exploration.choose(self.q[state], self.tries[state], rng)

    def learn(self, step: Step) -> None:
        """Q(s,a) ← (1 − α) Q(s,a) + α [r + γ max Q(s′,·)]"""
        pair = step.state, step.action
        alpha = self.alpha / (1 + self.alpha_decay * self.tries[pair])
        future = 0.0 if step.terminal else best_value(self.q[step.next_state])
        old = self.q[pair]
        self.q[pair] = (1 - alpha) * old + alpha * (step.reward + self.gamma * future)
        self.tries[pair] += 1
        self.noted[0], self.noted[1], self.noted[2], self.noted[3] = old, alpha, self.gamma, future

    def explain(self, step: Step) -> Explanation:
        old, alpha, gamma, future = self.noted
        return Explanation(
            self.exploration.reason,
            "Q(s, a) ← (1 − α) · Q(s, a) + α · [ r + γ · max Q(s′, ·) ]",
            figure(self.q[step.state, step.action]),
            f"{figure(1 - alpha)} · {factor(old)} + {figure(alpha)} · "
            f"[ {figure(step.reward)} + {figure(gamma)} · {factor(future)} ]",
        )

    def action_values(self, states: slice = ALL) -> Floats:
        return self.q[states]


def build(settings: Settings, rng: np.random.Generator, earlier: QLearning | None) -> QLearning:
    q = earlier.q if earlier else initial_table(settings, rng)
    return QLearning(
        q=q,
        tries=earlier.tries if earlier else np.zeros(q.shape, np.int64),
        alpha=settings[ALPHA],
        alpha_decay=settings[ALPHA_DECAY],
        gamma=settings.task.gamma,
        exploration=build_exploration(settings, earlier.exploration if earlier else None),
        noted=earlier.noted if earlier else np.zeros(4),
    )


Q_LEARNING = Kind(
    name="q-learning",
    title="Q-learning",
    family=MODEL_FREE,
    summary="Nudges the value of each move towards what followed it.",
    parameters=(ALPHA, ALPHA_DECAY, *exploration.PARAMETERS, INIT, INITIAL_VALUE),
    build=build,
)
