"""A piece of work, and the programs that compete at it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from simulator.world.actuators import Actuators
from simulator.world.generators import generate
from simulator.world.maze import Maze
from simulator.world.world import World

SLIP = 0.2
Work = Callable[[], Any]  # what is timed; it returns the answer


class Entry(NamedTuple):
    """A program with one choice of settings. Of a program's entries, the fastest counts."""

    program: str
    prepare: Callable[[World], Work]  # not timed
    settings: str = ""
    target: float | None = None  # how many times faster we should be
    repeats: int = 1  # how many times its work does the job


class Job(NamedTuple):
    name: str
    title: str
    world: Callable[[], World]
    ours: Entry
    peers: list[Entry]
    difference: Callable[[Any, Any], float] | None = None  # between our answer and a peer's
    tolerance: float = 0.0
    budget: float | None = None  # seconds that we should stay within


def slippery(kind: str, side: int, gamma: float = 1.0, seed: int = 0) -> World:
    """A generated maze, or an empty `room`, at −1 a move."""
    if kind == "room":
        maze = Maze.build(np.zeros((side, side), np.uint8), goals=[(side - 1, side - 1)])
    else:
        maze = generate(side, side, seed, kind)
    return World(maze, Actuators(SLIP), discount=gamma)


def relative_difference(ours: Any, theirs: Any) -> float:
    return float(np.abs(np.divide(theirs, ours) - 1).max())
