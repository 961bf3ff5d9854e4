"""What a solver has drawn."""

from dataclasses import dataclass, field

from simulator.world.changes import Wall, beyond
from simulator.world.maze import Cell, Direction, Maze

COLOURS = "kbacgorwyBCAGORVY"
LONGEST_TEXT = 10
SIDES = {side.letter: side for side in Direction}


@dataclass
class Markings:
    walls: set[Wall] = field(default_factory=set)  # each as the north or east side of a cell
    colours: dict[Cell, str] = field(default_factory=dict)
    texts: dict[Cell, str] = field(default_factory=dict)

    def mark(self, command: str, cell: Cell, detail: str, maze: Maze) -> None:
        """Ignores a cell off the grid, and a side or a colour that there is not."""
        if not maze.holds(cell):
            return
        side = SIDES.get(detail.upper())
        match command:
            case "setWall" if side is not None:
                self.walls.add(either_side(cell, side))
            case "clearWall" if side is not None:
                self.walls.discard(either_side(cell, side))
            case "setColor" if len(detail) == 1 and detail in COLOURS:
                self.colours[cell] = detail
            case "clearColor":
                self.colours.pop(cell, None)
            case "setText" if detail:
                self.texts[cell] = detail[:LONGEST_TEXT]
            case "setText" | "clearText":
                self.texts.pop(cell, None)


def either_side(cell: Cell, side: Direction) -> Wall:
    """The same from whichever cell the wall is seen."""
    return (*cell, side) if sum(side.offset) > 0 else beyond((*cell, side))
