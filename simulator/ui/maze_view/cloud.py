"""Where a lost robot thinks that it may be, and what its sensors say."""

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from agents.insight import Locates
from simulator.world.maze import Direction

from .. import sprites
from ..canvas import Canvas
from ..theme import Colour
from . import marks
from .camera import Grid

SIZES = 16
WIDEST = 1.3  # cells: a sure belief shows round the robot that stands on it
SENSED = ((-0.26, 0.42), (0.26, 0.42), (0.26, 0.5), (-0.26, 0.5))


def draw_cloud(canvas: Canvas, grid: Grid, agent: Locates) -> None:
    """A disc in each cell, which grows with the chance of being there."""
    surface, colour = canvas.surface, canvas.theme.series[2]
    if grid.cell < marks.SMALLEST_CELL:
        draw_haze(surface, grid, agent, colour)
        return
    sizes = np.round(SIZES * grid.gather(agent.whereabouts) ** 0.3).astype(int)
    for size in np.unique(sizes[sizes > 1]).tolist():
        share = size / SIZES
        width = max(round(WIDEST * grid.cell * share), 2)
        disc = sprites.disc(width, f"{colour}{round(150 + 80 * share):02x}")
        inset = round((grid.cell - width) / 2)
        centred = grid._replace(left=grid.left + inset, bottom=grid.bottom + inset)
        marks.stamp(surface, centred, sizes == size, disc)


def draw_haze(surface: Surface, grid: Grid, agent: Locates, colour: Colour) -> None:
    mass = grid.gather(agent.whereabouts)
    stride = max(mass.shape) // 200 + 1
    for axis in (0, 1):  # sums, so that a narrow belief is not skipped
        mass = np.add.reduceat(mass, np.arange(0, mass.shape[axis], stride), axis)
    haze = Surface(mass.shape[::-1], pygame.SRCALPHA)
    haze.fill(colour)
    pygame.surfarray.pixels_alpha(haze)[:] = 255 * mass.clip(0, 1).T ** 0.15
    box = grid.box(grid.columns, grid.rows)
    surface.blit(pygame.transform.scale(haze, box.size), box)


def dim_floor(canvas: Canvas, view: Rect) -> None:
    """So that the cloud stands out from the values under it."""
    canvas.surface.blit(sprites.veil(canvas.surface.size), view, Rect((0, 0), view.size))


def draw_reading(canvas: Canvas, centre: Vector2, side: int, reading: int, truth: int) -> None:
    """A bar on each side where a wall was sensed, and a red one wherever a sensor was wrong."""
    for way in Direction:
        sensed, wrong = reading & way.wall, (reading ^ truth) & way.wall
        if sensed or wrong:
            ink = canvas.theme.danger if wrong else canvas.theme.good
            bar = sprites.shapes(side, ink, (sprites.turned(SENSED, way),))
            canvas.surface.blit(bar, bar.get_rect(center=centre))
