"""The floor plan that generators work on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..maze import Cell, Maze, walls_from_lines


@dataclass
class FloorPlan:
    """A cell at each odd [y, x], a post at each even one, and walls between. True is closed."""

    tiles: NDArray[np.bool_]
    goals: tuple[Cell, ...] = ()  # none: the top-right cell

    @classmethod
    def empty(cls, width: int, height: int) -> "FloorPlan":
        return cls(np.pad(np.zeros((2 * height - 1, 2 * width - 1), bool), 1, constant_values=True))

    def add_loops(
        self, share: float, rng: np.random.Generator, kept: NDArray[np.bool_] | None = None
    ) -> None:
        """Knocks out about that share of the inner walls, but leaves no post standing alone."""
        stride = int(self.tiles.shape[1])
        chosen = self.tiles & (rng.random(self.tiles.shape, np.float32) < share)
        chosen[::2, ::2] = chosen[1::2, 1::2] = chosen[[0, -1]] = chosen[:, [0, -1]] = False
        if kept is not None:
            chosen &= ~kept
        tiles = bytearray(self.tiles.tobytes() + bytes(stride))

        def walls_at(post: int) -> int:
            return sum(tiles[post + step] for step in (1, -1, stride, -stride))

        for wall in rng.permutation(np.flatnonzero(chosen)).tolist():
            along = stride if wall // stride % 2 else 1
            tiles[wall] = walls_at(wall - along) < 2 or walls_at(wall + along) < 2
        self.tiles = np.frombuffer(tiles, bool, self.tiles.size).reshape(self.tiles.shape)

    def maze(self, name: str) -> Maze:
        solid = self.tiles[1::2, 1::2].copy()
        walls = walls_from_lines(self.tiles[::2, 1::2], self.tiles[1::2, ::2])
        corner = (solid.shape[1] - 1, solid.shape[0] - 1)
        return Maze.build(walls, solid=solid, goals=self.goals or [corner], name=name)
