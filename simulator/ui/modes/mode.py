"""What the window asks of a mode, and the parts that modes share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial

import pygame
from pygame import Rect

from agents.protocol import Agent
from simulator.lab.history.playback import Playback
from simulator.lab.robot.journal import Record, lessons_for
from simulator.lab.session import Session

from ..canvas import GAP, take_right
from ..desk import Desk
from ..keys import Action
from ..maze_view.overlays import OVERLAYS, Overlay, toggle
from ..panels.chart import Chart, Series
from ..panels.controls import CHIPS_HEIGHT


class Mode(ABC):
    title: str

    def __init__(self, desk: Desk, playback: Playback, shown: set[Overlay]) -> None:
        self.desk, self.playback, self.shown = desk, playback, shown
        self.chart = Chart(desk)

    @abstractmethod
    def actions(self) -> list[Action]: ...

    @abstractmethod
    def draw(self, area: Rect, bar: Rect) -> None: ...

    @abstractmethod
    def handle(self, event: pygame.Event) -> None:
        """Pointer events that no control took."""

    def update(self) -> None:
        """Before each frame, and whenever the mode is entered."""
        self.playback.tick(self.desk.seconds)

    def takes_first(self, keys: set[str]) -> bool:
        """Acts on keys that must work whatever has the focus, and says whether it did."""
        return False

    def take_journal(self, record: Record) -> None:
        lessons = lessons_for(self.session.run, record)
        self.desk.teach(iter([lessons]), len(lessons))

    def reload(self) -> None:
        """Reads the user's own agents from their files again."""
        with self.hold():
            self.session.reload()

    def close(self) -> None:
        self.leave()

    def leave(self) -> None:
        with self.playback.hold():
            pass

    @property
    def session(self) -> Session:
        """What Save keeps."""
        return self.desk.session

    def hold(self) -> AbstractContextManager[object]:
        """While the session is read."""
        return self.playback.hold()

    @property
    def is_busy(self) -> bool:
        return self.playback.is_busy

    def series(self) -> list[Series]:
        """The current agent's curve, with those of the last few others that were tried."""
        session, colours = self.session, self.desk.canvas.theme.series
        scoring = type(session.trial.gaps)  # passive agents have another kind of curve
        trials = [trial for trial in session.trials.values() if type(trial.gaps) is scoring]
        others = [trial for trial in trials if trial is not session.trial][1 - len(colours) :]
        kept = [trial for trial in trials if trial is session.trial or trial in others]
        return [
            Series(trial.run.learner.kind.title, colour, trial.run, trial.gaps)
            for trial, colour in zip(kept, colours, strict=False)
        ]

    def overlay_actions(self, agents: Sequence[Agent]) -> list[tuple[Action, bool]]:
        return [
            (
                Action(each.label, partial(toggle, self.shown, each), each.key, each.help),
                each in self.shown,
            )
            for each in OVERLAYS
            if any(map(each.suits, agents))
        ]

    def overlay_keys(self, agents: Sequence[Agent]) -> list[Action]:
        actions = self.overlay_actions(agents)
        return [action._replace(label=f"Show {action.label}") for action, _ in actions]

    def draw_overlay_chips(self, row: Rect, agents: Sequence[Agent]) -> None:
        self.desk.widgets.chips(row.move_to(height=CHIPS_HEIGHT), self.overlay_actions(agents))


def side_panel(area: Rect) -> Rect:
    """Cuts the cards' column off the area, leaving the maze at least a square."""
    return take_right(
        area, min(max(area.width - area.height - 40, 456), 640, area.width * 0.46), GAP
    )
