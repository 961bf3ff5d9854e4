"""Drive the robot yourself, while the agent looks on, learns, and can take over."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import Rect

from simulator.lab import oracle
from simulator.lab.background import in_background
from simulator.lab.playback import Playback
from simulator.lab.player import player_run
from simulator.lab.run import Run
from simulator.world.maze import Direction

from .. import sprites
from ..canvas import GAP, columns, take_bottom, take_left, take_top
from ..desk import Desk
from ..keys import Action
from ..maze_view.camera import Grid
from ..maze_view.fog import Fog
from ..maze_view.overlays import TRAIL
from ..maze_view.view import MazeView
from ..panels.actuators import draw_actuators_card
from ..panels.agent import agent_actions, agent_menu
from ..panels.chart import Series
from ..panels.controls import CHIPS_HEIGHT
from ..panels.last_move import draw_last_move
from ..panels.rules import Rules
from ..panels.transport import Transport, open_bar
from ..theme import FIGURE, SMALL
from .mode import Mode, side_panel

STEERING_KEYS = ("up w", "right d", "down s", "left a")
KEYBOARD_PACE = 7  # moves a second, for the animation


def steering(steer: Callable[[Direction], object], repeats: bool = True) -> list[Action]:
    return [
        Action("Drive (or W D S A)", partial(steer, side), keys, repeats=repeats)
        for side, keys in zip(Direction, STEERING_KEYS, strict=True)
    ]


class Play(Mode):
    title = "Play"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Playback(lambda: [desk.session.trial], 8), {TRAIL})
        self.view = MazeView()
        self.rules = Rules(desk, lambda: self.driver, desk.change_world)
        self.transport = Transport(desk, self.playback, self.restart)
        self.foggy, self.teaching = False, True
        self.restart()

    def restart(self) -> None:
        self.playback.pause()
        session = self.desk.session
        self.player, self.fog = player_run(session.world, session.seed), Fog(session.world.maze)
        self.agent_drives = False
        self.hint_at: int | None = None  # the move for which a hint was asked
        self.record: int | None = None
        self._document = self.desk.document

    @property
    def driver(self) -> Run:
        return self.desk.session.run if self.agent_drives else self.player

    def update(self) -> None:
        world = self.desk.session.world
        if self.player.world is not world:
            if (
                self.desk.document is self._document
                and world.maze.walls.shape == self.fog.seen.shape
            ):
                self.player.change_world(world)
            else:
                self.restart()
        super().update()

    def steer(self, side: Direction) -> None:
        self.update()
        if self.agent_drives:
            self.playback.pause()
            self.player.place(self.desk.session.run.progress)
            self.agent_drives = False
        moves = self.player.progress.episode_moves + 1
        self.fog.look_round(self.player)
        self.player.drive(side)
        if (move := self.player.last_move) and self.player.now.maze.is_goal[move.step.next_state]:
            self._congratulate(moves)
        if self.teaching and self.desk.session.kind.teachable:
            with self.playback.hold():
                self.desk.session.trial.teach(self.player.recent[-1:])
            in_background(self.desk.session.run.prepare_teaching)

    def take_over(self) -> None:
        if not self.agent_drives:
            with self.playback.hold():
                self.desk.session.trial.place(self.player.progress)
            self.agent_drives = True
        self.transport.toggle()

    def _congratulate(self, moves: int) -> None:
        self.record = min(moves, self.record or moves)
        best = oracle.fewest_moves(self.player.now)
        against = f" The best possible is {best:,.4g}{self._on_average}." if best else ""
        self.desk.notify(f"You reached the goal in {moves:,} moves.{against}")

    @property
    def _on_average(self) -> str:
        return " on average" if self.player.now.actuators.can_fail else ""

    def _buttons(self) -> list[Action]:
        label = "Pause" if self.playback.is_playing else "Agent, take over"
        return [
            Action(
                label,
                self.take_over,
                "space",
                "The agent drives on from here; an arrow key takes it back",
            ),
            Action(
                "Hint",
                lambda: setattr(self, "hint_at", self.driver.progress.moves),
                "h",
                "Show the best move",
            ),
            Action("Restart", self.restart, "r", "Go back to the start and clear your score"),
        ]

    def _toggles(self) -> list[tuple[Action, bool]]:
        teachable = self.desk.session.kind.teachable
        fog = Action(
            "Fog",
            partial(setattr, self, "foggy", not self.foggy),
            "b",
            "Hide what you have not seen",
        )
        teach = partial(setattr, self, "teaching", not self.teaching)
        teaching = Action(
            "Teach the agent", teach, "l", "It learns from your moves", enabled=teachable
        )
        return [(fog, self.foggy), (teaching, self.teaching and teachable)]

    def actions(self) -> list[Action]:
        return [
            *steering(self.steer),
            *self._buttons(),
            *(action for action, _ in self._toggles()),
            *self.transport.speed_actions(),
            self.rules.toggle,
            *agent_actions(self.desk),
            *self.overlay_keys([self.desk.session.run.agent]),
            self.chart.action,
            *self.view.actions(lambda: self.driver.world.maze.cell(self.driver.progress.state)),
        ]

    def handle(self, event: pygame.Event) -> None:
        self.view.handle(event, self.desk.pointer, set())

    def series(self) -> list[Series]:
        return [Series("You", self.desk.canvas.theme.robot, self.player), *super().series()]

    def draw(self, area: Rect, bar: Rect) -> None:
        desk, driver = self.desk, self.driver
        panel, world = side_panel(area), driver.now
        self.draw_overlay_chips(take_top(area, 34), [desk.session.run.agent])
        self.view.robot.follow(
            driver, desk.seconds, self.transport.pace if self.agent_drives else KEYBOARD_PACE
        )
        self.view.keep_in_view(world.maze.cell(driver.progress.state))
        self.fog.look_round(driver)
        self.view.draw(
            desk.canvas,
            area,
            self.fog.known_part(world) if self.foggy else world,
            learner=desk.session.run,
            robot=driver,
            shown=self.shown,
            named=self.transport.is_readable,
            under_walls=self._draw_fog_and_hint,
        )
        yours, actuators = columns(take_top(panel, 250 if panel.height < 600 else 300, GAP), 2)
        self._draw_score(yours)
        draw_actuators_card(desk, actuators, self.rules, advise=False)
        draw_last_move(desk.canvas, take_top(panel, 110 if self.agent_drives else 76, GAP), driver)
        self.chart.draw(panel, self.series(), world)
        self._draw_bar(open_bar(desk, bar))

    def _draw_fog_and_hint(self, grid: Grid) -> None:
        canvas, driver = self.desk.canvas, self.driver
        if self.foggy:
            self.fog.draw(canvas, grid)
        exact = oracle.answers(driver.now)
        if self.hint_at == driver.progress.moves and exact:
            side = Direction(exact.best.policy[driver.progress.state])
            shape = sprites.turned(sprites.arrow(0.17, 0.5, 0.035, 0.1), side)
            arrow = sprites.shapes(round(max(2.4 * grid.cell, 48)), canvas.theme.good, (shape,))
            centre = grid.centre(driver.world.maze.cell(driver.progress.state))
            canvas.surface.blit(arrow, arrow.get_rect(center=centre))

    def _draw_score(self, rect: Rect) -> None:
        desk, canvas, driver = self.desk, self.desk.canvas, self.driver
        room = canvas.card(
            rect, f"{driver.learner.kind.title} at the wheel" if self.agent_drives else "Your run"
        )
        row, moves = take_top(room, 38), driver.progress.episode_moves
        count = canvas.text(f"{moves:,}", row.midleft, FIGURE, None, "midleft")
        canvas.text(
            f"move{'s' * (moves != 1)}",
            (count.right + 6, row.centery + 4),
            SMALL,
            canvas.theme.muted,
            "midleft",
        )
        best = oracle.fewest_moves(driver.now)
        for label, value in (
            (f"Best possible{self._on_average}", f"{best:,.4g}" if best else "–"),
            ("Your best", f"{self.record:,}" if self.record else "–"),
        ):
            row = take_top(room, 21)
            canvas.text(label, row.topleft, SMALL, canvas.theme.muted)
            canvas.text(value, row.topright, SMALL, None, "topright")
        agent_menu(desk, take_bottom(room, 34, 10), desk.session.kind, desk.switch_agent)
        desk.widgets.chips(take_bottom(room, CHIPS_HEIGHT), self._toggles())

    def _draw_bar(self, room: Rect) -> None:
        desk, (take_over, *others) = self.desk, self._buttons()
        desk.widgets.button(
            take_left(room, 140, 8).inflate(0, -6), take_over, "primary", "Take over"
        )
        for action in others:
            desk.widgets.button(take_left(room, 76, 8).inflate(0, -6), action)
        take_left(room, 12)
        self.transport.draw_speed(take_left(room, 180, 28))
        advice = "Drive with the arrow keys or W, A, S and D."
        desk.canvas.text(advice, room.midright, SMALL, desk.canvas.theme.muted, "midright", room.w)
