"""Smooth shapes and text as small pictures, drawn once and kept. Sizes are in pixels."""

from collections.abc import Callable
from functools import lru_cache

import pygame
from pygame import Surface

from .theme import Colour, Type

Point = tuple[float, float]
OVERSAMPLING = 4


def smooth(size: tuple[int, int], edge: Colour, draw: Callable[[Surface], object]) -> Surface:
    """Draws large and shrinks. `edge` is the colour that the outline fades from."""
    size = max(size[0], 1), max(size[1], 1)
    large = Surface((size[0] * OVERSAMPLING, size[1] * OVERSAMPLING), pygame.SRCALPHA)
    large.fill((*pygame.Color(edge)[:3], 0))
    draw(large)
    return pygame.transform.smoothscale(large, size)


@lru_cache(512)
def disc(diameter: int, colour: Colour, ring: float = 0) -> Surface:
    def draw(large: Surface) -> None:
        radius = large.width / 2
        pygame.draw.circle(large, colour, (radius, radius), radius, round(ring * OVERSAMPLING))

    return smooth((diameter, diameter), colour, draw)


@lru_cache(1024)
def shapes(side: int, colour: Colour, outlines: tuple[tuple[Point, ...], ...]) -> Surface:
    """Polygons in a square whose corners are at ±0.5, with y upwards."""

    def draw(large: Surface) -> None:
        for outline in outlines:
            points = [((0.5 + x) * large.width, (0.5 - y) * large.width) for x, y in outline]
            pygame.draw.polygon(large, colour, points)

    return smooth((side, side), colour, draw)


def turned(outline: tuple[Point, ...], quarters_clockwise: float) -> tuple[Point, ...]:
    points = (pygame.Vector2(point).rotate(-90 * quarters_clockwise) for point in outline)
    return tuple((point.x, point.y) for point in points)


def arrow(start: float, end: float, shaft: float, head: float) -> tuple[Point, ...]:
    """Pointing up, for `shapes`."""
    neck = end - 1.5 * head
    right = ((shaft, start), (shaft, neck), (head, neck))
    return (*right, (0, end), *((-x, y) for x, y in reversed(right)))


@lru_cache(64)
def font(style: Type) -> pygame.Font:
    return pygame.Font(style.file, max(round(style.size), 1))


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


@lru_cache(2048)
def lettering(text: str, style: Type, colour: Colour, widest: int | None = None) -> Surface:
    """Text as typed, with no markup, cut short with an ellipsis where it would be too wide."""
    text, face = printable(text[:400]), font(style)
    if widest is not None and face.size(text)[0] > widest:
        while text and face.size(text + "…")[0] > widest:
            text = text[:-1]
        text = text.rstrip() + "…"
    return face.render(text if face.size(text)[0] else " ", True, colour)


@lru_cache(4096)
def text_width(text: str, style: Type) -> int:
    return font(style).size(printable(text[:400]))[0]


@lru_cache(1)
def veil(size: tuple[int, int]) -> Surface:
    picture = Surface(size, pygame.SRCALPHA)
    picture.fill("#04060ca0")
    return picture
