"""Q-learning (Watkins, 1989)."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..exploration import Exploration, build_exploration
from ..insight import Explanation
from ..kind import MODEL_FREE, Kind
from ..parameters import Settings
from ..protocol import ALL, Floats, Step
from .table import PARAMETERS, Table, build_table

RULE = "Q(s, a) ← (1 − α) · Q(s, a) + α · [ r + γ · max Q(s′, ·) ]"


@compilable
class QLearning(NamedTuple):
    table: Table
    exploration: Exploration

    def act(self, state: int, rng: np.random.Generator) -> int:
        return self.exploration.choose(self.table.q[state], self.table.tries[state], rng)

    def learn(self, step: Step) -> None:
        """Q(s,a) ← (1 − α) Q(s,a) + α [r + γ max Q(s′,·)]"""
        table = self.table
        table.nudge(step.state, step.action, step.reward, table.gamma, table.best_after(step))
        table.renew_if_stuck(step)

    def explain(self, step: Step) -> Explanation:
        return self.table.last_update(self.exploration.reason, RULE)

    def action_values(self, states: slice = ALL) -> Floats:
        return self.table.q[states]


def build(settings: Settings, rng: np.random.Generator, earlier: QLearning | None) -> QLearning:
    return QLearning(
        build_table(settings, rng, earlier.table if earlier else None),
        build_exploration(settings, earlier.exploration if earlier else None),
    )


Q_LEARNING = Kind(
    name="q-learning",
    title="Q-learning",
    family=MODEL_FREE,
    summary="Nudges the value of each move towards what followed it.",
    parameters=PARAMETERS,
    build=build,
)
