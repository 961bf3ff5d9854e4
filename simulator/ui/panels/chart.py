"""The learning curves: moves per episode, or how far the greedy policy is from the best."""

from functools import partial
from typing import NamedTuple

import numpy as np
from pygame import Rect, Surface

from simulator.lab.run import Run
from simulator.lab.scores import oracle
from simulator.lab.scores.estimate_errors import EstimateErrors
from simulator.lab.scores.gaps import NEAR_ENOUGH, Gaps
from simulator.lab.scores.rollouts import needs_rollouts
from simulator.world.world import World

from ..canvas import PADDING, take_top
from ..desk import Desk
from ..keys import Action
from ..theme import HEADING, TINY, Colour
from .plot import Line, compact, draw_plot

# A logarithmic axis has no 0, and a policy that gets stuck is off the scale.
GAP_RANGE, SMALLEST_ERROR = (1e-3, 10.0), 1e-4
REDRAW_SECONDS = 0.1  # long curves are the slowest thing in a frame
TABS = 20
KEY_MARK = 20  # a dot and the gaps round it
HEADINGS = {
    "moves": ("MOVES PER EPISODE", "Exploring costs moves, so a curve can settle above the best"),
    "gap": ("FROM OPTIMAL", "How much worse the agent's best guesses are than the best policy"),
}


class Series(NamedTuple):
    label: str
    colour: Colour
    run: Run
    gaps: Gaps | None = None

    @property
    def is_passive(self) -> bool:
        return isinstance(self.gaps, EstimateErrors)

    def scores(self, lowest: float, highest: float) -> Line:
        known = self.gaps.scored(self.run.progress.moves) if self.gaps else []
        scored = np.array(known).reshape(-1, 2)
        moves, scores = scored[scored[:, 0] > 0].T
        return Line(moves, scores.clip(lowest, highest), self.colour)


def best_label(series: list[Series]) -> str:
    """The exact optimum is that of a robot which is on a cell, and knows which."""
    if any(each.run.world.continuous for each in series):
        return "Best on cells"
    is_lost = any(needs_rollouts(each.run) for each in series)
    return "Best if not lost" if is_lost else "Best possible"


def fair_share(widths: list[float], room: float) -> float | None:
    """The most that a key's label may take, so that only the longest are cut. None if all fit."""
    room -= KEY_MARK * len(widths)
    for place, width in enumerate(sorted(widths)):
        if width > (share := room / (len(widths) - place)):
            return share
        room -= width
    return None


class Chart:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.showing = "moves"
        self._picture: tuple[object, Surface] | None = None
        self._age = 0.0

    def show(self, name: str) -> None:
        self.showing = name

    @property
    def action(self) -> Action:
        other = "gap" if self.showing == "moves" else "moves"
        return Action("Other chart", partial(self.show, other), "o")

    def draw(
        self, rect: Rect, series: list[Series], world: World | None, keyed: bool = True
    ) -> None:
        """Without a world, there is no best possible to show."""
        canvas, scored = self.desk.canvas, [each for each in series if each.gaps]
        is_passive = bool(scored) and all(each.is_passive for each in scored)
        subject = (*rect, canvas, self.showing, world, *series)
        self._age += self.desk.seconds
        if self._picture is None or self._picture[0] != subject or self._age > REDRAW_SECONDS:
            canvas.box(rect, canvas.theme.card)
            room = rect.inflate(-2 * PADDING, -20)
            take_top(room, TABS)
            key = take_top(room, 16, 6)
            if is_passive:
                self._draw_errors(rect, scored, keyed)
            elif self.showing == "moves":
                self._draw_key(key, self._draw_moves(room, series, world, keyed))
            else:
                active = [each for each in scored if not each.is_passive]
                self._draw_key(key, self._draw_gaps(room, active, keyed))
            area = canvas.pixels(rect).clip(canvas.surface.get_rect())
            self._picture, self._age = (subject, canvas.surface.subsurface(area).copy()), 0.0
        canvas.surface.blit(self._picture[1], canvas.pixels(rect))
        if not is_passive:
            self._draw_tabs(rect.inflate(-2 * PADDING, -20).move_to(height=TABS))

    def _draw_moves(
        self, room: Rect, series: list[Series], world: World | None, keyed: bool
    ) -> list[tuple[str, Colour]]:
        canvas, best = self.desk.canvas, oracle.fewest_moves(world) if world else None
        lines = [Line(*each.run.curve.points(), each.colour) for each in series]
        draw_plot(canvas, room, lines, best, "episode", smooth=True)
        drawn = [each for each in series if each.run.progress.episodes]
        entries = [(each.label, each.colour) for each in drawn if keyed]
        if best:
            moves = f"{best:.3g}" if best < 100 else f"{best:,.0f}"
            entries.append((f"{best_label(series)} {moves}", canvas.theme.good))
        if world and not world.episodic:
            entries.append(("This world has no episodes", canvas.theme.card))
        elif not drawn:
            entries.append(("No episode has ended yet", canvas.theme.card))
        return entries

    def _draw_key(self, row: Rect, entries: list[tuple[str, Colour]]) -> None:
        canvas = self.desk.canvas
        widest = fair_share([canvas.width(label, TINY) for label, _ in entries], row.width + 8)
        for label, colour in entries:
            canvas.disc((row.left + 4, row.centery), 4, colour)
            at = (row.left + 12, row.centery)
            row.left = canvas.text(label, at, TINY, canvas.theme.muted, "midleft", widest).right + 8

    def _draw_errors(self, rect: Rect, series: list[Series], keyed: bool) -> None:
        room = self.desk.canvas.card(rect, "Error against the policy's exact values")
        if keyed:
            self._draw_key(take_top(room, 16, 6), [(each.label, each.colour) for each in series])
        draw_plot(
            self.desk.canvas,
            room,
            [each.scores(SMALLEST_ERROR, np.inf) for each in series],
            None,
            "move",
        )

    def _draw_gaps(self, room: Rect, series: list[Series], keyed: bool) -> list[tuple[str, Colour]]:
        canvas, lines = self.desk.canvas, [each.scores(*GAP_RANGE) for each in series]
        draw_plot(canvas, room, lines, NEAR_ENOUGH, "move", lambda gap: f"{compact(100 * gap)}%")
        entries = []
        for label, colour, run, gaps in series if keyed else ():
            near = gaps.first_near(run.progress.moves) if gaps else None
            entries.append((label if near is None else f"{label} by move {near:,}", colour))
        within = f"Within {NEAR_ENOUGH:.0%}"
        if any(needs_rollouts(each.run) for each in series):
            within += f" of the {best_label(series).lower()}, by rollouts"
        return [*entries, (within, canvas.theme.good)]

    def _draw_tabs(self, row: Rect) -> None:
        canvas = self.desk.canvas
        for name, (heading, help) in HEADINGS.items():
            tab = Rect(row.left, row.top, canvas.width(heading, HEADING), row.height)
            action = Action(heading, partial(self.show, name), "o", help)
            hovered = self.desk.widgets.area(heading, tab, action).hovered
            chosen = name == self.showing
            ink = canvas.theme.text if chosen or hovered else canvas.theme.muted
            canvas.text(heading, tab.topleft, HEADING, ink)
            if chosen:
                canvas.fill(Rect(tab.left, tab.top + 15, tab.width, 2), canvas.theme.accent)
            row.left = tab.right + 18
