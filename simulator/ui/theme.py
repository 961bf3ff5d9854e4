"""Colours and type."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

ASSETS = Path(__file__).parents[2] / "assets"
THEMES = ("dark", "light")
Colour = str
Shades = NDArray[np.uint8]  # 256 colours, from the lowest value to the highest


@dataclass(frozen=True, eq=False)
class Theme:
    page: Colour
    card: Colour
    control: Colour
    control_hover: Colour
    chosen: Colour
    text: Colour
    muted: Colour
    faint: Colour
    accent: Colour
    accent_text: Colour
    on_accent: Colour
    good: Colour
    warning: Colour
    danger: Colour
    floor: Colour
    fog: Colour
    wall: Colour
    solid: Colour
    goal: Colour
    robot: Colour
    series: list[Colour]
    value_colours: Shades
    count_colours: Shades


@cache
def load_theme(name: str) -> Theme:
    from cmap import Colormap

    entries = tomllib.loads((ASSETS / "themes" / f"{name}.toml").read_text("utf-8"))
    for scale in ("value", "count"):
        first, last = entries.pop(f"{scale}_span")
        places = np.linspace(first, last, 256)
        colours = Colormap(entries[f"{scale}_colours"])(places, bytes=True)
        entries[f"{scale}_colours"] = colours[:, :3]
    return Theme(**entries)


def blend(colour: Colour, other: Colour, share: float) -> Colour:
    mixed = pygame.Color(colour).lerp(other, share)
    return f"#{mixed.r:02x}{mixed.g:02x}{mixed.b:02x}"


class Type(NamedTuple):
    size: float
    bold: bool = False

    @property
    def file(self) -> Path:
        return ASSETS / "fonts" / f"Inter-{'SemiBold' if self.bold else 'Regular'}.otf"

    @property
    def line(self) -> int:
        return round(self.size * 1.42)


TITLE, HEADING, BODY, STRONG = Type(19, True), Type(11, True), Type(14), Type(14, True)
SMALL, LABEL, TINY, FIGURE = Type(13), Type(13, True), Type(11.5), Type(26, True)
