"""Where each motion ends, once walls, wind, cliffs and teleports have had their say."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .actuators import MOTIONS, STILL
from .maze import Direction, Maze, WorldError
from .specials import Cliff, Pit, Prize, Teleport, Wind


class Motions(NamedTuple):
    """Tables over [state, motion]."""

    arrivals: NDArray[np.int32]
    bumps: NDArray[np.bool_]
    payments: NDArray[np.float64] | None  # by special cells, NaN where they pay nothing


def trace_motions(maze: Maze) -> Motions:
    here = np.arange(maze.states, dtype=np.int32)[:, None]
    arrivals = np.column_stack([maze.neighbours, here])
    bumps = arrivals == here
    bumps[:, STILL] = False
    if not maze.specials:
        return Motions(arrivals, bumps, None)

    leads_to, pays = here.ravel().copy(), np.full(maze.states, np.nan)  # on entering
    for special, states in maze.special_states.items():
        match special:
            case Wind():
                bumps[states, special.direction.turned(2)] = False
                arrivals[states] = blown(maze, states, special)
            case Prize(reward) | Pit(reward):
                pays[states] = reward
            case Cliff(reward):
                leads_to[states], pays[states] = maze.state(maze.start), reward
            case Teleport(to, fare, on_leaving=False):
                leads_to[states], pays[states] = maze.state(to), fare
    entering = arrivals != here
    payments = np.where(entering, pays[arrivals], np.nan)
    arrivals = np.where(entering, leads_to[arrivals], arrivals)
    for special, states in maze.special_states.items():
        if isinstance(special, Teleport) and special.on_leaving:
            arrivals[states], bumps[states] = maze.state(special.to), False
            payments[states] = special.reward
    return Motions(arrivals, bumps, payments)


def blown(maze: Maze, states: NDArray[np.int32], wind: Wind) -> NDArray[np.int32]:
    """The motion, then the push as far as walls allow. Going upwind cancels one cell of it."""
    ends = np.column_stack([maze.neighbours[states], states])
    upwind = wind.direction.turned(2)
    for _ in range(wind.strength):
        ends[:, upwind] = ends[:, STILL]
        others = np.arange(MOTIONS) != upwind
        ends[:, others] = maze.neighbours[ends[:, others], wind.direction]
    return ends


def most_successors(maze: Maze) -> int:
    """How many states one state could lead to, wherever walls are put."""
    winds = [special.strength for special in maze.special_states if isinstance(special, Wind)]
    # Wind can leave the robot anywhere along its own lane, or the two beside it.
    return max((4 + 3 * strength for strength in winds), default=MOTIONS)


def ways_out_of_solids(maze: Maze) -> NDArray[np.int32]:
    """[solid state, direction]: a robot that a block was put on can step out to any free side."""
    states = np.flatnonzero(maze.solid)
    y, x = np.divmod(states, maze.width)
    blocked = np.pad(maze.solid | maze.is_a(Cliff).reshape(maze.solid.shape), 1, constant_values=1)
    ways = [
        states + maze.state((dx, dy)) * ~blocked[y + dy + 1, x + dx + 1]
        for dx, dy in (side.offset for side in Direction)
    ]
    return np.column_stack(ways).astype(np.int32)


def check_specials(maze: Maze) -> None:
    goals = set(maze.goals)
    for cell, special in maze.specials.items():
        role = type(special).__name__.lower()
        maze.check_free(role, cell)
        if cell in goals:
            raise WorldError(f"the goal {cell[0]},{cell[1]} cannot also be a {role}")
        if isinstance(special, Teleport):
            maze.check_free("teleport's target", special.to)
            if isinstance(maze.specials.get(special.to), Pit | Cliff):
                raise WorldError(f"the teleport {cell[0]},{cell[1]} leads to a pit or a cliff")
    if isinstance(maze.specials.get(maze.start), Pit | Cliff):
        x, y = maze.start
        raise WorldError(f"the start {x},{y} is a pit or a cliff: choose another cell")
