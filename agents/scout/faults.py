"""One estimate of how commands turn out, shared by all cells."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..protocol import Floats

SIDES = 4
AS_TOLD, RIGHT, BACK, LEFT, STALL = range(SIDES + 1)  # the first four are quarter turns clockwise
FIRST_GUESS = (12.0, 1.2, 0.2, 1.2, 0.5)  # counted in moves
# Blame for a stay is shared out by the estimate of the day, so early mistakes must fade quickly:
# for each move that is added, this much of a move is forgotten.
FADE = 0.75
FULLEST = 2000  # the tally grows no further, since batteries and floors change
SPARE = 0.02  # added to each count, so that no outcome is ever ruled out


@compilable
def opposite(side: int) -> int:
    return (side + BACK) % SIDES


@compilable
def turn(action: int, side: int) -> int:
    """The outcome that takes this command towards that side."""
    return (side - action) % SIDES


@compilable
class Faults(NamedTuple):
    tally: Floats  # [outcome]
    shares: Floats  # [outcome]: the tally as chances

    def usual_turn(self) -> int:
        usual = AS_TOLD
        for outcome in range(SIDES):
            usual = outcome if self.shares[outcome] > self.shares[usual] else usual
        return usual

    def update_shares(self) -> None:
        """After each move that has been added to the tally."""
        total = self.tally.sum()
        kept = min(total - FADE, FULLEST)
        for outcome in range(len(self.tally)):
            self.tally[outcome] *= kept / total
            self.shares[outcome] = (self.tally[outcome] + SPARE) / (kept + SPARE * len(self.tally))


def first_guess() -> Faults:
    tally = np.array(FIRST_GUESS)
    return Faults(tally, tally / tally.sum())
