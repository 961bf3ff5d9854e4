"""Walls and faults that change at a given move."""

from dataclasses import dataclass

from .actuators import Actuators
from .maze import Cell, Direction, Maze, WorldError

Wall = tuple[int, int, Direction]  # x, y and the side of that cell


def beyond(wall: Wall) -> Wall:
    """The same wall, named from its other side."""
    x, y, side = wall
    return x + side.offset[0], y + side.offset[1], side.turned(2)


@dataclass(frozen=True)
class Change:
    """Takes effect once `move` moves have been made, counted over all episodes."""

    move: int
    open: tuple[Wall, ...] = ()
    close: tuple[Wall, ...] = ()
    clear: tuple[Cell, ...] = ()  # solid cells that become free, with no walls round them
    fill: tuple[Cell, ...] = ()  # cells that become solid
    actuators: Actuators | None = None

    def __post_init__(self) -> None:
        if self.move < 1:
            raise WorldError(f"a change comes at move 1 or later, not {self.move}")

    def describe(self) -> str:
        events = [
            f"{len(places)} {thing}s {verb}" if len(places) > 1 else f"a {thing} {verb}s"
            for places, thing, verb in (
                (self.open, "wall", "open"),
                (self.close, "wall", "close"),
                (self.clear, "block", "disappear"),
                (self.fill, "block", "appear"),
            )
            if places
        ]
        if self.actuators:
            events.append(f"the robot gets {self.actuators.describe()}")
        return f"At move {self.move:,} {' and '.join(events) or 'nothing changes'}."

    def check(self, maze: Maze) -> None:
        for x, y, *_ in (*self.open, *self.close, *self.clear, *self.fill):
            maze.check_inside(f"change at move {self.move}: the cell", (x, y))
        for x, y in set(self.fill) & maze.cells_in_use:
            raise WorldError(
                f"the change at move {self.move} fills {x},{y}, "
                "which is the start, a goal, a special cell or a teleport's target"
            )

    def applied_to(self, maze: Maze) -> Maze:
        walls, solid = maze.walls.copy(), maze.solid.copy()
        cleared = [(x, y, side) for x, y in self.clear if solid[y, x] for side in Direction]
        opened = (*cleared, *self.open)
        for x, y, side in (*opened, *map(beyond, opened)):
            if maze.holds((x, y)):
                walls[y, x] &= 15 - side.wall
        for x, y, side in self.close:
            walls[y, x] |= side.wall
        for cells, becomes in ((self.clear, False), (self.fill, True)):
            for x, y in cells:
                solid[y, x] = becomes
        return maze.with_walls(walls, solid)
