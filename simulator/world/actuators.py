"""How a command turns into a motion."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .maze import Direction, WorldError

STILL = len(Direction)  # the fifth motion, after the four directions
MOTIONS = STILL + 1


@dataclass(frozen=True)
class Actuators:
    """The chance of each fault. The rest of the time a command is carried out as told."""

    slip: float = 0.0  # half to the left, half to the right
    reverse: float = 0.0
    stall: float = 0.0

    def __post_init__(self) -> None:
        for fault, chance in vars(self).items():
            if not 0 <= chance <= 1:
                raise WorldError(f"{fault} is a chance from 0 to 1, not {chance:g}")
        if self.as_told < 0:
            faults = " + ".join(f"{fault} {p:g}" for fault, p in vars(self).items() if p)
            raise WorldError(f"{faults} is more than 1: lower one of them")

    @property
    def as_told(self) -> float:
        # Rounded, so that 0.7 + 0.3 leaves nothing rather than a speck.
        return round(1 - self.slip - self.reverse - self.stall, 15)

    @property
    def can_fail(self) -> bool:
        return self.as_told < 1

    def chances(self) -> NDArray[np.float64]:
        """[command, motion]"""
        clockwise = [self.as_told, self.slip / 2, self.reverse, self.slip / 2]
        return np.array([[*np.roll(clockwise, command), self.stall] for command in Direction])
