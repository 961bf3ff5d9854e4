"""The shortest path through a maze that keeps changing, found in the background."""

from concurrent.futures import Future, wait
from functools import partial

import numpy as np
import pygame

from simulator.lab.background import Worker, result_of
from simulator.world.editing import shortest_route
from simulator.world.maze import Cell, Maze

from ..canvas import Canvas, Phrase
from ..theme import Theme
from .camera import Grid

_worker = Worker()


class RouteFinder:
    def __init__(self) -> None:
        self._maze: Maze | None = None
        self._search: Future[list[Cell] | None] | None = None

    @property
    def is_searching(self) -> bool:
        return self._search is not None and not self._search.done()

    def follow(self, maze: Maze) -> None:
        if maze is not self._maze:
            if self._search:
                self._search.cancel()
            self._maze, self._search = maze, _worker.submit(partial(shortest_route, maze))
            wait([self._search], timeout=0.004)  # enough for a small maze not to flicker

    def verdict(self, theme: Theme) -> Phrase:
        if self.is_searching:
            return "Finding the way…", theme.muted
        if route := result_of(self._search):
            return f"Shortest path: {len(route) - 1:,} moves", theme.good
        if self._maze and self._maze.goals:
            return "The goal cannot be reached", theme.danger
        return "It has no goal", theme.muted

    def draw(self, canvas: Canvas, grid: Grid) -> None:
        if route := result_of(self._search):
            cells = np.array(route)
            points = (cells + 0.5) * (grid.cell, -grid.cell) + (grid.left, grid.bottom)
            jumps = np.flatnonzero(np.abs(np.diff(cells, axis=0)).max(axis=1) > 1) + 1
            width = round(min(max(grid.cell / 12, 1), canvas.px(5)))
            for part in np.split(points, jumps):
                line = [*part[:: max(int(1 / grid.cell), 1)].tolist(), part[-1].tolist()]
                pygame.draw.lines(canvas.surface, canvas.theme.good, False, line, width)
