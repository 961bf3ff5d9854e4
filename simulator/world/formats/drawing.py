"""A maze drawn in characters: what the text formats share."""

import re
from collections.abc import Mapping
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from ..maze import LARGEST_SIDE, Cell, Maze, WorldError
from ..specials import Special
from .sketch import Sketch, cells_where

Legend = Mapping[str, Special]
MOST_LINES = 2 * LARGEST_SIDE + 1000  # the tallest drawing, and room for a title
LONGEST_LINE = 30 * LARGEST_SIDE  # the widest row of a spreadsheet
TOO_LARGE = f"too large: a maze is at most {LARGEST_SIDE}x{LARGEST_SIDE} cells"


def refuse_at(line: int, column: int, problem: str) -> NoReturn:
    """Both count from 0."""
    raise WorldError(f"line {line + 1}, column {column + 1}: {problem}")


def lines_of(text: str) -> list[str]:
    text = text.rstrip("\n")
    if text.count("\n") > MOST_LINES:
        raise WorldError(f"over {MOST_LINES:,} lines is {TOO_LARGE}")
    lines = text.split("\n")
    if max(map(len, lines)) > LONGEST_LINE:
        raise WorldError(f"a line of over {LONGEST_LINE:,} characters is {TOO_LARGE}")
    return [line.replace("\xa0", " ") for line in lines]


def is_prose(line: str, alphabet: str) -> bool:
    """Tells a title or a caption from a row with a slip in it, which has to be reported."""
    ink = "".join(line.split())
    foreign = ink.translate(dict.fromkeys(map(ord, alphabet)))
    words = re.findall(r"[^\W\d_]{2,}", line) if len(line.split()) > 1 else []
    return 2 * len(foreign) > len(ink) or any(len(set(w) - set(alphabet)) > 1 for w in words)


def rows_between_prose(lines: list[str], alphabet: str) -> slice:
    def is_row(number: int) -> bool:
        return bool(lines[number].strip()) and not is_prose(lines[number], alphabet)

    first = next(filter(is_row, range(len(lines))), None)
    if first is None:
        raise WorldError("no maze found: draw one with # . S G, or with o---o and | walls")
    return slice(first, next(filter(is_row, reversed(range(len(lines))))) + 1)


def indentation(rows: list[str]) -> int:
    return min(len(row) - len(row.lstrip()) for row in rows if row.strip())


class Drawing(NamedTuple):
    codes: NDArray[np.uint32]  # a character at each [row, column]
    top: int  # where it lies in the file
    left: int

    @classmethod
    def of(cls, rows: list[str], width: int, top: int, left: int = 0) -> "Drawing":
        padded = np.array([row[left:].ljust(width) for row in rows], f"U{width}")
        return cls(padded.view(np.uint32).reshape(len(rows), width), top, left)

    def among(self, characters: str) -> NDArray[np.bool_]:
        wanted = np.zeros(max(map(ord, characters)) + 2, bool)
        wanted[list(map(ord, characters))] = True
        return wanted[np.minimum(self.codes, len(wanted) - 1)]

    def refuse(self, row: int, column: int, problem: str) -> NoReturn:
        refuse_at(self.top + row, self.left + column, problem)

    def check(self, tile: list[list[str]]) -> None:
        """`tile` repeats over the drawing, and says which characters may stand at each place."""
        wrong = np.zeros(self.codes.shape, bool)
        height, width = len(tile), len(tile[0])
        for row, column in np.ndindex(height, width):
            part = np.s_[row::height, column::width]
            wrong[part] = ~self._replace(codes=self.codes[part]).among(tile[row][column])
        if wrong.any():
            row, column = divmod(int(wrong.argmax()), len(wrong[0]))
            found, expected = chr(self.codes[row, column]), tile[row % height][column % width]
            self.refuse(row, column, f"found {found!r}, expected one of {expected!r}")

    def sketch(self, solid: str, legend: Legend, pitch: int = 1) -> Sketch:
        """Reads the marks. With a pitch above 1, cells lie between lines of posts."""

        def marked(characters: str) -> NDArray[np.bool_]:
            found = self.among(characters)
            if pitch == 1:
                return found
            cells = np.zeros_like(found[1::2, 1::pitch])
            for place in range(1, pitch):
                cells |= found[1::2, place::pitch]
            return cells

        starts = cells_where(marked("Ss"))
        if len(starts) > 1:
            row, column = np.argwhere(self.among("Ss"))[1]
            self.refuse(row, column, "a second start; keep one S")
        specials: dict[Cell, Special] = {}
        for mark, special in legend.items():
            specials |= dict.fromkeys(cells_where(marked(mark)), special)
        goals = cells_where(marked("Gg")) or None
        return Sketch(marked(solid)[::-1], None, next(iter(starts), None), goals, specials)


def marks_of(maze: Maze, labels: NDArray[np.str_]) -> NDArray[np.str_]:
    """Rows of characters, north first: the maze's solids and goals over a label for each state."""
    return maze.north_first(np.where(maze.solid.ravel(), "#", np.where(maze.is_goal, "G", labels)))


def as_text(page: NDArray[np.str_]) -> str:
    return "\n".join(np.ascontiguousarray(page).view(f"U{page.shape[1]}").ravel()) + "\n"
