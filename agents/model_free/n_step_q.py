"""n-step Q-learning (Watkins, 1989), with no correction for the exploring moves among the n."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..exploration import Exploration, best_value, build_exploration
from ..insight import Explanation
from ..kind import MODEL_FREE, Kind
from ..parameters import Number, Settings, swapped_in
from ..protocol import ALL, Counts, Floats, Step
from .backlog import Backlog, empty_backlog
from .table import ALPHA_DECAY, PARAMETERS, Table, build_table

N = Number(
    name="n",
    label="Moves in a return n",
    help="How many real rewards it adds up before it trusts its table. 1 is Q-learning.",
    low=1,
    high=256,
    whole=True,
    stops=(*range(1, 11), 12, 16, 24, 32, 64, 128, 256),
    default=3.0,
)
# A longer return is noisier, and carries value further before α has faded.
DECAY = replace(
    ALPHA_DECAY,
    default=lambda settings: min(round((2 * settings[N] - 1) * settings[ALPHA_DECAY], 12), 1.0),
    default_text="2n − 1 times that of q-learning",
)


@compilable
class NStepQ(NamedTuple):
    table: Table
    exploration: Exploration
    backlog: Backlog
    n: int
    spanned: Counts  # the moves in the last update's return; 0 if the last move brought none

    def act(self, state: int, rng: np.random.Generator) -> int:
        return self.exploration.choose(self.table.q[state], self.table.tries[state], rng)

    def learn(self, step: Step) -> None:
        """Q(s₀,a₀) ← (1 − α) Q(s₀,a₀) + α [r₀ + γr₁ + … + γⁿ⁻¹rₙ₋₁ + γⁿ max Q(sₙ,·)]

        Where the episode stops or breaks off, the moves that wait make do with shorter returns.
        """
        if self.backlog.is_broken_by(step):
            self.settle_all_but(0, best_value(self.table.q[self.backlog.arrival[0]]))
        self.spanned[0] = 0
        self.backlog.append(step)
        is_over = step.terminal or step.cut_off
        self.settle_all_but(0 if is_over else self.n - 1, self.table.best_after(step))
        self.table.renew_if_stuck(step)

    def settle_all_but(self, moves: int, future: float) -> None:
        while self.backlog.waiting() > moves:
            self.spanned[0] = self.backlog.waiting()
            self.backlog.settle_oldest(self.table, future)

    def explain(self, step: Step) -> Explanation:
        reason, n = self.exploration.reason, self.spanned[0]
        rule = "Q ← (1 − α) · Q + α · [ Σ γᵏ · r + γⁿ · max Q ]"
        if n == 0:
            return self.table.no_update(step, reason, rule, f"{self.n} rewards")
        return self.table.last_update(reason, f"{n} moves back: {rule}" if n > 1 else rule)

    def action_values(self, states: slice = ALL) -> Floats:
        return self.table.q[states]


def build(settings: Settings, rng: np.random.Generator, earlier: NStepQ | None) -> NStepQ:
    return NStepQ(
        build_table(settings.with_default_of(DECAY), rng, earlier.table if earlier else None),
        build_exploration(settings, earlier.exploration if earlier else None),
        earlier.backlog if earlier else empty_backlog(settings.task, int(N.high)),
        int(settings[N]),
        earlier.spanned if earlier else np.zeros(1, np.int64),
    )


N_STEP_Q = Kind(
    name="n-step-q",
    title="n-step Q",
    family=MODEL_FREE,
    summary="Adds up n real rewards before it looks ahead, so news travels n cells at a time.",
    parameters=(N, *swapped_in(DECAY, PARAMETERS)),
    build=build,
    teachable=False,
)
