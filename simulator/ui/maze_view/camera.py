"""The one place that turns cells into pixels, and back."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect, Vector2

from simulator.world.changes import Wall
from simulator.world.maze import Cell, Direction, Maze

LARGEST_CELL = 160


class Grid(NamedTuple):
    """A maze's place on the screen."""

    cell: float  # pixels a side; a whole number unless it is tiny
    left: int
    bottom: int
    width: int  # of the maze, in cells
    columns: range  # those that are in view
    rows: range
    frame: tuple[int, ...]  # the part of the screen that shows the maze

    @property
    def view(self) -> Rect:
        return Rect(*self.frame)

    def corner(self, x: float, y: float) -> Vector2:
        return Vector2(self.left + x * self.cell, self.bottom - y * self.cell)

    def centre(self, cell: Sequence[float] | Vector2) -> Vector2:
        return self.corner(cell[0] + 0.5, cell[1] + 0.5)

    def box(self, columns: range, rows: range) -> Rect:
        left, top = map(round, self.corner(columns.start, rows.stop))
        right, bottom = map(round, self.corner(columns.stop, rows.start))
        return Rect(left, top, max(right - left, 1), max(bottom - top, 1))

    def square(self, cell: Cell) -> Rect:
        return self.box(range(cell[0], cell[0] + 1), range(cell[1], cell[1] + 1))

    def edge(self, wall: Wall, thickness: int) -> Rect:
        x, y, side = wall
        size = (self.cell, thickness) if side.offset[1] else (thickness, self.cell)
        return Rect((0, 0), size).move_to(center=self.centre(Vector2(side.offset) / 2 + (x, y)))

    def shows(self, cell: Cell) -> bool:
        return cell[0] in self.columns and cell[1] in self.rows

    def position(self, pixel: Sequence[float]) -> Vector2:
        """In cells, with fractions."""
        return Vector2(pixel[0] - self.left, self.bottom - pixel[1]) / self.cell

    def cell_at(self, pixel: Sequence[int]) -> Cell | None:
        x, y = map(math.floor, self.position(pixel))
        return (x, y) if self.view.collidepoint(pixel) and self.shows((x, y)) else None

    def wall_at(self, pixel: Sequence[int]) -> Wall | None:
        """The side of the cell under the pointer that is nearest to it."""
        if (cell := self.cell_at(pixel)) is None:
            return None
        offset = self.position(pixel) - cell - (0.5, 0.5)
        return cell[0], cell[1], max(Direction, key=lambda side: offset.dot(side.offset))

    def corners(self, marked: NDArray[np.bool_]) -> list[list[int]]:
        """The top-left pixel of each marked cell of an array over the cells in view."""
        down, across = np.nonzero(marked)
        first = self.box(self.columns, self.rows).topleft
        places = np.column_stack([across, down]) * self.cell + first
        return list(places.astype(int).tolist())

    def gather(
        self, read: Callable[[slice], NDArray[Any]], rows: range | None = None
    ) -> NDArray[Any]:
        """What `read` says of the states in view, as [row from the top, column, ...]."""
        rows = self.rows if rows is None else rows
        first, last = self.columns.start, self.columns.stop
        if 2 * len(self.columns) < self.width:
            starts = (y * self.width for y in reversed(rows))
            return np.stack([read(slice(start + first, start + last)) for start in starts])
        whole = read(slice(rows.start * self.width, rows.stop * self.width))
        return whole.reshape(len(rows), self.width, *whole.shape[1:])[::-1, first:last]


class Camera:
    def __init__(self) -> None:
        self.zoom = 1.0
        self.centre = Vector2()

    def look(self, maze: Maze, area: Rect, scale: float = 1) -> Grid:
        largest = LARGEST_CELL * scale
        fitting = max(min(area.width / maze.width, area.height / maze.height, largest), 1e-3)
        self.zoom = min(max(self.zoom, 1), largest / fitting)
        cell = fitting * self.zoom
        cell = math.floor(cell) if cell >= 6 else cell
        for axis, cells in enumerate((maze.width, maze.height)):
            reach = min(area.size[axis] / cell, cells) / 2
            self.centre[axis] = min(max(self.centre[axis], reach), cells - reach)
        left = round(area.centerx - self.centre.x * cell)
        bottom = round(area.centery + self.centre.y * cell)

        def in_view(before: float, after: float, cells: int) -> range:
            first = min(max(math.floor(before / cell), 0), cells - 1)
            return range(first, max(min(math.ceil(after / cell), cells), first + 1))

        columns = in_view(area.left - left, area.right - left, maze.width)
        rows = in_view(bottom - area.bottom, bottom - area.top, maze.height)
        grid = Grid(cell, left, bottom, maze.width, columns, rows, ())
        return grid._replace(frame=tuple(grid.box(columns, rows).clip(area)))

    def zoom_by(self, factor: float, fixed: Vector2 | None = None) -> None:
        """The place `fixed` stays where it is on the screen."""
        factor = max(factor, 1 / self.zoom)
        self.zoom *= factor
        if fixed is not None:
            self.centre = fixed + (self.centre - fixed) / factor

    def keep_in_view(self, grid: Grid, cell: Cell) -> None:
        if not grid.view.scale_by(0.7).collidepoint(grid.centre(cell)):
            self.centre = Vector2(cell) + (0.5, 0.5)
