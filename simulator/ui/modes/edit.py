"""Draw a maze, while the agent goes on learning in it."""

from concurrent.futures import Future, wait
from functools import partial

import numpy as np
import pygame
from pygame import Rect

from agents.parameters import decades
from simulator.lab.background import Worker, result_of
from simulator.lab.playback import Playback
from simulator.world import editing
from simulator.world.maze import LARGEST_SIDE, Cell, Direction, Maze
from simulator.world.specials import STRONGEST_WIND
from simulator.world.world import World

from ..canvas import GAP, columns, take_right, take_top
from ..desk import Desk
from ..keys import Action
from ..maze_view.camera import Grid
from ..maze_view.view import MazeView
from ..panels.controls import CHIPS_HEIGHT, PERCENTS, ROW_HEIGHT, about, slider
from ..panels.inspector import ARROW_KEYS, neighbour
from ..panels.transport import Transport
from ..theme import SMALL, STRONG
from . import tools
from .mode import Mode
from .stroke import Stroke

SIDES = (*range(2, 33), 40, 48, 64, 100, 128, 200, 256, 320, 512, 1000, LARGEST_SIDE)
AMOUNTS = (*(-stop for stop in reversed(decades(-1, 3))), 0, *decades(-1, 3))
# For each tool that has one: the brush's setting, its label and its stops.
AMOUNT_OF = {
    tools.REWARD: ("prize", "Reward", AMOUNTS),
    tools.PIT: ("penalty", "Reward", AMOUNTS),
    tools.CLIFF: ("penalty", "Reward", AMOUNTS),
    tools.WIND: ("strength", "Cells blown", tuple(range(1, STRONGEST_WIND + 1))),
    tools.ICE: ("slip", "Chance of slipping", PERCENTS),
    tools.DOOR: ("move", "At move", decades(1, 7)),
}
_router = Worker()


