"""The one transition table, which serves simulation, planning and scoring."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Outcome(NamedTuple):
    motion: int  # what the actuators really did
    state: int
    reward: float
    terminal: bool
    walls: int  # what the sensors read there


class Dynamics(NamedTuple):
    """A command becomes a motion by chance; the motion then decides the rest."""

    chances: NDArray[np.float64]  # [row, command, motion]
    row: NDArray[np.int32]  # [state]; cells with the same faults share a row of chances
    arrivals: NDArray[np.int32]  # [state, motion]
    rewards: NDArray[np.float64]  # [state, motion]
    terminal: NDArray[np.bool_]  # [state]
    readings: NDArray[np.uint8]  # [state]: the wall bits, then the open sides; 0 with no sensors

    def move(self, state: int, action: int, rng: np.random.Generator) -> Outcome:
        motion, row = action, self.row[state]
        luck = rng.random() - self.chances[row, action, motion]
        # Trying the command itself first settles most moves with one comparison.
        for other in range(self.chances.shape[2]):
            if luck < 0:
                break
            if other != action and self.chances[row, action, other] > 0:
                motion = other
                luck -= self.chances[row, action, other]
        arrival = self.arrivals[state, motion]
        reward, walls = self.rewards[state, motion], int(self.readings[arrival])
        return Outcome(motion, arrival, reward, self.terminal[arrival], walls)
