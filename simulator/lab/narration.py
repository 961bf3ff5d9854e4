"""Says what became of a command, or what went wrong."""

import traceback
from enum import Enum
from pathlib import Path

from simulator.world.actuators import STILL

from .run import Move


class Mishap(Enum):
    BUMP = "Bumped a wall"
    SLIP = "Slipped"
    SLIP_INTO_WALL = "Slipped into a wall"
    REVERSE = "Reversed"
    REVERSE_INTO_WALL = "Reversed into a wall"
    STALL = "Stalled"


def mishap_of(move: Move) -> Mishap | None:
    step = move.step
    blocked = step.state == step.next_state
    if move.motion == STILL:
        return Mishap.STALL
    if move.motion == step.action:
        return Mishap.BUMP if blocked else None
    if (move.motion - step.action) % 4 == 2:
        return Mishap.REVERSE_INTO_WALL if blocked else Mishap.REVERSE
    return Mishap.SLIP_INTO_WALL if blocked else Mishap.SLIP


def describe_error(error: BaseException) -> str:
    """One line, which ends with where it happened."""
    where = traceback.extract_tb(error.__traceback__)[-1]
    cause = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {cause} ({Path(where.filename).name}, line {where.lineno})"