class Edit(Mode):
    title = "Edit"

    def __init__(self, desk: Desk, playback: Playback) -> None:
        super().__init__(desk, playback, set())
        self.view = MazeView()
        self.transport = Transport(desk, playback, desk.reset)
        self.brush = tools.Brush()
        self.stroke: Stroke | None = None
        self.cursor: Cell | None = None  # for the keyboard
        self._routing: tuple[Maze, Future[list[Cell] | None]] | None = None
        self._resizing: tuple[World, Maze] | None = None  # the world before, and the latest result

    @property
    def world(self) -> World:
        return self.stroke.world if self.stroke else self.desk.session.world

    @property
    def is_busy(self) -> bool:
        return super().is_busy or bool(self._routing and not self._routing[1].done())

    def leave(self) -> None:
        self._finish_stroke()
        super().leave()

    def actions(self) -> list[Action]:
        self._finish_stroke()  # a key ends it, since the key may change the maze under it
        return self._actions()

    def _actions(self) -> list[Action]:
        arrows = list(zip(Direction, ARROW_KEYS, strict=True))
        return [
            *(action for action, _ in self._tool_actions()),
            *self._history_actions(),
            *(
                Action("Move the cursor", partial(self._move, side), key, repeats=True)
                for side, key in arrows
            ),
            Action("Use the tool there", self._paint_at_cursor, "return"),
            *(
                Action("Wall on that side", partial(self._mark, side), f"shift+{key}")
                for side, key in arrows
            ),
            *self.transport.actions(),
            *self.view.actions(lambda: self._cursor),
        ]

    def _tool_actions(self) -> list[tuple[Action, bool]]:
        def pick(tool: tools.Tool) -> None:
            self.brush.tool, self.brush.teleport_from = tool, None

        return [
            (Action(tool.label, partial(pick, tool), tool.key, tool.help), tool is self.brush.tool)
            for tool in tools.TOOLS
        ]

    def _history_actions(self) -> list[Action]:
        desk, document = self.desk, self.desk.document
        redo = partial(desk.undo, forwards=True)
        return [
            Action("Undo", desk.undo, "ctrl+z", repeats=True, enabled=bool(document.earlier)),
            Action(
                "Redo", redo, "ctrl+y ctrl+shift+z", repeats=True, enabled=bool(document.undone)
            ),
        ]

    @property
    def _cursor(self) -> Cell:
        maze = self.world.maze
        return self.cursor if self.cursor and maze.holds(self.cursor) else maze.start

    def _move(self, side: Direction) -> None:
        self.cursor = neighbour(self.world.maze, self._cursor, side)
        self.view.keep_in_view(self.cursor)

    def _mark(self, side: Direction) -> None:
        self.cursor = self._cursor
        self._commit(self.brush.mark(self.world, (*self.cursor, side)))

    def _paint_at_cursor(self) -> None:
        self.cursor = self._cursor
        if self.brush.tool in (tools.WALL, tools.DOOR):
            self.desk.notify("Shift and an arrow key change the wall on that side of the cursor.")
        else:
            self._commit(
                self.brush.paint(
                    self.world, self.cursor, not self.brush.is_at(self.world, self.cursor)
                )
            )

    def _commit(self, world: World) -> None:
        if world is not self.desk.session.world:
            self.desk.edit(world)

    def _finish_stroke(self) -> None:
        stroke, self.stroke = self.stroke, None
        if stroke:
            self._commit(stroke.finish())

    def _resize(self, axis: int, cells: float) -> None:
        """Shrinking and growing again in one go loses nothing."""
        maze = self.world.maze
        again = self._resizing is not None and self._resizing[1] is maze
        original = self._resizing[0] if self._resizing and again else self.world
        size = [maze.width, maze.height]
        size[axis] = int(cells)
        self.desk.edit(editing.resized(original, *size), same_stroke=again)
        self._resizing = original, self.world.maze

    def handle(self, event: pygame.Event) -> None:
        self.view.handle(event, self.desk.pointer, {pygame.BUTTON_MIDDLE})
        grid = self.view.grid
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in (
            pygame.BUTTON_LEFT,
            pygame.BUTTON_RIGHT,
        ):
            self._finish_stroke()
            if grid and grid.view.inflate(16, 16).collidepoint(event.pos):
                erase, self.cursor = event.button == pygame.BUTTON_RIGHT, None
                self.stroke = Stroke(self.world, self.brush, grid, event.pos, erase)
        if self.stroke and event.type == pygame.MOUSEBUTTONUP:
            self._finish_stroke()
        elif self.stroke and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            self.stroke.reach(event.pos)

    def draw(self, area: Rect, bar: Rect) -> None:
        desk, run = self.desk, self.desk.session.run
        panel = take_right(area, 340, GAP)
        self.draw_overlay_chips(take_top(area, 34), [run.agent])
        world = self.world if self.stroke else run.now
        self._find_route(world.maze)
        self.view.robot.follow(run, desk.seconds, self.transport.pace)
        grid = self.view.draw(
            desk.canvas,
            area,
            world,
            learner=run,
            robot=run,
            shown=self.shown,
            named=False,
            under_walls=self._draw_route,
        )
        self._draw_pointer(grid)
        self._draw_tools(take_top(panel, 262, GAP))
        self._draw_maze_card(panel.move_to(height=min(panel.height, 250)), world)
        self.transport.draw(bar)

    def _find_route(self, maze: Maze) -> None:
        if self._routing is None or self._routing[0] is not maze:
            if self._routing:
                self._routing[1].cancel()
            self._routing = maze, _router.submit(partial(editing.shortest_route, maze))
            wait([self._routing[1]], timeout=0.004)  # enough for a small maze not to flicker

    def _draw_route(self, grid: Grid) -> None:
        route = result_of(self._routing[1]) if self._routing else None
        if route and len(route) > 1:
            cells, canvas = np.array(route), self.desk.canvas
            points = (cells + 0.5) * (grid.cell, -grid.cell) + (grid.left, grid.bottom)
            jumps = np.flatnonzero(np.abs(np.diff(cells, axis=0)).max(axis=1) > 1) + 1
            width = round(min(max(grid.cell / 12, 1), canvas.px(5)))
            for part in np.split(points, jumps):
                line = [*part[:: max(int(1 / grid.cell), 1)].tolist(), part[-1].tolist()]
                pygame.draw.lines(canvas.surface, canvas.theme.good, False, line, width)

    def _draw_pointer(self, grid: Grid) -> None:
        canvas, pointer = self.desk.canvas, self.desk.pointer
        on_walls = self.brush.tool in (tools.WALL, tools.DOOR)
        cells = [self.cursor, self.brush.teleport_from, None if on_walls else grid.cell_at(pointer)]
        for cell in cells:
            if cell and grid.shows(cell):
                pygame.draw.rect(
                    canvas.surface,
                    canvas.theme.accent,
                    grid.square(cell).inflate(2, 2),
                    canvas.px(3),
                    4,
                )
        if on_walls and not self.stroke and (wall := grid.wall_at(pointer)):
            pygame.draw.rect(
                canvas.surface, canvas.theme.accent, grid.edge(wall, canvas.px(6)), 0, 3
            )

    def _draw_tools(self, rect: Rect) -> None:
        desk, brush = self.desk, self.brush
        room, actions = desk.canvas.card(rect, "Tools"), self._tool_actions()
        for first in range(0, len(actions), 4):
            places = columns(take_top(room, 28, 6), 4, 6)
            for place, (action, chosen) in zip(places, actions[first : first + 4], strict=True):
                desk.widgets.button(
                    place, action, "chosen_row" if chosen else "plain", f"Tool {action.label}"
                )
        desk.canvas.paragraph(
            [(brush.tool.help, desk.canvas.theme.muted)], take_top(room, 38, 4), SMALL
        )
        if brush.tool in AMOUNT_OF:
            name, label, stops = AMOUNT_OF[brush.tool]
            slider(
                desk,
                take_top(room, ROW_HEIGHT),
                about(label),
                getattr(brush, name),
                stops,
                partial(setattr, brush, name),
            )
        if brush.tool is tools.WIND:
            ways = [
                (
                    Action(side.name.title(), partial(setattr, brush, "wind", side)),
                    side is brush.wind,
                )
                for side in Direction
            ]
            desk.widgets.chips(take_top(room, CHIPS_HEIGHT), ways)

    def _draw_maze_card(self, rect: Rect, world: World) -> None:
        desk, theme, maze = self.desk, self.desk.canvas.theme, world.maze
        room = desk.canvas.card(rect, "Maze")
        verdict, colour = "Finding the way…", theme.muted
        if self._routing and self._routing[1].done():
            route = result_of(self._routing[1])
            verdict = (
                f"Shortest path: {len(route) - 1:,} moves"
                if route
                else "The goal cannot be reached"
            )
            verdict, colour = (
                (verdict, theme.good if route else theme.danger)
                if maze.goals
                else ("It has no goal", theme.muted)
            )
        desk.canvas.text(verdict, take_top(room, 28).topleft, STRONG, colour)
        sizes = zip(columns(take_top(room, ROW_HEIGHT, 4), 2, 20), ("Width", "Height"), strict=True)
        for axis, (place, label) in enumerate(sizes):
            cells = maze.walls.shape[1 - axis]
            slider(
                desk,
                place,
                about(label, "In cells. The agents start again."),
                cells,
                SIDES,
                partial(self._resize, axis),
            )
        clear = Action(
            "Clear",
            lambda: self._commit(editing.cleared(self.world)),
            help="Remove every wall and special cell",
        )
        for place, action in zip(
            columns(take_top(room, 30, 10), 3, 6), (*self._history_actions(), clear), strict=True
        ):
            desk.widgets.button(place, action)
        kept = "Your edits are kept as a draft under Mazes until you save them."
        desk.canvas.paragraph(
            [(kept if desk.document.has_draft else "A right-click erases.", theme.muted)],
            room,
            SMALL,
        )
