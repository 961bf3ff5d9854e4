"""One drag of an editing tool, from press to release."""

from simulator.world import editing
from simulator.world.maze import Cell
from simulator.world.world import World

from ..maze_view.camera import Grid
from .tools import DOOR, TELEPORT, WALL, Brush, steps_between, wall_between

Pixel = tuple[int, int]
POST_REACH = 0.4  # of a cell: how near a post the pointer must come for the wall to go there


class Stroke:
    """`world` is the maze as drawn so far. `adding` is decided by the first thing touched."""

    def __init__(self, world: World, brush: Brush, grid: Grid, pixel: Pixel, erase: bool) -> None:
        self.world, self.brush, self.grid, self.pressed_at = world, brush, grid, pixel
        self.adding: bool | None = False if erase else None
        self.last: Cell | None = None
        self.has_drawn = False

    def reach(self, pixel: Pixel) -> None:
        if self.brush.tool is WALL:
            self._reach_post(pixel)
        elif self.brush.tool is not DOOR and (cell := self.grid.cell_at(pixel)):
            self._reach_cell(cell)

    def finish(self) -> World:
        """A click that drew nothing toggles the nearest wall."""
        wall = self.grid.wall_at(self.pressed_at)
        if self.brush.tool in (WALL, DOOR) and not self.has_drawn and wall:
            if self.adding is False:
                return editing.with_walls(self.world, [wall], False)
            return self.brush.mark(self.world, wall)
        return self.world

    def _reach_cell(self, cell: Cell) -> None:
        if self.last and self.brush.tool is TELEPORT:
            return
        if self.adding is None:
            self.adding = not self.brush.is_at(self.world, cell)
        cells = [after for _, after in steps_between(self.last, cell)] if self.last else [cell]
        self.last = cell
        for each in cells:
            self.world = self.brush.paint(self.world, each, self.adding)

    def _reach_post(self, pixel: Pixel) -> None:
        place = self.grid.position(pixel)
        post = round(place.x), round(place.y)
        if self.last is None:
            self.last = post
        elif (
            place.distance_to(post) < POST_REACH
            or not self.has_drawn
            or abs(post[0] - self.last[0]) + abs(post[1] - self.last[1]) > 2
        ):
            walls = [wall_between(*posts) for posts in steps_between(self.last, post)]
            walls = [wall for wall in walls if editing.is_inner(self.world.maze, wall)]
            self.last = post
            if walls:
                if self.adding is None:
                    self.adding = not editing.is_closed(self.world.maze, walls[0])
                self.world = editing.with_walls(self.world, walls, self.adding)
                self.has_drawn = True
