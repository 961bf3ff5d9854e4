"""The text format of micromouse contests: 2H+1 lines of 4W+1 characters, north first.

o---o---o
| S   G |
o---o---o
"""

import re
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from ..maze import Cell, Direction, Maze, WorldError, check_size

LINE_OF_POSTS = re.compile(r"\s*[o+][-. ]{3}[o+]")
# What may stand at each place of the 2 × 4 tile that repeats over the drawing. "." is a wall that
# nobody has seen, and "#" fills a solid cell.
TILE = (("o+", "-. ", "-. ", "-. "), ("|. ", "SG# ", "SG# ", "SG# "))


class Drawing(NamedTuple):
    codes: NDArray[np.uint32]  # a character at each [row, column]
    top: int  # where it lies in the file
    left: int

    def among(self, characters: str) -> NDArray[np.bool_]:
        return np.asarray(np.any([self.codes == ord(character) for character in characters], 0))

    def refuse(self, row: int, column: int, problem: str) -> NoReturn:
        raise WorldError(f"line {self.top + row + 1}, column {self.left + column + 1}: {problem}")


def read_contest_text(text: str, name: str = "maze") -> Maze:
    drawing = find_drawing(text)
    check_characters(drawing)
    across = drawing.among("-.")[::2]
    across = across[:, 1::4] | across[:, 2::4] | across[:, 3::4]
    upright = drawing.among("|.")[1::2, ::4]
    sides = zip(Direction, (across[:-1], upright[:, 1:], across[1:], upright[:, :-1]), strict=True)
    walls = np.zeros(across[1:].shape, np.uint8)
    for side, closed in sides:
        walls[closed[::-1]] |= side.wall
    solid = np.zeros(walls.shape, bool)
    for x, y in marked_cells(drawing, "#"):
        solid[y, x] = True
    starts = marked_cells(drawing, "S")
    if len(starts) > 1:
        drawing.refuse(*list(starts.values())[1], "a second start; keep one S")
    start = next(iter(starts), (0, 0))
    return Maze.build(walls, solid=solid, start=start, goals=marked_cells(drawing, "G"), name=name)


def find_drawing(text: str) -> Drawing:
    """The lines from the first posts to the last, without a title, a caption or indentation."""
    if not text.strip():
        raise WorldError("the file is empty")
    lines = [line.expandtabs().rstrip() for line in text.replace("\xa0", " ").splitlines()]
    posts = [number for number, line in enumerate(lines) if LINE_OF_POSTS.match(line)]
    if len(posts) < 2:
        raise WorldError("no maze found: contest text has lines like o---o   o or +---+   +")
    for number in (posts[0] - 1, posts[-1] + 1):
        if 0 <= number < len(lines) and lines[number].lstrip().startswith(("|", "+-", "o-")):
            raise WorldError(f"line {number + 1}: a maze starts and ends with a line of posts")
    rows = lines[posts[0] : posts[-1] + 1]
    left = min(len(row) - len(row.lstrip()) for row in rows if row)
    span = max(map(len, rows)) - left
    width, height = -(-(span - 1) // 4), len(rows) // 2
    check_size(width, height)
    padded = [row[left:].replace("s", "S").replace("g", "G").ljust(4 * width + 1) for row in rows]
    return Drawing(np.array(padded).view(np.uint32).reshape(len(rows), -1), posts[0], left)


def check_characters(drawing: Drawing) -> None:
    wrong = np.zeros(drawing.codes.shape, bool)
    for row, places in enumerate(TILE):
        for column, allowed in enumerate(places):
            part = drawing._replace(codes=drawing.codes[row::2, column::4])
            wrong[row::2, column::4] = ~part.among(allowed)
    if wrong.any():
        row, column = divmod(int(wrong.argmax()), len(wrong[0]))
        expected = " or ".join(map(repr, TILE[row % 2][column % 4]))
        drawing.refuse(
            row, column, f"expected {expected}, found {chr(drawing.codes[row, column])!r}"
        )


def marked_cells(drawing: Drawing, mark: str) -> dict[Cell, tuple[int, int]]:
    """Each cell that holds the mark, with the mark's row and column."""
    height = len(drawing.codes) // 2
    places = np.argwhere(drawing.among(mark)).tolist()
    return {(column // 4, height - 1 - row // 2): (row, column) for row, column in places}


def draw_contest_text(maze: Maze, labels: NDArray[np.str_] | None = None) -> str:
    """`labels` has a character for each state, shown wherever the maze has no mark of its own."""
    marks = np.full(maze.states, " ") if labels is None else labels.copy()
    marks[maze.solid.ravel()] = "#"
    marks[maze.is_goal] = "G"
    walls = maze.walls[::-1]
    page = np.full((2 * maze.height + 1, 4 * maze.width + 1), " ")
    page[::2] = "-"
    page[:-1:2, :-1][np.repeat(walls & Direction.NORTH.wall == 0, 4, axis=1)] = " "
    page[::2, ::4] = "o"
    page[1::2, 0] = "|"
    page[1::2, 4::4][walls & Direction.EAST.wall != 0] = "|"
    page[1::2, 2::4] = maze.north_first(marks)
    x, y = maze.start
    start = page[2 * (maze.height - y) - 1, 4 * x + 1 : 4 * x + 3]
    start[int(start[1] == " ")] = "S"  # beside any other mark
    return "\n".join(page.view(f"U{page.shape[1]}").ravel()) + "\n"
