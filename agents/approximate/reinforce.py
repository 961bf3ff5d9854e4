"""REINFORCE with a learned baseline (Williams, 1992)."""

import math
from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..exploration import best_value, softmax_action
from ..insight import Explanation, factor, figure
from ..kind import APPROXIMATE, Kind, Sight
from ..parameters import Number, Settings, decades
from ..protocol import ALL, Counts, Floats, Step
from .diary import Diary, build_diary
from .network import UNITS, Network, build_network
from .weights import FINEST, Gauge, build_gauge, floor_of, in_cells, softmax

RULE = "Δw = α · (G − b) / its usual size · gradient of log π(a | s)"
BASELINE = -1  # the last output; the others are the actions' preferences
SPREAD_MOVES = 1000  # the usual size of G − b is a mean over about this many
ALPHA = Number(
    name="alpha",
    label="Learning rate α",
    help="How far a return moves the chances. Too high, and it commits to its first route.",
    low=0,
    high=10,
    stops=(0, *decades(-4, 1)),
    default=0.002,
)
BASELINE_RATE = Number(
    name="baseline_rate",
    label="Baseline's rate",
    help="The share of its error that an update of the baseline b removes. At 0 there is none.",
    low=0,
    high=1,
    default=0.2,
)
CURIOSITY = Number(
    name="curiosity",
    label="Curiosity",
    help="A steady pull towards equal chances, so that no move is given up for good.",
    low=0,
    high=1,
    stops=(0, *decades(-3, 0)),
    default=0.05,
)
HORIZON = Number(
    name="horizon",
    label="Longest wait",
    help="After this many moves with no ending, the baseline stands in for the rest of the return.",
    low=1,
    high=1e5,
    whole=True,
    stops=decades(0, 5),
    default=64.0,
    advanced=True,
)


@compilable
class Reinforce(NamedTuple):
    function: Network
    gauge: Gauge
    episode: Diary
    surprise: Floats  # the mean of (G − b)², and the moves that it is a mean of
    pulls: Floats  # room for a number for each output
    alpha: float
    baseline_rate: float
    curiosity: float
    gamma: float
    move_worth: float

    def act(self, state: int, rng: np.random.Generator) -> int:
        self.function.forward(state)
        return softmax_action(self.function.outputs[:BASELINE], 1.0, rng)

    def learn(self, step: Step) -> None:
        episode = self.episode
        if episode.lines() and episode.arrivals[episode.lines() - 1] != step.state:
            self.look_back()  # the robot was carried: what follows is no credit to these moves
        episode.write(step)
        if step.terminal or step.cut_off or episode.lines() == len(episode.origins):
            self.look_back()

    def look_back(self) -> None:
        """G ← r + γ G, from the last move to the first."""
        episode, last = self.episode, self.episode.lines() - 1
        self.function.forward(episode.arrivals[last])
        gain = 0.0 if episode.endings[last] else self.function.outputs[BASELINE]
        for line in range(last, -1, -1):
            gain = episode.payments[line] / self.gauge.unit[0] + self.gamma * gain
            self.credit(episode.origins[line], episode.commands[line], gain)
        episode.written[0] = 0

    def credit(self, state: int, action: int, gain: float) -> None:
        """Δw = α (G − b) ∇ log π(a|s), and b moves towards G."""
        network, pulls, unit = self.function, self.pulls, self.gauge.unit[0]
        network.forward(state)
        preferences, advantage = network.outputs[:BASELINE], gain - network.outputs[BASELINE]
        favourite = best_value(preferences)
        if not self.gauge.tolerates(abs(advantage) + abs(favourite)):
            return
        self.gauge.jot(gain * unit, 0.0, 0.0, network.outputs[BASELINE] * unit)
        weight, total = advantage / self.usual_size(advantage), 0.0
        for each in range(len(preferences)):
            pulls[each] = math.exp(preferences[each] - favourite)
            total += pulls[each]
        for each in range(len(preferences)):
            chance = pulls[each] / total
            slope = (each == action) - chance  # of log π(action), by this preference
            levelling = self.curiosity * (1 / len(preferences) - chance)
            pulls[each] = self.alpha * (weight * slope + levelling)
        pulls[BASELINE] = self.baseline_rate * advantage / network.steepness(BASELINE)
        network.backward(state, pulls)

    def usual_size(self, advantage: float) -> float:
        """Of G − b, counting this one. At least a move's worth, or it would amplify noise."""
        surprise = self.surprise
        surprise[1] = min(max(surprise[1], 0) + 1, SPREAD_MOVES)
        surprise[0] += (advantage * advantage - surprise[0]) / surprise[1]
        return float(math.sqrt(abs(surprise[0])) + self.move_worth / self.gauge.unit[0])

    def explain(self, step: Step) -> Explanation:
        chance = self.chances_at(np.array([step.state]))[0, step.action]
        reason = f"drawn with a chance of {chance:.0%}"
        if waiting := self.episode.lines():
            moves = f"{waiting:,} move{'s' * (waiting != 1)}"
            return Explanation(
                reason, RULE, "G", f"unknown: {moves} in hand until the episode ends"
            )
        gain, _, _, baseline = self.gauge.noted
        working = f"{figure(gain)} − {factor(baseline)}, for the first of the moves in hand"
        return Explanation(reason, RULE, f"G − b = {figure(gain - baseline)}", working)

    def values_at(self, positions: Counts) -> Floats:
        """It has no Q. The likeliest move shows b, and others a move less for each factor of e."""
        outputs = self.function.outputs_at(positions)
        preferences, baseline = outputs[:, :BASELINE], outputs[:, BASELINE:]
        behind = preferences - preferences.max(axis=1, keepdims=True)
        return np.asarray(self.gauge.unit * baseline + self.move_worth * behind)

    def chances_at(self, positions: Counts) -> Floats:
        return softmax(self.function.outputs_at(positions)[:, :BASELINE])

    def action_values(self, states: slice = ALL) -> Floats:
        return in_cells(self.values_at, self.function.inputs.floor, states)


def build(settings: Settings, rng: np.random.Generator, earlier: Reinforce | None) -> Reinforce:
    task, outputs = settings.task, settings.task.actions + 1
    gauge = build_gauge(task, sum(floor_of(task)), rng, earlier.gauge if earlier else None)
    sound = earlier if earlier and gauge is earlier.gauge else None
    return Reinforce(
        build_network(settings, outputs, int(gauge.seed[0]), sound.function if sound else None),
        gauge,
        build_diary(int(settings[HORIZON]), task.actions, sound.episode if sound else None),
        sound.surprise if sound else np.zeros(2),
        np.zeros(outputs),
        settings[ALPHA],
        settings[BASELINE_RATE],
        settings[CURIOSITY],
        task.gamma,
        task.move_worth or float(gauge.unit[0]) / 100,
    )


REINFORCE = Kind(
    name="reinforce",
    title="REINFORCE",
    family=APPROXIMATE,
    summary="A network gives each move's chance, and raises those that beat its expectation.",
    parameters=(ALPHA, BASELINE_RATE, CURIOSITY, FINEST, UNITS, HORIZON),
    build=build,
    teachable=False,
    sees=Sight.COORDINATES,
)
