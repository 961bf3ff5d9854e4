"""Tells the formats apart by content."""

import io

from ..maze import WorldError
from ..world import World
from .block_text import sketch_blocks
from .contest_binary import sketch_binary
from .contest_text import is_contest_text, sketch_contest_text
from .mms_numbers import is_numbers, sketch_numbers
from .moving_ai import is_moving_ai, sketch_moving_ai
from .picture import SIGNATURE, sketch_picture
from .sketch import Sketch
from .spreadsheet import find_separator, sketch_spreadsheet
from .toml_world import is_toml, world_from_toml

OPENING = 100_000  # characters: enough to tell any format by


def read_world(data: bytes, name: str = "maze") -> World:
    sketch = sketch_picture(data) if data.startswith(SIGNATURE) else sketch_binary(data)
    if sketch is None:
        text = decoded(data)
        if is_toml(text[:OPENING]):
            return world_from_toml(text, name)
        sketch = sketch_text(text)
    # Only FrozenLake has special cells here. If moves cost anything, its holes would be a way out.
    return World(sketch.maze(name), reward="goal" if sketch.specials else "steps")


def decoded(data: bytes) -> str:
    if data.startswith(b"PK\3\4"):
        raise WorldError("this is a saved run or another zip file, and a maze is needed here")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise WorldError(
            "not UTF-8 text, a PNG picture, or a contest binary of 256 or 1,024 bytes. "
            "Save it as one of those"
        )
    if not text or text.isspace():
        raise WorldError("the file is empty")
    return text


def sketch_text(text: str) -> Sketch:
    opening = text[:OPENING]
    if is_moving_ai(opening):
        return sketch_moving_ai(text)
    if is_contest_text(opening):
        return sketch_contest_text(text, {})
    if is_numbers(opening):
        return sketch_numbers(text)
    if separator := find_separator(opening):
        return sketch_spreadsheet(text, separator)
    return sketch_blocks(text)
