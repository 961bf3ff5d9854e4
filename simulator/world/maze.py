"""A grid of cells with thin walls. (0, 0) is the bottom-left cell; x grows east, y north."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]
T = TypeVar("T", bound=np.generic)
LARGEST_SIDE = 2049


class WorldError(ValueError):
    """A maze or a rule that cannot be used. The message names the cause."""


class Direction(IntEnum):
    """The four actions, clockwise."""

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3

    @property
    def letter(self) -> str:
        return self.name[0]

    @property
    def offset(self) -> Cell:
        return ((0, 1), (1, 0), (0, -1), (-1, 0))[self]

    @property
    def wall(self) -> int:
        """This side's bit in a cell's walls."""
        return 1 << self

    def turned(self, quarters_clockwise: int) -> "Direction":
        return Direction((self + quarters_clockwise) % 4)


def check_size(width: int, height: int) -> None:
    if not (1 <= width <= LARGEST_SIDE and 1 <= height <= LARGEST_SIDE):
        raise WorldError(
            f"a maze of {width}x{height} cells is out of range: each side is 1 to {LARGEST_SIDE}"
        )


def centre_cells(width: int, height: int) -> tuple[Cell, ...]:
    """The 1, 2 or 4 cells in the middle, where a contest puts its goal."""
    columns, rows = {(width - 1) // 2, width // 2}, {(height - 1) // 2, height // 2}
    return tuple(sorted((x, y) for x in columns for y in rows))


@dataclass(frozen=True, eq=False)
class Maze:
    """Both arrays are indexed [y, x]. Make one with `Maze.build`."""

    walls: NDArray[np.uint8]
    solid: NDArray[np.bool_]
    start: Cell
    goals: tuple[Cell, ...]
    name: str

    @classmethod
    def build(
        cls,
        walls: NDArray[np.uint8],
        *,
        solid: NDArray[np.bool_] | None = None,
        start: Cell = (0, 0),
        goals: Iterable[Cell] = (),
        name: str = "maze",
    ) -> "Maze":
        """A wall on either side blocks both ways; so do solid cells and the grid's edge."""
        height, width = walls.shape
        check_size(width, height)
        solid = np.zeros(walls.shape, bool) if solid is None else solid
        own = np.where(solid, np.uint8(15), walls)
        padded = np.pad(own, 1, constant_values=15)
        for side in Direction:
            dx, dy = side.offset
            beyond = padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]
            own[beyond & side.turned(2).wall != 0] |= side.wall
        return cls(
            own, solid, start, tuple(sorted(set(goals))) or centre_cells(width, height), name
        )

    def __post_init__(self) -> None:
        for role, (x, y) in [("start", self.start), *(("goal", goal) for goal in self.goals)]:
            if not (0 <= x < self.width and 0 <= y < self.height):
                raise WorldError(
                    f"the {role} {x},{y} is outside the maze: "
                    f"x is 0 to {self.width - 1} and y is 0 to {self.height - 1}"
                )
            if self.solid[y, x]:
                raise WorldError(f"the {role} {x},{y} is a solid cell: choose a free one")

    @property
    def width(self) -> int:
        return int(self.walls.shape[1])

    @property
    def height(self) -> int:
        return int(self.walls.shape[0])

    @property
    def states(self) -> int:
        return self.walls.size

    def state(self, cell: Cell) -> int:
        return cell[1] * self.width + cell[0]

    def cell(self, state: int) -> Cell:
        y, x = divmod(int(state), self.width)
        return x, y

    def north_first(self, by_state: NDArray[T]) -> NDArray[T]:
        """An array over states as rows of cells, the way a maze is printed or drawn."""
        return by_state.reshape(self.height, self.width, *by_state.shape[1:])[::-1]

    @cached_property
    def is_goal(self) -> NDArray[np.bool_]:
        marked = np.zeros(self.states, bool)
        marked[[self.state(goal) for goal in self.goals]] = True
        return marked

    @cached_property
    def neighbours(self) -> NDArray[np.int32]:
        """[state, direction]: where a move ends; the same state if a wall is in the way."""
        strides = np.array([self.state(side.offset) for side in Direction], np.int32)
        bits = np.array([side.wall for side in Direction], np.uint8)
        is_open = self.walls.reshape(-1, 1) & bits == 0
        return np.asarray(np.arange(self.states, dtype=np.int32)[:, None] + is_open * strides)

    @cached_property
    def goal_distances(self) -> NDArray[np.float64]:
        """Moves from each state to the nearest goal; infinite where there is no way."""
        from scipy.sparse import csgraph, csr_array

        ends = self.neighbours.ravel()
        rows = np.arange(0, len(ends) + 1, len(Direction), dtype=np.int32)
        graph = csr_array((np.ones(len(ends)), ends, rows), shape=(self.states, self.states))
        return csgraph.dijkstra(graph, indices=np.flatnonzero(self.is_goal), min_only=True)

    @property
    def shortest_path(self) -> int | None:
        moves = self.goal_distances[self.state(self.start)]
        return int(moves) if np.isfinite(moves) else None
