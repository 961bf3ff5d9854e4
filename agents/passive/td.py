"""Temporal-difference learning, TD(λ) (Sutton, 1988)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..insight import Explanation
from ..kind import PASSIVE, Kind
from ..model_free import table, traces
from ..model_free.table import Table, build_table, new_table
from ..model_free.traces import Traces, no_traces
from ..parameters import Settings
from ..protocol import ALL, Floats, Step
from .policy import ITS_POLICY, NEEDS_CELLS, PARAMETERS, POLICY, POLICY_FILE, Policy, build_policy

RULE = "U(s) ← (1 − α) · U(s) + α · [ r + γ · U(s′) ]"
ONLY = 0  # U is a table with this one action
LAMBDA = replace(traces.LAMBDA, default=0.0)
ALPHA = replace(table.ALPHA, help="How far each move pulls U towards what it just saw.")


def default_decay(settings: Settings) -> float:
    """A random walk takes about cells² moves to end, and α has to last as long as that."""
    task = settings.task
    wanders = task.gamma == 1 and settings[POLICY] == "random" and not settings[POLICY_FILE]
    if wanders and ALPHA.name not in settings.chosen:
        return min(float(f"{0.3 / task.states**2:.1g}"), 0.01)
    return settings[table.ALPHA_DECAY]


ALPHA_DECAY = replace(
    table.ALPHA_DECAY,
    help="After n visits to a cell, its α is divided by 1 + decay × n, so that noise averages out.",
    default=default_decay,
    default_text="as for q-learning, but 0.3 / cells² for a random policy with gamma 1",
)


@compilable
class PassiveTd(NamedTuple):
    policy: Policy
    table: Table
    traces: Traces
    lambda_: float

    def act(self, state: int, rng: np.random.Generator) -> int:
        return self.policy.draw_action(state, rng)

    def learn(self, step: Step) -> None:
        """U(s) ← U(s) + α [r + γ U(s′) − U(s)]"""
        table = self.table
        if not self.policy.allows(step):
            self.traces.cut()
        elif self.lambda_ > 0:
            self.traces.back_up(table, step, ONLY, table.gamma * self.lambda_)
        else:
            table.nudge(step.state, ONLY, step.reward, table.gamma, table.best_after(step))

    def explain(self, step: Step) -> Explanation:
        if not self.policy.allows(step):
            return self.policy.ignoring(self.estimates()[step.state], RULE)
        return self.traces.added_to(self.table.last_update(ITS_POLICY, RULE))

    def estimates(self) -> Floats:
        return self.table.q[:, ONLY]

    def policy_chances(self) -> Floats:
        return self.policy.chances

    def action_values(self, states: slice = ALL) -> Floats:
        return self.policy.as_action_values(self.estimates(), states)

    def eligibility(self, states: slice = ALL) -> Floats:
        return self.traces.by_pair(states) * (self.policy.chances[states] > 0)


def build(settings: Settings, rng: np.random.Generator, earlier: PassiveTd | None) -> PassiveTd:
    """Under a new policy, the old estimates are a first guess, and α starts afresh."""
    policy = build_policy(settings, earlier.policy if earlier else None)
    lambda_, settings = settings[LAMBDA], settings.with_default_of(ALPHA_DECAY)
    if earlier and policy is earlier.policy:
        u = build_table(settings, rng, earlier.table)
        return PassiveTd(policy, u, earlier.traces if lambda_ > 0 else no_traces(u), lambda_)
    u = new_table(earlier.table.q if earlier else np.zeros((settings.task.states, 1)), settings)
    return PassiveTd(policy, u, no_traces(u), lambda_)


PASSIVE_TD = Kind(
    name="passive-td",
    title="Passive TD",
    family=PASSIVE,
    summary="Follows a fixed policy, and nudges each cell's value towards the next cell's.",
    parameters=(*PARAMETERS, ALPHA, ALPHA_DECAY, LAMBDA),
    build=build,
    teachable=False,
    needs_cells=NEEDS_CELLS,
)
