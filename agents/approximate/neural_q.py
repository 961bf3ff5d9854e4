"""Q-learning with a neural network and experience replay (Lin, 1992)."""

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
from .linear_sarsa import ALPHA as TILES_ALPHA
from .network import UNITS, Network, build_network
from .weights import EXPLORING, FINEST, Gauge, build_gauge, chances_under, floor_of, in_cells

RULE = "Backpropagate α · δ, where δ = r + γ · max Q(s′, ·) − Q(s, a)"
SETTLING_MOVES = 3000  # for each cell, until α has halved
UNIT_MOVES = 2  # with a larger unit, the difference that one move makes drowns in the noise
ALPHA = replace(
    TILES_ALPHA,
    help="At most this share of its error is removed. Far above 1, the weights blow up.",
    high=100,
    stops=(0, *decades(-2, 2)),
    default=0.3,
)


def cells(settings: Settings) -> int:
    floor = floor_of(settings.task)
    return floor.width * floor.height


def default_decay(settings: Settings) -> float:
    if ALPHA.name in settings.chosen:
        return 0.0
    return float(f"{1 / SETTLING_MOVES / cells(settings):.1g}")


ALPHA_DECAY = Number(
    name="alpha_decay",
    label="Decay of α",
    help="After n moves, α is divided by 1 + decay × n, so that noise averages out.",
    low=0,
    high=1,
    stops=(0, *decades(-8, -2)),
    default=default_decay,
    default_text=f"1 / ({SETTLING_MOVES} × cells); 0 if you set alpha",
    advanced=True,
)
REPLAYS = Number(
    name="replays",
    label="Replays a move",
    help="How many remembered moves it learns from again before each new one.",
    low=0,
    high=32,
    whole=True,
    default=2.0,
)
MEMORY = Number(
    name="memory",
    label="Moves remembered",
    help="Replay draws from this many of the latest moves. Changing it empties the memory.",
    low=1,
    high=1e6,
    whole=True,
    stops=decades(0, 6),
    default=lambda settings: float(f"{min(100 * cells(settings), 1e5):.1g}"),
    default_text="100 a cell, at most 100,000",
    advanced=True,
)


@compilable
class NeuralQ(NamedTuple):
    function: Network  # an output for each action
    gauge: Gauge
    exploration: Exploration
    memory: Diary
    pulls: Floats  # room for a number for each output
    alpha: float
    alpha_decay: float
    gamma: float
    replays: int
    ceiling: float  # no state is worth more

    def act(self, state: int, rng: np.random.Generator) -> int:
        remembered = self.memory.lines()
        for _ in range(self.replays if remembered else 0):
            self.fit_line(int(rng.random() * remembered))
        self.function.forward(state)
        for action in range(len(self.pulls)):
            self.pulls[action] = self.gauge.unit[0] * self.function.outputs[action]
        return self.exploration.choose(self.pulls, self.memory.written, rng)

    def learn(self, step: Step) -> None:
        self.fit_line(self.memory.write(step))

    def fit_line(self, line: int) -> None:
        """w ← w + α [r + γ max Q(s′,·) − Q(s,a)] ∇Q(s,a) / |∇Q(s,a)|²

        Dividing by the gradient's size lets one α suit every maze. Without the ceiling, an
        overestimate can spread to its own successors and feed on itself.
        """
        q, memory, unit = self.function, self.memory, self.gauge.unit[0]
        state, action, reward = memory.origins[line], memory.commands[line], memory.payments[line]
        q.forward(memory.arrivals[line])
        future = 0.0 if memory.endings[line] else min(best_value(q.outputs), self.ceiling / unit)
        q.forward(state)
        error = reward / unit + self.gamma * future - q.outputs[action]
        if self.gauge.tolerates(error):
            self.gauge.jot(reward, self.gamma, future * unit, q.outputs[action] * unit)
            alpha = self.alpha / (1 + self.alpha_decay * memory.written[0])
            self.pulls[:] = 0.0
            self.pulls[action] = alpha * error / q.steepness(action)
            q.backward(state, self.pulls)

    def explain(self, step: Step) -> Explanation:
        error, working = self.gauge.last_error
        return Explanation(self.exploration.reason, RULE, f"δ = {error}", working)

    def values_at(self, positions: Counts) -> Floats:
        return np.asarray(self.gauge.unit * self.function.outputs_at(positions))

    def chances_at(self, positions: Counts) -> Floats:
        return chances_under(self.exploration, self.values_at(positions))

    def action_values(self, states: slice = ALL) -> Floats:
        return in_cells(self.values_at, self.function.inputs.floor, states)


def build(settings: Settings, rng: np.random.Generator, earlier: NeuralQ | None) -> NeuralQ:
    task = settings.task
    gauge = build_gauge(task, UNIT_MOVES, rng, earlier.gauge if earlier else None)
    sound = earlier if earlier and gauge is earlier.gauge else None
    return NeuralQ(
        build_network(
            settings, task.actions, int(gauge.seed[0]), sound.function if sound else None
        ),
        gauge,
        build_exploration(settings, earlier.exploration if earlier else None),
        build_diary(int(settings[MEMORY]), task.actions, sound.memory if sound else None),
        np.zeros(task.actions),
        settings[ALPHA],
        settings[ALPHA_DECAY],
        task.gamma,
        int(settings[REPLAYS]),
        float(task.best_value),
    )


NEURAL_Q = Kind(
    name="neural-q",
    title="Neural Q",
    family=APPROXIMATE,
    summary="Q-learning with a small neural network for a table, and replay of remembered moves.",
    parameters=(ALPHA, EPSILON, REPLAYS, FINEST, *EXPLORING, ALPHA_DECAY, UNITS, MEMORY),
    build=build,
    sees=Sight.COORDINATES,
)
