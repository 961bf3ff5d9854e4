"""The chance that each edge between two cells is open, by Bayes' rule."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..protocol import Floats, Layout, States
from .faults import SIDES, STALL, Faults, opposite, turn

UNSEEN = 0.45
CROSSED = 1 - 1e-4  # never certain, since a wall can be put in
SURE = 0.95  # enough to judge a sensor by
AGREED, DISAGREED = range(2)
FIRST_SENSOR_SCORE = (10.0, 0.005)
LEAST_SENSOR_ERROR = 1e-4


@compilable
class WallMap(NamedTuple):
    neighbours: States  # [state, side]
    openness: Floats  # [state, side], the same from both sides of an edge
    least_openness: float
    sensor_score: Floats  # how many readings AGREED and DISAGREED with what the map was sure of

    def set_edge(self, state: int, side: int, chance: float) -> None:
        beyond = self.neighbours[state, side]
        if beyond != state:
            chance = min(max(chance, self.least_openness), CROSSED)
            self.openness[state, side] = self.openness[beyond, opposite(side)] = chance

    def map_move(self, state: int, action: int, arrival: int, faults: Faults) -> bool:
        """False for a jump, which says nothing about walls or motors."""
        if arrival == state:
            self.share_blame(state, action, faults)
            return True
        for side in range(SIDES):
            if self.neighbours[state, side] == arrival:
                faults.tally[turn(action, side)] += 1
                self.set_edge(state, side, CROSSED)
                return True
        return False

    def share_blame(self, state: int, action: int, faults: Faults) -> None:
        """The robot stayed put: it stalled, or it went towards some side and met a wall."""
        stay = faults.shares[STALL]
        for side in range(SIDES):
            stay += faults.shares[turn(action, side)] * (1 - self.openness[state, side])
        faults.tally[STALL] += faults.shares[STALL] / stay
        for side in range(SIDES):
            chance, outcome = self.openness[state, side], turn(action, side)
            blame = faults.shares[outcome] * (1 - chance) / stay
            faults.tally[outcome] += blame
            self.set_edge(state, side, chance * (1 - blame))

    def map_readings(self, state: int, walls: int, arrived: bool) -> None:
        for side in range(SIDES):
            chance = self.openness[state, side]
            if walls >> side & 1:
                self.set_edge(state, side, self.after_denial(chance))
            # Only on arrival: a sensor that keeps missing a wall must not outvote the bumps.
            elif walls >> (SIDES + side) & 1 and arrived:
                self.set_edge(state, side, 1 - self.after_denial(1 - chance))

    def after_denial(self, chance: float) -> float:
        """The chance of something once a sensor has denied it. Also keeps the sensors' score."""
        score = self.sensor_score
        if max(chance, 1 - chance) > SURE:
            score[DISAGREED if chance > SURE else AGREED] += 1
        error = score[DISAGREED] / (score[DISAGREED] + score[AGREED])
        error, chance = min(max(error, LEAST_SENSOR_ERROR), 0.5), min(chance, CROSSED)
        return float(chance * error / (chance * error + (1 - chance) * (1 - error)))

    def _index_ranges(self) -> dict[str, range]:
        return {"neighbours": range(len(self.neighbours))}


def blank_map(layout: Layout) -> WallMap:
    states = len(layout.neighbours)
    inner = layout.neighbours != np.arange(states)[:, None]
    return WallMap(
        neighbours=layout.neighbours.copy(),
        openness=inner * UNSEEN,
        least_openness=1e-7 / states,  # so that any way round is better than such a wall
        sensor_score=np.array(FIRST_SENSOR_SCORE),
    )
