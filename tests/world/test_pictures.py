import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from simulator.world.formats.reading import read_world
from simulator.world.generators import generate
from simulator.world.maze import WorldError


def png(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def read(image):
    return read_world(png(image)).maze


def as_on_a_website(maze, pitch=16, thickness=2):
    """Open above the third column and below the second."""
    size = (maze.width * pitch + thickness, maze.height * pitch + thickness)
    pen = ImageDraw.Draw(image := Image.new("RGB", size, "white"))
    for (row, x), walls in np.ndenumerate(maze.walls[::-1]):
        for side, (x0, y0, x1, y1) in enumerate(
            [(0, 0, 1, 0), (1, 0, 1, 1), (0, 1, 1, 1), (0, 0, 0, 1)]
        ):
            if walls >> side & 1 and (row, x, side) not in [(0, 2, 0), (maze.height - 1, 1, 2)]:
                far = ((x + x1) * pitch + thickness - 1, (row + y1) * pitch + thickness - 1)
                pen.rectangle([((x + x0) * pitch, (row + y0) * pitch), far], "black")
    return image


def transparent(image):
    ink = Image.new("RGBA", image.size, "black")
    ink.putalpha(ImageOps.invert(image.convert("L")))
    return ink


TREATMENTS = {
    "plain": lambda image: image,
    "one bit": lambda image: image.convert("1"),
    "sixteen bits": lambda image: Image.fromarray(np.asarray(image.convert("L"), "u2") * 200 + 999),
    "transparent": transparent,
    "margin": lambda image: ImageOps.expand(image, (7, 20, 11, 3), "white"),
    "doubled": lambda image: ImageOps.scale(image, 2, Image.Resampling.NEAREST),
    "rescaled": lambda image: ImageOps.scale(image, 1.37),
}


@pytest.mark.parametrize(
    ("pitch", "thickness", "treatment"),
    [
        (pitch, thickness, treatment)
        for pitch, thickness in [(16, 2), (10, 1), (25, 3), (16, 4)]
        for treatment in TREATMENTS
        if thickness > 1 or treatment != "rescaled"  # lines of one pixel do not survive that
    ],
)
def test_thin_walls_are_read_as_cells(pitch, thickness, treatment):
    for size, kind in [((9, 6), "uniform"), ((12, 14), "rooms"), ((3, 2), "winding")]:
        maze = generate(*size, 1, kind)
        found = read(TREATMENTS[treatment](as_on_a_website(maze, pitch, thickness)))
        assert np.array_equal(found.walls, maze.walls)
        assert (found.start, found.goals) == ((2, maze.height - 1), ((1, 0),))


def test_marks_come_before_openings():
    image = as_on_a_website(generate(6, 6, 0))
    ImageDraw.Draw(image).ellipse([20, 20, 28, 28], "green")
    ImageDraw.Draw(image).rectangle([68, 52, 76, 60], "red")
    assert (read(image).start, read(image).goals) == ((1, 4), ((4, 2),))
    ImageDraw.Draw(image).ellipse([68, 84, 76, 92], "lime")
    with pytest.raises(WorldError, match="more than one green"):
        read(image)


@pytest.mark.parametrize("scale", [1, 10])
@pytest.mark.parametrize(
    ("rows", "start", "goal"),
    [
        ("#.###/#...#/###.#", (1, 2), (3, 0)),
        ("#####/...##/##.../#####", (0, 2), (4, 1)),
        ("#########/#S..#...#/#.......#/#...#..G#/#########", (1, 3), (7, 1)),
        ("##.######/#...#...#/#.......#/#...#...#/######.##", (2, 4), (6, 0)),
    ],
)
def test_a_pixel_or_a_block_per_cell(rows, start, goal, scale):
    colours = {"#": (30, 30, 60), ".": (240, 240, 230), "S": (0, 128, 0), "G": (255, 0, 0)}
    image = Image.fromarray(np.array([[colours[c] for c in row] for row in rows.split("/")], "u1"))
    maze = read(ImageOps.scale(image, scale, Image.Resampling.NEAREST))
    assert maze.solid[::-1].tolist() == [[c == "#" for c in row] for row in rows.split("/")]
    assert (maze.start, maze.goals) == (start, (goal,))


def test_damaged_and_oversized_pictures():
    data = png(as_on_a_website(generate(6, 6, 0)))
    with pytest.raises(WorldError, match="damaged"):
        read_world(data[: len(data) // 2])
    with pytest.raises(WorldError, match="30000x30000 pixels is too large"):
        read_world(data[:16] + struct.pack(">II", 30000, 30000) + data[24:])
    with pytest.raises(WorldError, match="2049"):
        read(Image.new("1", (2050, 3), 1))
