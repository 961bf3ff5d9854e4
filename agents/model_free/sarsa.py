"""Sarsa (Rummery and Niranjan, 1994)."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..exploration import Exploration, best_value, build_exploration
from ..insight import Explanation
from ..kind import MODEL_FREE, Kind
from ..parameters import Settings
from ..protocol import ALL, Flags, Floats, States, Step
from .table import PARAMETERS, Table, build_table

RULE = "Q(s, a) ← (1 − α) · Q(s, a) + α · [ r + γ · Q(s′, a′) ]"
NOWHERE = -1


@compilable
class Sarsa(NamedTuple):
    """A move's update needs the next action a′, so it is made one move late."""

    table: Table
    exploration: Exploration
    # The move that waits, as arrays of one number. Its arrival is NOWHERE if none does.
    last_state: States
    last_action: States
    last_reward: Floats
    last_arrival: States
    updated: Flags  # one flag: whether the last move brought an update

    def act(self, state: int, rng: np.random.Generator) -> int:
        return self.exploration.choose(self.table.q[state], self.table.tries[state], rng)

    def learn(self, step: Step) -> None:
        """Q(s,a) ← (1 − α) Q(s,a) + α [r + γ Q(s′,a′)]

        Where no a′ follows, since time ran out or the robot was carried off, the best stands in.
        """
        table, arrival = self.table, self.last_arrival[0]
        self.updated[0] = False
        if arrival == step.state:
            self.settle_last(table.q[step.state, step.action])
        elif arrival != NOWHERE:
            self.settle_last(best_value(table.q[arrival]))
        self.last_state[0], self.last_arrival[0] = step.state, step.next_state
        self.last_action[0], self.last_reward[0] = step.action, step.reward
        if step.terminal or step.cut_off:
            self.settle_last(table.best_after(step))
            table.renew_if_stuck(step)

    def settle_last(self, future: float) -> None:
        state, action, reward = self.last_state[0], self.last_action[0], self.last_reward[0]
        self.table.nudge(state, action, reward, self.table.gamma, future)
        self.last_arrival[0], self.updated[0] = NOWHERE, True

    def explain(self, step: Step) -> Explanation:
        reason = self.exploration.reason
        if not self.updated[0]:
            return self.table.no_update(step, reason, RULE, "the next action a′")
        is_over = step.terminal or step.cut_off
        return self.table.last_update(reason, RULE if is_over else f"Move before: {RULE}")

    def action_values(self, states: slice = ALL) -> Floats:
        return self.table.q[states]

    def _index_ranges(self) -> dict[str, range]:
        states, actions = self.table.q.shape
        return {
            "last_state": range(states),
            "last_action": range(actions),
            "last_arrival": range(NOWHERE, states),
        }


def build(settings: Settings, rng: np.random.Generator, earlier: Sarsa | None) -> Sarsa:
    table = build_table(settings, rng, earlier.table if earlier else None)
    exploration = build_exploration(settings, earlier.exploration if earlier else None)
    if earlier:
        return earlier._replace(table=table, exploration=exploration)
    return Sarsa(
        table,
        exploration,
        last_state=np.zeros(1, np.int32),
        last_action=np.zeros(1, np.int32),
        last_reward=np.zeros(1),
        last_arrival=np.full(1, NOWHERE, np.int32),
        updated=np.zeros(1, bool),
    )


SARSA = Kind(
    name="sarsa",
    title="Sarsa",
    family=MODEL_FREE,
    summary="Looks ahead with the move that it really makes next, so it allows for its exploring.",
    parameters=PARAMETERS,
    build=build,
    teachable=False,
)
