"""Brings mazes and runs into the window, and takes work out of it."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from simulator.lab import exports, saving
from simulator.lab.curve import Curve
from simulator.lab.robot.journal import Record, is_journal, read_journal
from simulator.lab.session import Session
from simulator.world.formats import load_world, losses, save_world
from simulator.world.generators import generate
from simulator.world.maze import WorldError
from simulator.world.world import World

from . import recording
from .desk import Desk
from .keys import Action
from .modes.switcher import Switcher
from .sheets.dialog import Question
from .sheets.files import OpenSheet, Product, SaveSheet
from .sheets.gallery import Gallery, Recipe
from .theme import ASSETS

MAZE_SUFFIXES = (".toml", ".txt", ".maz", ".num", ".png")


class Filing:
    def __init__(self, desk: Desk, modes: Switcher) -> None:
        self.desk, self.modes = desk, modes
        self.recipe = Recipe(desk.session.seed)
        self.own_files: set[Path] = (
            set()
        )  # opened or saved here, and so replaced without a question
        self.saving: list[Future[Any]] = []
        self._animation: recording.Animation | None = None
        self._next_frame_at = 0.0
        self._picture: Path | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._animation or self._picture)

    def buttons(self) -> list[Action]:
        desk = self.desk

        def show_gallery() -> None:
            desk.show(Gallery(desk, self.recipe, self.open, self.new_maze))

        def ask_what_to_open() -> None:
            desk.show(OpenSheet(desk, self.open), OpenSheet.FIELD)

        return [
            Action("Mazes", show_gallery, "g", "Built-in mazes, your drafts, and the generator"),
            Action("New", self.new_maze, "n", "Another random maze"),
            Action("Open", ask_what_to_open, "ctrl+o", "A maze file or a saved run"),
            Action(
                "Save", self.ask_what_to_save, "ctrl+s", "The run, the maze, a picture, the curves"
            ),
        ]

    def new_maze(self) -> None:
        recipe, world = self.recipe, self.desk.session.world
        recipe.seed += 1
        width, height = recipe.size or (max(world.maze.width, 4), max(world.maze.height, 4))
        rules = replace(world.with_reward(world.reward), discount=None, changes=(), description="")
        job = partial(generate, width, height, recipe.seed, recipe.kind)
        self.desk.later(job, lambda maze: self._start(replace(rules, maze=maze)))

    def open(self, path: Path) -> None:
        def read() -> Session | World | Record:
            if is_journal(path):
                return read_journal(path)
            if saving.is_saved_run(path):
                return saving.load_session(path, plugins=[*self.desk.session.plugins.values()])
            return load_world(path)

        self.desk.close_sheet()
        self.desk.later(read, partial(self._opened, path))

    def _opened(self, path: Path, work: Session | World | Record) -> None:
        desk = self.desk
        if isinstance(work, Record):
            self.modes.current.take_journal(work)
            return
        if isinstance(work, Session):
            desk.replace_session(lambda: work)
            self.own_files = {path.resolve()}
        else:
            self._start(work)
        if path.parent == desk.document.folder:
            desk.document.draft, desk.document.has_draft = path, True
        elif not path.is_relative_to(ASSETS):
            desk.preferences.remember(path)

    def _start(self, world: World) -> None:
        desk = self.desk
        desk.replace_session(lambda: desk.session.start_over(world))
        self.own_files = set()
        try:
            world.check_learnable()
        except WorldError as error:
            desk.playback.stop()
            desk.notify(f"{str(error).partition('. ')[0]}. You can mend it in Edit.", is_error=True)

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
