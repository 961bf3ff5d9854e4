"""Moves kept for later."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..protocol import Counts, Flags, Floats, States, Step


@compilable
class Diary(NamedTuple):
    """A ring: once it is full, each move takes the place of the oldest."""

    origins: Counts
    commands: States
    payments: Floats
    arrivals: Counts
    endings: Flags
    written: Counts  # one number: moves since it was last emptied
    actions: int

    def write(self, step: Step) -> int:
        """Returns the move's line."""
        line = int(self.written[0] % len(self.origins))
        self.origins[line], self.commands[line] = step.state, step.action
        self.payments[line], self.arrivals[line] = step.reward, step.next_state
        self.endings[line] = step.terminal
        self.written[0] += 1
        return line

    def lines(self) -> int:
        return int(min(self.written[0], len(self.origins)))

    def _index_ranges(self) -> dict[str, range]:
        return {"commands": range(self.actions)}


def build_diary(length: int, actions: int, earlier: Diary | None) -> Diary:
    if earlier and len(earlier.origins) == length:
        return earlier
    return Diary(
        origins=np.zeros(length, np.int64),
        commands=np.zeros(length, np.int32),
        payments=np.zeros(length),
        arrivals=np.zeros(length, np.int64),
        endings=np.zeros(length, bool),
        written=np.zeros(1, np.int64),
        actions=actions,
    )
