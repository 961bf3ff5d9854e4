"""What RMax and ADP share: count, plan as if the unknown were wonderful, follow the plan."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..exploration import best_action
from ..insight import BEST_GUESS, UNTRIED, Explanation, expectation, figure
from ..parameters import Number, Settings
from ..protocol import ALL, Counts, Floats, States, Step, Task
from .experience import DISTRIBUTION, build_experience
from .optimistic_model import OptimisticModel, optimistic_model
from .replanning import Lookahead, PolicyIteration, Replanner, ValueIteration
from .state_queue import queue_of

SECOND_LOOK = "a move that may only have been unlucky"
RECHECK = Number(
    name="recheck",
    label="Benefit of the doubt",
    help="It tries a known move again while that is within this many standard errors of the best.",
    low=0,
    high=10,
    stops=(0, 0.5, 1, 1.5, 2, 3, 4, 5),
    default=3.0,  # with none, a few unlucky tries can hide the best move for good
    advanced=True,
)


@compilable
class Optimist(NamedTuple):
    belief: OptimisticModel
    planner: Replanner
    recheck: float  # standard errors
    q: Floats  # of the state that it last acted in
    hopes: Floats  # the same, with the benefit of the doubt
    noted: Counts  # whether the last pair was known, and the queue's place at the last replan

    def act(self, state: int, rng: np.random.Generator) -> int:
        belief, values, gamma = self.belief, self.planner.values, self.planner.gamma
        for action in range(len(self.q)):
            self.q[action] = belief.model.one_step(values, gamma, state, action)
            error = belief.standard_error(values, gamma, state, action) if self.recheck else 0.0
            self.hopes[action] = self.q[action] + self.recheck * error
        return best_action(self.hopes, rng)

    def learn(self, step: Step) -> None:
        self.noted[0] = self.belief.known[step.state, step.action]
        self.belief.observe(step, self.planner.changed)
        if self.planner.changed.waiting():
            self.noted[1] = self.planner.changed.ends[0]
            self.planner.replan(self.belief.model, self.belief.experience)

    def action_values(self, states: slice = ALL) -> Floats:
        planner = self.planner
        return self.belief.model.all_one_step(planner.values, planner.gamma, self._real(states))

    def knowledge(self, states: slice = ALL) -> Floats:
        belief, real = self.belief, self._real(states)
        missing = np.maximum(belief.due[real] - belief.experience.tries[real], 1)
        return np.where(belief.known[real], 1.0, 1 - missing / belief.k)

    def predictions(self, states: slice = ALL) -> tuple[States, Floats]:
        successors, chances = self.belief.experience.predictions(states)
        if self.belief.freeze:
            real = self._real(states)
            # Not by a mask, which another thread could change between reading and writing.
            chances = np.where(
                self.belief.known[real, :, None], self.belief.model.chances[real], chances
            )
        return successors, chances

    def replanned(self) -> States:
        return self.planner.changed.taken_since(int(self.noted[1]))

    def explain(self, step: Step) -> Explanation:
        belief, planner, pair = self.belief, self.planner, (step.state, step.action)
        reason = BEST_GUESS if self.noted[0] else UNTRIED
        if self.noted[0] and self.hopes[step.action] == self.hopes.max():
            reason = SECOND_LOOK if self.q[step.action] < self.q.max() else reason
        value = figure(belief.model.one_step(planner.values, planner.gamma, *pair))
        if not belief.known[pair]:
            tries = f"tried {belief.experience.tries[pair]:,} of {belief.due[pair]:,} times"
            rule = "Q(s, a) = the best imaginable, until the move is known"
            return Explanation(reason, rule, value, f"its optimism; {tries}")
        working = expectation(belief.model, planner.values, planner.gamma, *pair)
        return Explanation(reason, "Q(s, a) = R + γ · Σ T(s, a, s′) · V(s′)", value, working)

    def _real(self, states: slice) -> slice:
        """Leaves out the extra state that stands for endings."""
        return slice(*states.indices(len(self.planner.values) - 1))


def curiosity(task: Task) -> float:
    """What an unknown pair is worth beyond any real state, when there is no discount.

    With γ = 1 and a cost per move, "the highest reward for ever" is only 0. That would leave far
    corners unexplored, and a greedy policy that slips into one never comes out. This pays for the
    trip to any of them; the limit bounds the replanning when the last one becomes known.
    """
    return task.move_worth * min(2 * task.states, 1000) if task.gamma == 1 else 0.0


def build_optimist(
    settings: Settings,
    earlier: Optimist | None,
    *,
    k: int,
    optimism: float,
    freeze: bool = False,
    keep_reward: int = DISTRIBUTION,
    horizon: int = 0,
    policy_iteration: bool = False,
) -> Optimist:
    task = settings.task
    belief = optimistic_model(
        build_experience(task, earlier.belief.experience if earlier else None),
        earlier.belief if earlier else None,
        k=k,
        optimism=optimism,
        freeze=freeze,
        keep_reward=keep_reward,
        episodic=task.episodic,
        discounted=task.gamma < 1,
    )
    explored = np.asarray(belief.known.any(axis=1))
    values = np.where(belief.model.terminal, 0.0, optimism)
    changed = queue_of(explored)
    noted = np.array([earlier.noted[0] if earlier else 0, 0], np.int64)
    planner: Replanner
    if horizon:
        layers = np.tile(values, (horizon, 1))
        layers[0] = 0
        planner = Lookahead(layers[-1], changed, task.gamma, layers)
    else:
        if earlier:
            values[explored] = earlier.planner.values[explored]
        planner = ValueIteration(values, changed, task.gamma)
        if policy_iteration:
            policy = np.zeros(len(values), np.int32)
            planner = PolicyIteration(*planner, policy, values.copy(), task.actions)
    q, hopes = (earlier.q, earlier.hopes) if earlier else map(np.zeros, [task.actions] * 2)
    recheck = 0.0 if freeze else settings[RECHECK]  # more tries would not change a frozen estimate
    return Optimist(belief, planner, recheck, q, hopes, noted)
