"""The window as a picture or an animation."""

import io
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import Surface

from simulator.lab.background import Worker
from simulator.world.formats.files import write_atomically

if TYPE_CHECKING:
    from PIL.Image import Image

SIGNATURE = "A view of the mazebot window"
FRAMES, FRAME_SECONDS, LAST_FRAME_SECONDS = 80, 0.1, 2
WIDEST_ANIMATION = 1280
_encoder = Worker()


def to_image(surface: Surface) -> "Image":
    from PIL import Image

    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def write_picture(path: Path, surface: Surface) -> None:
    from PIL.PngImagePlugin import PngInfo

    notes, packed = PngInfo(), io.BytesIO()
    notes.add_text("comment", SIGNATURE)
    to_image(surface).save(packed, "PNG", pnginfo=notes)
    write_atomically(path, packed.getvalue())


def is_recording(path: Path) -> bool:
    with path.open("rb") as file:
        return SIGNATURE.encode() in file.read(2048)


class Animation:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.frames: list[Future[Image]] = []
        self._size: tuple[int, int] | None = None

    def add(self, surface: Surface) -> None:
        shrink = min(WIDEST_ANIMATION / surface.width, 1)
        size = self._size = self._size or (
            round(surface.width * shrink),
            round(surface.height * shrink),
        )
        picture = surface.copy()
        self.frames.append(_encoder.submit(lambda: self._reduce(picture, size)))

    @staticmethod
    def _reduce(picture: Surface, size: tuple[int, int]) -> "Image":
        from PIL.Image import Quantize

        return to_image(pygame.transform.smoothscale(picture, size)).quantize(
            255, Quantize.FASTOCTREE
        )

    def write(self) -> None:
        first, *others = (frame.result() for frame in self.frames)
        durations = [1000 * FRAME_SECONDS] * len(others) + [1000 * LAST_FRAME_SECONDS]
        packed = io.BytesIO()
        options = {
            "duration": durations if others else durations[0],
            "loop": 0,
            "comment": SIGNATURE,
        }
        first.save(packed, "GIF", save_all=True, append_images=others, **options)
        write_atomically(self.path, packed.getvalue())
