"""Dyna-Q and Dyna-Q+ (Sutton, 1990): Q-learning from real moves, and from remembered ones."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..exploration import Exploration, best_value, build_exploration
from ..insight import Explanation
from ..kind import MODEL_BASED, Kind
from ..model_free.q_learning import RULE
from ..model_free.table import ALPHA, INITIAL_VALUE, PARAMETERS, Table, build_table
from ..parameters import Number, Settings, decades, swapped_in
from ..protocol import ALL, Floats, States, Step
from .recollection import MODEL, Recollection, build_recollection

N = Number(
    name="n",
    label="Planning updates n",
    help="How many remembered moves it learns from for each real one. 0 is Q-learning.",
    low=0,
    high=1000,
    whole=True,
    stops=(0, *decades(0, 3)),
    default=10.0,
)
KAPPA = Number(
    name="kappa",
    label="Bonus for staleness κ",
    help="Above 0 this is Dyna-Q+: in planning, a move last tried τ moves ago pays κ√τ more.",
    low=0,
    high=1,
    stops=(0, *decades(-5, 0)),
    default=0.0,
)


def default_start(settings: Settings) -> float:
    """Planning makes the first route found look good at once. From a low start it would never
    look for a better one. With a given α, or no planning, it starts as the textbook's does."""
    is_textbook = ALPHA.name in settings.chosen or settings[N] == 0
    return settings[INITIAL_VALUE] if is_textbook else settings.task.best_value


START = replace(
    INITIAL_VALUE,
    default=default_start,
    default_text="the best that a cell can be worth; as for q-learning if you set alpha or n=0",
)


@compilable
class DynaQ(NamedTuple):
    table: Table
    exploration: Exploration
    memory: Recollection
    n: int
    kappa: float
    rehearsed: States  # the states of the last n planning updates

    def act(self, state: int, rng: np.random.Generator) -> int:
        """Planning draws at random, so it is done here, between one move and the next."""
        if self.memory.visited.waiting():
            for update in range(self.n):
                self.rehearsed[update] = self.rehearse(rng)
        return self.exploration.choose(
            self.table.q[state], self.memory.experience.tries[state], rng
        )

    def learn(self, step: Step) -> None:
        table = self.table
        table.nudge(step.state, step.action, step.reward, table.gamma, table.best_after(step))
        table.renew_if_stuck(step)
        self.memory.remember(step)

    def rehearse(self, rng: np.random.Generator) -> int:
        """The same update, for a move drawn from memory. Returns its state."""
        table, memory = self.table, self.memory
        state, action = memory.draw_pair(self.kappa > 0, rng)
        reward, arrival = memory.draw_outcome(state, action, rng)
        if self.kappa > 0:
            reward += self.kappa * math.sqrt(memory.moves_since(state, action))
        future = 0.0 if arrival == len(table.q) else best_value(table.q[arrival])
        table.nudge(state, action, reward, table.gamma, future)
        return state

    def explain(self, step: Step) -> Explanation:
        update = self.table.last_update(self.exploration.reason, RULE)
        return update._replace(working=f"{update.working}; {self.n:,} from memory")

    def action_values(self, states: slice = ALL) -> Floats:
        return self.table.q[states]

    def predictions(self, states: slice = ALL) -> tuple[States, Floats]:
        return self.memory.predictions(states)

    def replanned(self) -> States:
        return self.rehearsed[: self.n if self.memory.clock[0] > 1 else 0]

    def _index_ranges(self) -> dict[str, range]:
        return {"rehearsed": range(len(self.table.q))}


def build(settings: Settings, rng: np.random.Generator, earlier: DynaQ | None) -> DynaQ:
    return DynaQ(
        build_table(settings.with_default_of(START), rng, earlier.table if earlier else None),
        build_exploration(settings, earlier.exploration if earlier else None),
        build_recollection(settings, earlier.memory if earlier else None),
        int(settings[N]),
        settings[KAPPA],
        earlier.rehearsed if earlier else np.zeros(int(N.high), np.int32),
    )


DYNA_Q = Kind(
    name="dyna-q",
    title="Dyna-Q",
    family=MODEL_BASED,
    summary="Q-learning that also learns, between moves, from moves that it remembers.",
    parameters=(N, KAPPA, MODEL, *swapped_in(START, PARAMETERS)),
    build=build,
)
