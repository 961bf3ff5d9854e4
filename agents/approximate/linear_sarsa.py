"""Semi-gradient Sarsa with tile coding (Sutton and Barto, 2018, section 10.1)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..exploration import EPSILON, Exploration, best_value, build_exploration
from ..insight import Explanation
from ..kind import APPROXIMATE, Kind, Sight
from ..parameters import Number, Settings, decades
from ..protocol import ALL, Counts, Floats, Step
from .diary import Diary, build_diary
from .features import same, tilings
from .tiles import Tiles, blank_tiles
from .weights import EXPLORING, FINEST, Gauge, build_gauge, chances_under, floor_of, in_cells

RULE = "Δw = α · δ / tilings, δ = r + γ · Q(s′, a′) − Q(s, a)"
ALPHA = Number(
    name="alpha",
    label="Learning rate α",
    help="The share of its error that an update removes. Well above 1, the weights blow up.",
    low=0,
    high=10,
    stops=(0, *decades(-2, 1)),
    default=0.5,
)
ALPHA_DECAY = Number(
    name="alpha_decay",
    label="Decay of α",
    help="After n updates of a tile, its α is divided by 1 + decay × n.",
    low=0,
    high=1,
    stops=(0, *decades(-5, 0)),
    default=lambda settings: 0.0 if ALPHA.name in settings.chosen else 0.001,
    default_text="0.001; 0 if you set alpha",
    advanced=True,
)
WIDEST = replace(
    FINEST,
    name="widest",
    label="Widest tile",
    help="In cells: how far one update reaches. Changing it starts again.",
    default=lambda settings: max(*floor_of(settings.task), 2) / 2,
    default_text="half the maze",
)
TILINGS = Number(
    name="tilings",
    label="Tilings",
    help="How many grids of tiles overlap, from finest to widest. Changing it starts again.",
    low=1,
    high=32,
    whole=True,
    default=8.0,
    advanced=True,
)
RARE_EPSILON = replace(EPSILON, default=0.1)  # Sarsa's values include the cost of exploring


@compilable
class LinearSarsa(NamedTuple):
    """A move's update needs the next action a′, so it is made one move late."""

    function: Tiles
    gauge: Gauge
    exploration: Exploration
    pending: Diary  # of one line
    alpha: float
    alpha_decay: float
    gamma: float

    def act(self, state: int, rng: np.random.Generator) -> int:
        self.function.forward(state)
        return self.exploration.choose(self.function.outputs, self.pending.written, rng)

    def learn(self, step: Step) -> None:
        """Where no a′ follows, since time ran out or the robot was carried, the best stands in."""
        q, pending = self.function, self.pending
        if pending.lines():
            q.forward(pending.arrivals[0])
            follows = pending.arrivals[0] == step.state
            self.settle_last(q.outputs[step.action] if follows else best_value(q.outputs))
        pending.write(step)
        if step.terminal or step.cut_off:
            q.forward(step.next_state)
            self.settle_last(0.0 if step.terminal else best_value(q.outputs))

    def settle_last(self, future: float) -> None:
        """w ← w + α [r + γ Q(s′,a′) − Q(s,a)] ∇Q(s,a)"""
        q, pending = self.function, self.pending
        state, action, reward = pending.origins[0], pending.commands[0], pending.payments[0]
        q.forward(state)
        error = reward + self.gamma * future - q.outputs[action]
        if self.gauge.tolerates(error / self.gauge.unit[0]):
            self.gauge.jot(reward, self.gamma, future, q.outputs[action])
            q.spread(state, action, self.alpha * error, self.alpha_decay)
        pending.written[0] = 0

    def explain(self, step: Step) -> Explanation:
        reason, (error, working) = self.exploration.reason, self.gauge.last_error
        if not self.gauge.noted.any():
            return Explanation(reason, RULE, "δ", "unknown: it waits for the next action a′")
        late = "" if step.terminal or step.cut_off else "Move before: "
        return Explanation(reason, late + RULE, f"δ = {error}", working)

    def values_at(self, positions: Counts) -> Floats:
        return self.function.outputs_at(positions)

    def chances_at(self, positions: Counts) -> Floats:
        return chances_under(self.exploration, self.values_at(positions))

    def action_values(self, states: slice = ALL) -> Floats:
        return in_cells(self.values_at, self.function.inputs.floor, states)


def build(settings: Settings, rng: np.random.Generator, earlier: LinearSarsa | None) -> LinearSarsa:
    task = settings.task
    gauge = build_gauge(task, 1, rng, earlier.gauge if earlier else None)
    inputs = tilings(floor_of(task), int(settings[TILINGS]), settings[WIDEST], settings[FINEST])
    if earlier and gauge is earlier.gauge and same(inputs, earlier.function.inputs):
        function = earlier.function
    else:  # optimistic, so that a move that merely pays looks no better than an untried one
        function = blank_tiles(inputs, task.actions, task.for_ever(task.best_reward))
    return LinearSarsa(
        function,
        gauge,
        build_exploration(
            settings.with_default_of(RARE_EPSILON), earlier.exploration if earlier else None
        ),
        build_diary(1, task.actions, earlier.pending if earlier else None),
        settings[ALPHA],
        settings[ALPHA_DECAY],
        task.gamma,
    )


LINEAR_SARSA = Kind(
    name="linear-sarsa",
    title="Linear Sarsa",
    family=APPROXIMATE,
    summary="Adds up the weights of overlapping tiles, so one move teaches it about a whole area.",
    parameters=(ALPHA, RARE_EPSILON, WIDEST, FINEST, *EXPLORING, ALPHA_DECAY, TILINGS),
    build=build,
    teachable=False,
    sees=Sight.COORDINATES,
)
