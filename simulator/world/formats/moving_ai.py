"""The Moving AI benchmark maps: a header, then a character per cell."""

import re

from ..maze import WorldError, check_size
from .drawing import Drawing, indentation, is_prose, lines_of, refuse_at
from .sketch import Sketch

FREE, SOLID = ".GS", "@OTW"  # G is ground and S is swamp
HEADER = re.compile(r"^[ \t]*(type|height|width)[ \t]+(\S{1,30})[ \t]*$", re.I | re.M)
MAP = re.compile(r"^[ \t]*map[ \t]*$", re.I | re.M)


def is_moving_ai(text: str) -> bool:
    return bool((end := MAP.search(text)) and HEADER.search(text, 0, end.start()))


def sketch_moving_ai(text: str) -> Sketch:
    header = MAP.split(text, maxsplit=1)[0]
    facts = {key.lower(): value for key, value in HEADER.findall(header)}
    if facts.get("type", "octile").lower() != "octile":
        raise WorldError(f"a Moving AI map of type {facts['type']!r} cannot be read: only octile")
    if not all(facts.get(side, "").isdecimal() for side in ("width", "height")):
        raise WorldError("a Moving AI map starts with its height and width, as whole numbers")
    width, height = int(facts["width"]), int(facts["height"])
    check_size(width, height)
    lines = [line.rstrip() for line in lines_of(text.rstrip())]
    top = next((n for n in range(header.count("\n") + 1, len(lines)) if lines[n]), len(lines))
    rows = lines[top:]
    if all(not line or is_prose(line, FREE + SOLID) for line in rows[height:]):  # a caption
        rows = rows[:height]
    if len(rows) != height:
        raise WorldError(f"the header says height {height}, but the map has {len(rows)} rows")
    left = indentation(rows)
    for number, row in enumerate(rows, top):
        if (length := len(row[left:])) != width:
            problem = f"this row has {length} cells, but the header says width {width}"
            refuse_at(number, left + min(length, width), problem)
    drawing = Drawing.of(rows, width, top, left)
    drawing.check([[FREE + SOLID + "gsotw"]])
    return Sketch(drawing.among(SOLID + SOLID.lower())[::-1])
