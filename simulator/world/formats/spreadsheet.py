"""A field per cell: 1 or # solid; 0 or empty free; S and G."""

import csv
from functools import cache

import numpy as np

from ..maze import LARGEST_SIDE, Maze, WorldError, check_size
from .block_text import check_even, draw_blocks, in_blocks
from .drawing import TOO_LARGE, Drawing, lines_of, refuse_at, rows_between_prose
from .sketch import Sketch

ALPHABET = '01#.SGsg,;"'
STRAY = "?"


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
    if max(line.count(separator) for line in lines) > 2 * LARGEST_SIDE:
        raise WorldError(f"a row of so many fields is {TOO_LARGE}")
    fields = [split(line, separator) for line in lines]
    rows = ["".join(map(symbol, row)) for row in fields]
    symbol.cache_clear()
    worded = [as_words(row, cells) for row, cells in zip(rows, fields, strict=True)]
    span = rows_between_prose(worded, ".#SG")
    rows, top = rows[span], span.start
    for number, row in enumerate(rows, top):
        if (column := row.find(STRAY)) >= 0:
            found = fields[number][column].strip()[:20]
            refuse_at(number, column, f"found {found!r}, expected 0, 1, #, S, G or nothing")
    return without_margins(rows, top).sketch("#", {})


def split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    if not line.strip(" "):
        return []
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def as_words(row: str, fields: list[str]) -> str:
    """For telling titles from rows. Empty fields count as cells, except beside other text."""
    if STRAY not in row:
        return row.replace(" ", ".")
    return " ".join(f if c == STRAY else c for c, f in zip(row, fields, strict=True))


def without_margins(rows: list[str], top: int) -> Drawing:
    """Empty fields round the maze are margin if it has a wall all round or writes free as 0."""
    drawing = Drawing.of(rows, max(map(len, rows)), top)
    ys, xs = (np.flatnonzero((~drawing.among(" ")).any(axis=axis)) for axis in (1, 0))
    if not len(ys):
        raise WorldError("no maze found: every field is empty")
    first, left = int(ys[0]), int(xs[0])
    inner = Drawing(drawing.codes[first : ys[-1] + 1, left : xs[-1] + 1], top + first, left)
    solid = inner.among("#")
    if inner.among(".").any():
        lengths = [min(len(row), int(xs[-1]) + 1) for row in rows[first : ys[-1] + 1]]
        check_even(lengths, inner.top)
        drawing = inner
    elif min(solid.shape) > 2 and solid[[0, -1]].all() and solid[:, [0, -1]].all():
        drawing = inner
    check_size(drawing.codes.shape[1], drawing.codes.shape[0])
    return drawing


def write_spreadsheet(maze: Maze, separator: str) -> str:
    rows = draw_blocks(in_blocks(maze)).translate(str.maketrans("#.", "10")).split()
    return "".join(separator.join(row) + "\n" for row in rows)
