"""Where the robot may be: a Bayes filter over cells (Markov localisation)."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..planning.model import Model
from ..protocol import Floats, Sensors, States

SIDES = 4
PATTERNS = 2**SIDES
LEAST_ERROR = 1e-9  # so that no reading is impossible everywhere


@compilable
class Cloud(NamedTuple):
    model: Model
    walls: States  # [state]: bit a if action a is blocked there
    error: float  # the chance that a sensor is wrong
    mistrust: float  # the chance, on each move, of having been carried off
    mass: Floats  # [state]: the probability of being there
    moved: Floats  # [state]: room to work
    fit: Floats  # [pattern of walls]: the chance of the last reading

    def scatter(self) -> None:
        """It could be anywhere that an episode can go on from."""
        for state in range(len(self.mass)):
            self.moved[state] = not self.model.terminal[state]
        self.normalise()

    def drift(self, action: int) -> None:
        """moved(s′) = Σ T(s,a,s′) b(s)"""
        model, moved = self.model, self.moved
        moved[:] = max(self.mistrust, LEAST_ERROR**2) / len(moved)
        for state in range(len(moved)):
            chances, mass = model.chances[model.row[state], action], self.mass[state]
            for slot in range(len(chances)):
                moved[model.successors[state, slot]] += (1 - self.mistrust) * mass * chances[slot]

    def follow(self, action: int, reading: int) -> None:
        """b′(s′) ∝ P(reading | s′) Σ T(s,a,s′) b(s), given that the episode has not ended."""
        model, moved = self.model, self.moved
        self.drift(action)
        for pattern in range(PATTERNS):
            self.fit[pattern] = self.likelihood(reading, pattern)
        for state in range(len(moved)):
            moved[state] *= 0.0 if model.terminal[state] else self.fit[self.walls[state]]
        self.normalise()

    def likelihood(self, reading: int, pattern: int) -> float:
        """Each sensor errs on its own. A side with no reading says nothing."""
        error, chance = min(max(self.error, LEAST_ERROR), 1 - LEAST_ERROR), 1.0
        for side in range(SIDES):
            says_wall, says_open = reading >> side & 1, reading >> SIDES + side & 1
            if says_wall or says_open:
                chance *= 1 - error if says_wall == pattern >> side & 1 else error
        return chance

    def normalise(self) -> None:
        total = 0.0
        for state in range(len(self.mass)):
            total += self.moved[state]
        scale = 1 / total if total > 0 else 0.0
        for state in range(len(self.mass)):
            self.mass[state] = self.moved[state] * scale

    def _index_ranges(self) -> dict[str, range]:
        return {"walls": range(PATTERNS)}


def build_cloud(model: Model, sensors: Sensors, doubt: float, earlier: Cloud | None) -> Cloud:
    model, states = Model._make(array.copy() for array in model), len(model.terminal)
    walls = sensors.walls.astype(np.int32)
    if earlier:
        return earlier._replace(model=model, walls=walls, error=sensors.error, mistrust=doubt)
    scratch = np.zeros(states), np.ones(PATTERNS)
    return Cloud(model, walls, sensors.error, doubt, anywhere(model), *scratch)


def anywhere(model: Model) -> Floats:
    return np.asarray(~model.terminal / max((~model.terminal).sum(), 1))
