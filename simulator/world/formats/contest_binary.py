"""The .maz files of micromouse contests: a byte of wall bits per cell, column by column."""

import numpy as np

from ..maze import Direction, Maze, WorldError
from .sketch import Sketch

SIDES = {256: 16, 1024: 32}
TEXT_BYTES = frozenset(b"\t\n\r")


def sketch_binary(data: bytes) -> Sketch | None:
    """None if the bytes are something else."""
    if len(data) not in SIDES:
        return None
    walls = np.frombuffer(data, np.uint8).reshape(SIDES[len(data)], -1).T
    if walls.max() < 16:
        recognised = not set(data) <= TEXT_BYTES
    else:  # A mouse's own map keeps flags in the high bits. Unlike text, its two sides agree.
        north, east, south, west = (walls & side.wall != 0 for side in Direction)
        agreeing = (north[:-1] == south[1:]).mean() + (east[:, :-1] == west[:, 1:]).mean()
        recognised = agreeing > 1.9 and south[0].all() and west[:, 0].all()
    return Sketch(np.zeros(walls.shape, bool), walls & np.uint8(15)) if recognised else None


def write_binary(maze: Maze) -> bytes:
    """A smaller maze goes in the bottom-left corner, as on a contest table."""
    side = next((s for s in SIDES.values() if s >= max(maze.width, maze.height)), None)
    if side is None:
        raise WorldError(
            f"contest binary holds up to 32x32 cells, not {maze.width}x{maze.height}: "
            "use .txt or .toml"
        )
    margins = ((0, side - maze.height), (0, side - maze.width))
    return np.pad(maze.walls, margins, constant_values=15).T.tobytes()
