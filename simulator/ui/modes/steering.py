"""The keys that drive a robot."""

from collections.abc import Callable
from functools import partial

from simulator.world.maze import Direction

from ..keys import Action

STEERING_KEYS = ("up w", "right d", "down s", "left a")
KEYBOARD_PACE = 7  # moves a second, for the animation


def steering(steer: Callable[[Direction], object], repeats: bool = True) -> list[Action]:
    return [
        Action("Drive (or W D S A)", partial(steer, side), keys, repeats=repeats)
        for side, keys in zip(Direction, STEERING_KEYS, strict=True)
    ]
