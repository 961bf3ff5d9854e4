"""A field per cell: 1 or # solid; 0 or empty free; S and G."""

import csv
from functools import cache

import numpy as np

from ..maze import LARGEST_SIDE, Maze, WorldError, check_size
from .block_text import check_even, draw_blocks, in_blocks
from .drawing import TOO_LARGE, Drawing, lines_of, refuse_at
from .sketch import Sketch

ALPHABET = '01#.SGsg,;"'
STRAY = "?"
WIDEST_MARGIN = 100  # empty columns


def find_separator(text: str) -> str | None:
    """The one that most lines hold. A title's comma, or a tab that indents, is not one."""
    lines = [line for line in text.split("\n")[:200] if line.strip()]
    counts = {mark: sum(mark in line for line in lines) for mark in ";,"}
    counts["\t"] = sum("\t" in line.strip() for line in lines)
    rows = [line.strip() for line in lines if set(line) <= set(ALPHABET + " \t")]
    mark = max(("\t", ";", ","), key=lambda mark: counts[mark])
    if any(mark in row for row in rows) or (counts[mark] > max(len(lines) // 2, 1) and not rows):
        return mark
    spaced = all(len(field) == 1 or "." in field for row in rows for field in row.split())
    numbers = any(" " in row and ("0" in row or "1" in row) for row in rows)
    return " " if spaced and numbers and any("0" in row for row in rows) else None


@cache
def symbol(field: str) -> str:
    field = field.strip().upper()
    if field in ("", "S", "G", "#", "."):
        return field or " "
    try:
        return {0.0: ".", 1.0: "#"}.get(float(field.replace(",", ".")), STRAY)
    except ValueError:
        return STRAY


def sketch_spreadsheet(text: str, separator: str) -> Sketch:
    lines = lines_of(text)
    if max(line.count(separator) for line in lines) > LARGEST_SIDE + WIDEST_MARGIN:
        raise WorldError(f"a row of so many fields is {TOO_LARGE}")
    rows: dict[int, str] = {}  # by line, so that blank lines can be passed over
    prose: list[int] = []
    for number, line in enumerate(lines):
        row = "".join(map(symbol, split(line, separator)))
        if is_title(row):
            prose.append(number)
        elif row:
            rows[number] = row
    symbol.cache_clear()
    filled = [number for number, row in rows.items() if row.strip()]
    if not filled:
        raise WorldError("no maze found: a sheet's fields are 0, 1, #, S, G or empty")
    for number in sorted([*rows, *prose]):
        if filled[0] <= number <= filled[-1] and STRAY in rows.get(number, STRAY):
            refuse_stray(number, split(lines[number], separator))
    symbol.cache_clear()
    starts = [(number, row) for number, row in rows.items() for _ in range(row.count("S"))]
    if len(starts) > 1:
        refuse_at(starts[1][0], starts[1][1].rindex("S"), "a second start; keep one S")
    return without_margins(rows, min(prose, default=len(lines)) < filled[0]).sketch("#", {})


def split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    if not line.strip(" "):
        return []
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def is_title(row: str) -> bool:
    """A row with one bad field is not a title, and has to be reported."""
    filled = row.replace(" ", "")
    marked = "S" in row or "G" in row
    return filled.startswith(STRAY) and not marked and 2 * row.count(STRAY) >= len(filled)


def refuse_stray(number: int, fields: list[str]) -> None:
    column = list(map(symbol, fields)).index(STRAY)
    found = fields[column].strip()[:20]
    refuse_at(number, column, f"found {found!r}, expected 0, 1, #, S, G or nothing")


def without_margins(rows: dict[int, str], titled: bool) -> Drawing:
    """Empty fields round the maze are margin if it has a wall all round or writes free as 0."""
    drawing = Drawing.of(list(rows.values()), max(map(len, rows.values())), 0)
    ys, xs = (np.flatnonzero((~drawing.among(" ")).any(axis=axis)) for axis in (1, 0))
    inner = drawing._replace(codes=drawing.codes[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1])
    solid = inner.among("#")
    if inner.among(".").any():
        numbers = list(rows)[ys[0] : ys[-1] + 1]
        check_even({number: min(len(rows[number]), int(xs[-1]) + 1) for number in numbers})
        drawing = inner
    elif min(solid.shape) > 2 and solid[[0, -1]].all() and solid[:, [0, -1]].all():
        drawing = inner
    elif titled and ys[0]:
        problem = "an empty row under a title could be a gap or free cells: delete it, or the title"
        refuse_at(min(rows), 0, problem)
    check_size(drawing.codes.shape[1], drawing.codes.shape[0])
    return drawing


def write_spreadsheet(maze: Maze, separator: str) -> str:
    rows = draw_blocks(in_blocks(maze)).translate(str.maketrans("#.", "10")).split()
    return "".join(separator.join(row) + "\n" for row in rows)
