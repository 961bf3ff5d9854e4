"""The best policy for a known model, by value iteration or policy iteration."""

import math
from typing import NamedTuple

import numpy as np

from ..compiled import compiled
from ..protocol import Counts, Flags, Floats, States
from .evaluation import follow, solve_chain
from .loops import check_bounded, idling_actions, keeps_going, with_resting
from .model import Model
from .routes import homing_policy, moves_to_end, sure_routes

# Relative to each state's own value, so that tiny discounted values far from the goal still count.
PRECISION = 1e-13
NO_ROUTE = -1e100  # finite, since 0 × ∞ is not 0
BACKUPS_PER_CALL = 1_000_000  # Ctrl-C is heard between calls
MOST_SWEEPS = 100_000  # with γ all but 1, or a loop that breaks even, sweeps may never settle


class Plan(NamedTuple):
    values: Floats  # NaN where there is none: γ = 1 and no sure way to end
    policy: Counts


def sweep(
    model: Model, values: Floats, gamma: float, order: States, stakes: Floats, times: int
) -> bool:
    """V(s) ← max Q(s,·) for each state in turn (Gauss-Seidel). True once nothing changes."""
    for _ in range(times):
        settled = True
        for state in order:
            best = model.best_until_moved(values, gamma, state)[0]
            settled &= abs(best - values[state]) <= PRECISION * (abs(best) + stakes[state])
            values[state] = best
        if settled:
            return True
    return False


class Planner:
    def __init__(self, model: Model, gamma: float) -> None:
        self.model, self.gamma = model, gamma
        self.allowed, self.distances = sure_routes(model)
        self.lost = np.isinf(self.distances) & (gamma == 1)
        self.free = ~model.terminal & ~self.lost
        self.stakes = np.abs(model.rewards).max(axis=1)
        self.depth = self.distances[np.isfinite(self.distances)].max(initial=1)

    def solve(self, method: str = "auto") -> Plan:
        """Raises EndlessRewardError if the best value is infinite."""
        model = self.model
        if self.gamma < 1 or not (model.rewards[keeps_going(model)] >= 0).any():
            return self.best_that_ends(method)
        check_bounded(model)
        # Sweeps can be misled by a loop that costs nothing; an exact evaluation cannot.
        plan = self.policy_iteration(self.best_that_ends(method).policy)
        return self.or_idling(plan)

    def or_idling(self, plan: Plan) -> Plan:
        """Where moves are free, never ending is worth 0, which may beat every way to end."""
        idling = idling_actions(self.model)
        if (plan.values[idling.any(axis=1)] >= 0).all():
            return plan
        wider = Planner(with_resting(self.model, idling), self.gamma)
        first = homing_policy(wider.model, wider.allowed, wider.distances)
        first[:-1][self.free] = plan.policy[self.free]
        values, policy = (column[:-1] for column in wider.policy_iteration(first))
        resting = policy == idling.shape[1]
        return Plan(np.asarray(values, float), np.where(resting, idling.argmax(axis=1), policy))

    def best_that_ends(self, method: str) -> Plan:
        if method == "value-iteration":
            return self.value_iteration()
        # Sweeps are far quicker across rooms, and linear solves along corridors. A small model is
        # solved sooner than compiled code is loaded.
        states = self.free.sum()
        if method == "auto" and states > 5000 and self.depth < 4 * math.sqrt(states):
            return self.value_iteration(patience=2 * self.depth)
        return self.policy_iteration(homing_policy(self.model, self.allowed, self.distances))

    def value_iteration(self, patience: float = MOST_SWEEPS) -> Plan:
        """Sweeps outwards from the endings. After `patience` sweeps, policy iteration finishes."""
        free = np.flatnonzero(self.free).astype(np.int32)
        order = free[np.argsort(self.distances[free], kind="stable")]
        # From below, each state leans on the neighbours that this sweep has already reached.
        horizon = 1 / (1 - self.gamma) if self.gamma < 1 else 10 * self.depth
        values = np.where(self.free, min(self.model.rewards.min(), 0) * horizon, 0.0)
        values[self.lost] = NO_ROUTE
        times = max(BACKUPS_PER_CALL // (len(order) + 1), 1)
        arguments = (self.model, values, self.gamma, order, self.stakes, times)
        while not compiled(sweep, arguments)(*arguments):
            patience -= times
            if patience <= 0:
                return self.policy_iteration(self.greedy_policy(values))
        return self.result(values, self.greedy_policy(values))

    def policy_iteration(self, policy: Counts) -> Plan:
        """An action gives way only to a clearly better one, so ties cannot cycle or form a loop."""
        fixed = np.where(self.lost, NO_ROUTE, 0.0)
        seen = set()
        while True:
            values = solve_chain(*follow(self.model, policy), self.gamma, self.free, fixed)
            q = self.model.all_one_step(values, self.gamma)
            beaten = self.free & ~self.best_actions(q)[np.arange(len(q)), policy]
            fingerprint = hash(policy.tobytes())
            if not beaten.any() or fingerprint in seen:  # a repeat is down to rounding
                return self.result(values, policy)
            seen.add(fingerprint)
            policy = np.where(beaten, q.argmax(axis=1), policy)

    def best_actions(self, q: Floats) -> Flags:
        best = q.max(axis=1)
        return np.asarray(q >= (best - PRECISION * (np.abs(best) + self.stakes))[:, None])

    def greedy_policy(self, values: Floats) -> Counts:
        """Among equally good actions, one that makes for the end rather than going in circles."""
        best = self.best_actions(self.model.all_one_step(values, self.gamma))
        distances = moves_to_end(self.model, best)
        policy = homing_policy(self.model, best, distances)
        circling = np.isinf(distances) & self.free & (self.gamma == 1)
        if circling.any():  # only values that have not settled can do this
            policy[circling] = homing_policy(self.model, self.allowed, self.distances)[circling]
        return policy

    def result(self, values: Floats, policy: Counts) -> Plan:
        return Plan(np.where(self.lost, np.nan, values), policy)
