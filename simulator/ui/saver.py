"""Takes work out of the window: runs, mazes, pictures and tables."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from simulator.lab.files import exports, saving
from simulator.lab.scores.curve import Curve
from simulator.world.formats import losses, save_world
from simulator.world.maze import WorldError

from . import recording
from .desk import Desk
from .keys import Action
from .modes.switcher import Switcher
from .sheets.dialog import Question
from .sheets.files import Product, SaveSheet

MAZE_SUFFIXES = (".toml", ".txt", ".maz", ".num", ".png")


class Saver:
    def __init__(self, desk: Desk, modes: Switcher) -> None:
        self.desk, self.modes = desk, modes
        self.own_files: set[Path] = set()  # opened or saved here, so replaced without a question
        self.saving: list[Future[Any]] = []
        self._animation: recording.Animation | None = None
        self._next_frame_at = 0.0
        self._picture: Path | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._animation or self._picture)

    @property
    def button(self) -> Action:
        about = "The run, the maze, a picture, the curves"
        return Action("Save", self.ask_what_to_save, "ctrl+s", about)

    def ask_what_to_save(self) -> None:
        products = [
            Product(
                "Run",
                (saving.SUFFIX,),
                "The maze and all that every agent has learned, to go on from later.",
                self._save_run,
            ),
            Product(
                "Maze",
                MAZE_SUFFIXES,
                "The maze alone. Only .toml holds special cells and faults.",
                self._save_maze,
            ),
            Product(
                "Picture", (".png",), "The window as it is now.", partial(setattr, self, "_picture")
            ),
            Product("Animation", (".gif",), "The window for the next eight seconds.", self._film),
            Product("Curves", (".csv",), "Moves per episode, as a table.", self._save_curves),
            Product(
                "Figure",
                (".png", ".pdf", ".svg"),
                "Moves per episode, drawn for a report.",
                self._save_figure,
            ),
            Product(
                "Policy",
                (".csv",),
                "The agent's best move and value in each cell.",
                self._save_policy,
            ),
        ]
        first = products[1] if self.desk.document.has_draft else products[0]
        self.desk.show(SaveSheet(self.desk, products, first, self._confirm), SaveSheet.FIELD)

    def _confirm(self, product: Product, path: Path) -> None:
        desk = self.desk

        def save() -> None:
            desk.close_sheet()
            product.save(path)

        doubts = losses(desk.session.world, path) if product.save == self._save_maze else []
        doubts = [f"A {path.suffix} file cannot hold {'; '.join(doubts)}."] if doubts else []
        if path.exists() and not (
            product.save == self._save_run and path.resolve() in self.own_files
        ):
            doubts.append(f"{path.name} already exists, and would be replaced.")
        if doubts:
            back = Action("Cancel", partial(desk.show, desk.sheet, SaveSheet.FIELD))
            desk.show(
                Question(desk, "Save anyway?", " ".join(doubts), Action("Save anyway", save), back),
                back.label,
            )
        else:
            save()

    def _write(self, path: Path, job: Callable[[], object], holds_maze: bool = False) -> None:
        desk, document, world = self.desk, self.desk.document, self.desk.session.world

        def done(_: object) -> None:
            desk.notify(f"Saved {path}")
            if holds_maze:
                desk.preferences.remember(path)
                self.own_files.add(path.resolve())
                if desk.document is document and desk.session.world.maze is world.maze:
                    document.drop_draft()

        self.saving = [
            *(future for future in self.saving if not future.done()),
            desk.later(job, done),
        ]

    def _save_run(self, path: Path) -> None:
        mode = self.modes.current
        with mode.hold():
            copy = saving.Copy.of(mode.session)
        self._write(path, partial(copy.write, path), holds_maze=mode.session is self.desk.session)

    def _save_maze(self, path: Path) -> None:
        world = self.desk.session.world
        self._write(path, partial(save_world, world, path), holds_maze=not losses(world, path))

    def _curves(self) -> dict[str, Curve]:
        curves = {series.label: series.run.curve for series in self.modes.current.series()}
        if not any(curve.episodes for curve in curves.values()):
            raise WorldError("There is no curve to save until an episode has ended.")
        return curves

    def _save_curves(self, path: Path) -> None:
        self._write(path, partial(exports.write_curves, path, self._curves()))

    def _save_figure(self, path: Path) -> None:
        world = self.modes.current.series()[0].run.now
        self._write(path, partial(exports.draw_curves, path, world, self._curves()))

    def _save_policy(self, path: Path) -> None:
        with self.modes.current.hold():
            exports.write_policy(path, self.desk.playback.trials()[0].run)
        self.desk.notify(f"Saved {path}")

    def _film(self, path: Path) -> None:
        self._animation = recording.Animation(path)
        self.desk.notify("Recording for eight seconds…")

    def capture(self) -> None:
        """Called in each frame, before any dialog or notice is drawn."""
        surface = self.desk.canvas.surface
        if path := self._picture:
            self._picture = None
            self._write(path, partial(recording.write_picture, path, surface.copy()))
        if (animation := self._animation) and time.monotonic() >= self._next_frame_at:
            self._next_frame_at = time.monotonic() + recording.FRAME_SECONDS * 0.92
            animation.add(surface)
            if len(animation.frames) == recording.FRAMES:
                self._animation = None
                self._write(animation.path, animation.write)
