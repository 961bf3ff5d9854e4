"""A character per cell: # solid, . or a space free, S and G. Also FrozenLake's S F H G."""

from statistics import mode

import numpy as np
from numpy.typing import NDArray

from ..maze import Direction, Maze, check_size, closed_walls
from ..specials import Pit
from .drawing import (
    Drawing,
    Legend,
    as_text,
    indentation,
    lines_of,
    marks_of,
    refuse_at,
    rows_between_prose,
)
from .sketch import Sketch, has_thin_walls

SOLID, FREE = "#1█", ".0Ff"
HOLE = Pit(0.0)
LAKE = {"H": HOLE, "h": HOLE}


def sketch_blocks(text: str, legend: Legend = LAKE, top: int = 0, titled: bool = True) -> Sketch:
    lines = [line.expandtabs().rstrip() for line in lines_of(text)]
    solid, free = ("".join(c for c in usual if c not in legend) for usual in (SOLID, FREE))
    alphabet = solid + free + "SGsg" + "".join(legend)
    # Where there can be no title, every line that is not blank is a row.
    span = rows_between_prose(lines, alphabet if titled else "".join(set(text)))
    rows, top = lines[span], top + span.start
    left = indentation(rows)
    width = max(map(len, rows)) - left
    check_size(width, len(rows))
    drawing = Drawing.of(rows, width, top, left)
    drawing.check([[alphabet + " "]])
    # Editors strip trailing spaces, so short rows are whole only where a space is the free cell.
    if drawing.among(free).any() and not any(" " in row.strip() for row in rows):
        check_even({line: len(row.strip()) for line, row in enumerate(rows, top)}, left)
        drawing.check([[alphabet]])
    return drawing.sketch(solid, legend)


def check_even(lengths: dict[int, int], left: int = 0) -> None:
    """`lengths` has the number of cells on each line."""
    usual = mode(filter(None, lengths.values()))
    for line, length in lengths.items():
        if length != usual:
            problem = f"this row has {length} cells and others have {usual}"
            refuse_at(line, left + min(length, usual), problem)


def draw_blocks(maze: Maze, labels: NDArray[np.str_] | None = None) -> str:
    """`labels` has a character for each state, or "." for none. Thin walls are left out."""
    page = marks_of(maze, np.array(".") if labels is None else labels)
    x, y = maze.start
    if page[-1 - y, x] == ".":
        page[-1 - y, x] = "S"
    return as_text(page)


def write_blocks(maze: Maze) -> str:
    maze = in_blocks(maze)
    labels = np.full(maze.states, ".")
    labels[maze.special_states.get(HOLE, [])] = "H"
    return draw_blocks(maze, labels)


def in_blocks(maze: Maze) -> Maze:
    """The same routes with no thin walls: each wall and each post becomes a cell."""
    if not has_thin_walls(maze):
        return maze
    solid = np.ones((2 * maze.height + 1, 2 * maze.width + 1), bool)
    solid[1::2, 1::2] = maze.solid
    solid[2::2, 1::2] = maze.walls & Direction.NORTH.wall != 0
    solid[1::2, 2::2] = maze.walls & Direction.EAST.wall != 0
    start, *goals = ((2 * x + 1, 2 * y + 1) for x, y in (maze.start, *maze.goals))
    walls = closed_walls(np.zeros(solid.shape, np.uint8), solid)
    return Maze(walls, solid, start, tuple(goals), maze.name)
