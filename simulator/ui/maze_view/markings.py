"""What an mms solver has drawn, and its mouse."""

import math

import pygame
from pygame import Vector2

from simulator.lab.mms.mouse import Mouse
from simulator.world.maze import Direction

from .. import sprites
from ..canvas import Canvas
from ..theme import Type, blend
from .camera import Grid
from .robot import LONGEST_MOVE, robot_picture

COLOURS = {
    "k": "#000000",
    "b": "#3b6fe0",
    "a": "#9aa0ab",
    "c": "#35c4d4",
    "g": "#3dbb61",
    "o": "#f08c2e",
    "r": "#e04b4b",
    "w": "#ffffff",
    "y": "#e8d44a",
    "B": "#1c3275",
    "C": "#17636c",
    "A": "#454a54",
    "G": "#1b5e30",
    "O": "#86490f",
    "R": "#781f1f",
    "V": "#55267d",
    "Y": "#756a17",
}
SMALLEST_TEXT = 7  # pixels


def fill_cells(canvas: Canvas, grid: Grid, mouse: Mouse) -> None:
    """Its colours, over the goal and a tint on the cells where it has been."""
    theme, maze = canvas.theme, mouse.world.maze
    tint = blend(theme.floor, theme.robot, 0.16)
    fills = dict.fromkeys(map(maze.cell, mouse.visited), tint)
    fills |= dict.fromkeys(maze.goals, theme.goal)
    fills |= {cell: COLOURS[letter] for cell, letter in mouse.markings.colours.items()}
    for cell, colour in fills.items():
        if grid.shows(cell):
            canvas.surface.fill(colour, grid.square(cell))
    for goal in filter(grid.shows, maze.goals):  # still to be seen under a colour
        pygame.draw.rect(canvas.surface, theme.goal, grid.square(goal), round(grid.cell / 8) + 1)


def draw_declared_walls(canvas: Canvas, grid: Grid, mouse: Mouse) -> None:
    """A wall that is not really there stands out."""
    maze, theme = mouse.now.maze, canvas.theme
    thickness = min(max(round(grid.cell / 8), 1), round(4 + grid.cell / 32))
    for x, y, side in mouse.markings.walls:
        is_real = not maze.holds((x, y)) or maze.walls[y, x] & side.wall
        line = grid.edge((x, y, side), thickness).inflate(
            (thickness, 0) if side is Direction.NORTH else (0, thickness)
        )
        colour = theme.good if is_real else theme.danger
        pygame.draw.rect(canvas.surface, colour, line, border_radius=thickness // 2)
        if not is_real:  # a shape as well as a colour
            pygame.draw.circle(canvas.surface, colour, line.center, 1.4 * thickness)


def draw_texts(canvas: Canvas, grid: Grid, mouse: Mouse) -> None:
    """Five letters a row, as large as fits."""
    maze, theme = mouse.world.maze, canvas.theme
    for cell, text in mouse.markings.texts.items():
        rows = [text[:5], text[5:]] if len(text) > 5 else [text]
        size = int(min(grid.cell * min(0.38, 1.3 / len(rows[0])), canvas.px(24)))
        if size < SMALLEST_TEXT or not grid.shows(cell):
            continue
        letter = mouse.markings.colours.get(cell)
        bare = theme.goal if maze.is_goal[maze.state(cell)] else theme.floor
        ground = COLOURS[letter] if letter else bare
        ink = "#11151d" if pygame.Color(ground).grayscale().r > 135 else "#e9ecf3"
        for number, row in enumerate(rows):
            picture = sprites.lettering(row, Type(size), ink)
            centre = grid.centre(cell) + (0, (number - (len(rows) - 1) / 2) * size * 1.1)
            canvas.surface.blit(picture, picture.get_rect(center=centre))


class MouseView:
    """It glides after the mouse, which is always a command ahead."""

    def __init__(self) -> None:
        self.place: Vector2 | None = None
        self.degrees = 0.0

    def follow(self, mouse: Mouse, seconds: float, pace: float) -> None:
        reach = seconds * max(pace, 1 / LONGEST_MOVE) * 1.2 if pace < 100 else math.inf
        target = Vector2(mouse.cell)
        if self.place is None or not any(abs(part) < 1e-6 for part in target - self.place):
            self.place = target  # it never cuts a corner
        self.place = self.place.move_towards(target, min(reach, 1e6))
        turn = (90 * mouse.heading - self.degrees + 180) % 360 - 180
        self.degrees += math.copysign(min(abs(turn), 90 * reach), turn)

    def draw(self, canvas: Canvas, grid: Grid) -> None:
        side = round(min(max(grid.cell * 0.8, canvas.px(15)), canvas.px(72)))
        picture = robot_picture(side, canvas.theme.robot, round(self.degrees / 10) * 10 % 360)
        canvas.surface.blit(picture, picture.get_rect(center=grid.centre(self.place or (0, 0))))
