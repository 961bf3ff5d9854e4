"""PNG pictures. Dark is wall; a green mark is the start and red marks are goals."""

import io
import struct
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..maze import Direction, Maze, WorldError, check_size, walls_from_lines
from .lattice import Lattice, Pixels, find_lattice
from .sketch import Sketch, cells_where, has_thin_walls

SIGNATURE = b"\x89PNG\r\n\x1a\n"
LONGEST_SIDE = 8200  # pixels: the largest maze at the smallest pitch
MOST_PIXELS = 6000**2
LIGHT, DARK, GREEN, RED = range(4)
PALETTE = [255, 255, 255, 0, 0, 0, 0, 170, 70, 220, 30, 30]
SMALLEST_BLOCK = 4  # pixels; finer detail is read as a pixel per cell


def sketch_picture(data: bytes) -> Sketch:
    inks = read_inks(data)
    block = block_size(inks)
    # Large blocks can look like a lattice, but then the marks would not fit between its walls.
    marked_blocks = block > 1 and (inks == GREEN).sum() == block**2
    if not marked_blocks and (lattice := find_lattice(inks == DARK)):
        return sketch_lattice(inks, lattice)
    cells = inks[::block, ::block]
    check_size(cells.shape[1], cells.shape[0])
    solid = cells == DARK
    return with_ends(Sketch(solid[::-1]), cells == GREEN, cells == RED, ~solid, ~solid)


def read_inks(data: bytes) -> NDArray[np.uint8]:
    """LIGHT, DARK, GREEN or RED for each pixel. What is transparent counts as white paper."""
    from PIL import Image

    width, height = struct.unpack(">II", data[16:24].ljust(8, b"\0"))
    if width * height > MOST_PIXELS or max(width, height) > LONGEST_SIDE:
        raise WorldError(
            f"a picture of {width}x{height} pixels is too large: the limit is "
            f"{MOST_PIXELS // 10**6} million pixels, and {LONGEST_SIDE} a side"
        )
    inks = np.zeros((height, width), np.uint8)
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            for top in range(0, height, 256):  # in strips, to keep the memory small
                strip = image.crop((0, top, width, min(top + 256, height)))
                if strip.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
                    strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
                paper = Image.new("RGBA", strip.size, "white")
                strip = Image.alpha_composite(paper, strip.convert("RGBA"))
                red, green, blue = (np.asarray(band, np.int16) for band in strip.split()[:3])
                inks[top : top + 256] = np.select(
                    [green - np.maximum(red, blue) > 50, red - np.maximum(green, blue) > 90],
                    [np.uint8(GREEN), np.uint8(RED)],
                    np.asarray(strip.convert("L")) < 128,
                )
    except (OSError, SyntaxError, ValueError):
        raise WorldError("the picture is damaged or cut short") from None
    return inks


def block_size(inks: NDArray[np.uint8]) -> int:
    """How many times a picture of a pixel per cell has been enlarged."""
    rows = np.flatnonzero((inks[1:] != inks[:-1]).any(axis=1)) + 1
    columns = np.flatnonzero((inks[:, 1:] != inks[:, :-1]).any(axis=0)) + 1
    size = int(np.gcd.reduce(np.concatenate([rows, columns, inks.shape])))
    return size if size >= SMALLEST_BLOCK and len(rows) + len(columns) else 1


def sketch_lattice(inks: NDArray[np.uint8], lattice: Lattice) -> Sketch:
    check_size(lattice.solid.shape[1], lattice.solid.shape[0])

    def marked(ink: int) -> Pixels:
        """The cells that hold much of a mark. One in the margin counts for the nearest cell."""
        ys, xs = np.nonzero(inks == ink)
        pixels = np.zeros(lattice.solid.shape, np.int64)
        cells = np.searchsorted(lattice.rows[1:-1], ys), np.searchsorted(lattice.columns[1:-1], xs)
        np.add.at(pixels, cells, 1)
        return np.asarray(pixels > pixels.max() / 3)

    walls = walls_from_lines(lattice.across[::-1], lattice.upright[::-1])
    sketch = Sketch(lattice.solid[::-1], walls)
    return with_ends(sketch, marked(GREEN), marked(RED), ~lattice.across, ~lattice.upright)


def with_ends(sketch: Sketch, green: Pixels, red: Pixels, level: Pixels, upright: Pixels) -> Sketch:
    """The marks, or else the openings in the borders: top and bottom, then left and right."""
    entrance, way_out = np.zeros_like(green), np.zeros_like(red)
    borders = (level[0], level[-1], upright[:, 0], upright[:, -1])
    # A side that is mostly open is no border, and has no openings.
    doors = [side for side, gaps in enumerate(borders) if 0 < gaps.mean() <= 0.5]
    if len(doors) >= 2:
        for marks, side in zip((entrance, way_out), doors, strict=False):
            (marks[0], marks[-1], marks[:, 0], marks[:, -1])[side][:] = borders[side]
        if (green & way_out).any() or (red & entrance).any():
            entrance, way_out = way_out, entrance
    starts = cells_where(green)
    if len(starts) > 1:
        from scipy.ndimage import label

        if label(green, np.ones((3, 3)))[1] > 1:
            raise WorldError("the picture has more than one green mark: keep one start")
        starts = (starts[len(starts) // 2],)
    start = next(iter(starts or cells_where(entrance)), None)
    return replace(sketch, start=start, goals=cells_where(red) or cells_where(way_out) or None)


def write_picture(maze: Maze) -> bytes:
    from PIL import Image

    cells = np.where(maze.solid, np.uint8(DARK), np.uint8(LIGHT))
    cells[maze.is_goal.reshape(cells.shape)] = RED
    cells[maze.start[::-1]] = GREEN
    pitch = min(16, 4100 // max(cells.shape))
    if has_thin_walls(maze):
        inks = draw_lattice(maze, cells, pitch if pitch >= 8 else 4)
    else:
        scale = pitch if pitch >= SMALLEST_BLOCK else 1
        inks = cells.repeat(scale, axis=0).repeat(scale, axis=1)
    if inks.size > MOST_PIXELS:
        raise WorldError("a picture of this maze would be too large to read: use .toml or .txt")
    image, file = Image.fromarray(inks[::-1]), io.BytesIO()
    image.putpalette(PALETTE)
    image.save(file, "PNG")
    return file.getvalue()


def draw_lattice(maze: Maze, cells: NDArray[np.uint8], pitch: int) -> NDArray[np.uint8]:
    """Bottom row first."""
    inks = np.full((2 * maze.height + 1, 2 * maze.width + 1), DARK, np.uint8)
    inks[1::2, 1::2] = cells
    inks[2::2, 1::2] = maze.walls & Direction.NORTH.wall != 0
    inks[1::2, 2::2] = maze.walls & Direction.EAST.wall != 0
    thickness = 2 if pitch >= 8 else 1
    for axis in (0, 1):
        inks = inks.repeat(np.resize([thickness, pitch - thickness], inks.shape[axis]), axis)
    return inks
