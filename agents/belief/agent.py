"""Acts on a belief by expected utility: QMDP (Littman and others, 1995), one reading deep."""

import copy
import math
from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..exploration import best_action, best_value
from ..insight import Explanation, figure
from ..kind import LOST, Kind, Sight
from ..parameters import Number, SettingError, Settings, decades
from ..planning.model import Model
from ..protocol import ALL, Counts, Floats, Step
from .cloud import PATTERNS, SIDES, Cloud, anywhere, build_cloud

RULE = "b′(s′) = P(reading | s′) · Σ T(s, a, s′) · b(s) / P(reading)"
SURE = 0.9  # of one cell: one more reading would hardly change its choice
DOUBT = Number(
    name="doubt",
    label="Doubt",
    help="The chance that it allows, each move, for having been picked up and put elsewhere.",
    low=0,
    high=1,
    stops=(0, *decades(-6, 0)),
    default=0.0001,
)
PATIENCE = Number(
    name="patience",
    label="Patience",
    help="After this many moves with no better prospects, it acts as if in its likeliest cell.",
    low=0,
    high=1e6,
    whole=True,
    stops=(0, *decades(0, 3)),
    default=20.0,
)


@compilable
class Belief(NamedTuple):
    """It never looks at a state or a reward: only at its own action and the wall sensors."""

    cloud: Cloud
    q: Floats  # [state, action], for a robot that knows where it is
    confusion: Floats  # [walls sensed, walls there]
    gamma: float
    patience: int
    utilities: Floats  # [action]: expected, at the last choice
    prospects: Floats  # one number: the best expected utility in this episode
    stale: Counts  # one number: choices since then
    stakes: Floats  # [walls there, action]: room to work

    def act(self, state: int, rng: np.random.Generator) -> int:
        mass, utilities, likeliest = self.cloud.mass, self.utilities, 0
        for cell in range(len(mass)):
            likeliest = cell if mass[cell] > mass[likeliest] else likeliest
        for action in range(len(utilities)):
            if mass[likeliest] < SURE:
                utilities[action] = self.utility_after_reading(action)
            else:
                utilities[action] = self.mean_of(self.q, action)
        best, earlier = best_value(utilities), self.prospects[0]
        if self.stale[0] == 0 or best > earlier + 1e-3 * abs(earlier):
            self.prospects[0], self.stale[0] = best, 0
        self.stale[0] += 1
        # Torn between places that call for opposite moves, it could dither for ever. Backing one
        # either leads to the goal or proves it wrong.
        return best_action(self.q[likeliest] if self.stale[0] > self.patience else utilities, rng)

    def mean_of(self, table: Floats, action: int) -> float:
        """Σ b(s) table(s,a)"""
        total = 0.0
        for cell in range(len(table)):
            total += self.cloud.mass[cell] * table[cell, action]
        return total

    def utility_after_reading(self, action: int) -> float:
        """Σ b R + γ Σ over readings of max Σ P(reading, s′) Q(s′,·)

        Q alone supposes that all doubt is gone after one move. This prizes a move that dispels it.
        """
        cloud, stakes, actions = self.cloud, self.stakes, len(self.utilities)
        cloud.drift(action)
        stakes[:] = 0.0
        for cell in range(len(cloud.moved)):
            for following in range(0 if cloud.model.terminal[cell] else actions):
                stakes[cloud.walls[cell], following] += cloud.moved[cell] * self.q[cell, following]
        future = 0.0
        for reading in range(PATTERNS):
            best = -math.inf
            for following in range(actions):
                value = 0.0
                for pattern in range(PATTERNS):
                    value += self.confusion[reading, pattern] * stakes[pattern, following]
                best = max(best, value)
            future += best
        return self.mean_of(cloud.model.rewards, action) + self.gamma * future

    def learn(self, step: Step) -> None:
        if step.terminal or step.cut_off:
            self.cloud.scatter()
            self.stale[0] = 0
        else:
            self.cloud.follow(step.action, step.walls)

    def explain(self, step: Step) -> Explanation:
        backing = self.stale[0] > self.patience
        expected = figure(self.utilities[step.action])
        reason = "backing its likeliest cell" if backing else f"expecting {expected}"
        if step.terminal or step.cut_off:
            return Explanation(reason, RULE, "b", "equal everywhere, for the next episode")
        mass = self.cloud.mass
        walls = ", ".join(side for bit, side in enumerate("NESW") if step.walls >> bit & 1)
        sensed = f"walls {walls}" if walls else "no walls"
        working = f"b in its likeliest cell, after sensing {sensed}"
        return Explanation(reason, RULE, f"{mass.max():.0%}", working)

    @property
    def afresh(self) -> "Belief":
        """A copy that has no idea where it is."""
        twin = copy.deepcopy(self)
        twin.cloud.mass[:], twin.stale[0] = anywhere(twin.cloud.model), 0
        return twin

    def whereabouts(self, states: slice = ALL) -> Floats:
        return self.cloud.mass[states]

    def action_values(self, states: slice = ALL) -> Floats:
        return self.q[states]


def informed_values(model: Model, gamma: float) -> Floats:
    """The optimal Q. A cell with no way out counts as worse than any other."""
    from ..planning.planner import Planner

    values = Planner(model, gamma).solve().values
    hopeless = 2 * np.nanmin(values, initial=0) - 1
    return model.all_one_step(np.nan_to_num(values, nan=hopeless), gamma)


def build(settings: Settings, rng: np.random.Generator, earlier: Belief | None) -> Belief:
    task = settings.task
    if task.sensors is None:
        raise SettingError("belief needs a maze, since it finds itself by sensing walls")
    model = task.model()
    cloud = build_cloud(model, task.sensors, settings[DOUBT], earlier.cloud if earlier else None)
    readings = [pattern | ~pattern % PATTERNS << SIDES for pattern in range(PATTERNS)]
    return Belief(
        cloud,
        informed_values(model, task.gamma),
        np.array(
            [[cloud.likelihood(each, walls) for walls in range(PATTERNS)] for each in readings]
        ),
        task.gamma,
        int(settings[PATIENCE]),
        earlier.utilities if earlier else np.zeros(task.actions),
        earlier.prospects if earlier else np.zeros(1),
        earlier.stale if earlier else np.zeros(1, np.int64),
        earlier.stakes if earlier else np.zeros((PATTERNS, task.actions)),
    )


BELIEF = Kind(
    name="belief",
    title="Belief",
    family=LOST,
    summary="Knows the maze but not where it is, and works that out from noisy wall sensors.",
    parameters=(DOUBT, PATIENCE),
    build=build,
    teachable=False,
    sees=Sight.WALLS,
    needs_cells="tracks which cell it is in",
)
