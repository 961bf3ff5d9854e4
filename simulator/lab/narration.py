"""Says what became of a command, or what went wrong."""

from enum import Enum

from simulator.world.actuators import STILL

from .plugins.blame import describe_error as describe_error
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
