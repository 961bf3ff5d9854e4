"""The learning curves: moves per episode, or how far the greedy policy is from the best."""

from functools import partial
from typing import NamedTuple

import numpy as np
from pygame import Rect

from simulator.lab import oracle
from simulator.lab.estimate_errors import EstimateErrors
from simulator.lab.gaps import NEAR_ENOUGH, Gaps
from simulator.lab.rollouts import needs_rollouts
from simulator.lab.run import Run
from simulator.world.world import World

from ..canvas import PADDING, take_top
from ..desk import Desk
from ..keys import Action
from ..theme import HEADING, TINY, Colour
from .plot import Line, compact, draw_plot

# A logarithmic axis has no 0, and a policy that gets stuck is off the scale.
GAP_RANGE, SMALLEST_ERROR = (1e-3, 10.0), 1e-4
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
        scored = np.array(self.gaps.scored(self.run.progress.moves) if self.gaps else []).reshape(
            -1, 2
        )
        moves, scores = scored[scored[:, 0] > 0].T
        return Line(moves, scores.clip(lowest, highest), self.colour)


def best_label(series: list[Series]) -> str:
    """The exact optimum is that of a robot which is on a cell, and knows which."""
    if any(each.run.world.continuous for each in series):
        return "Best on cells"
    return (
        "Best if not lost" if any(needs_rollouts(each.run) for each in series) else "Best possible"
    )


class Chart:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.showing = "moves"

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
        canvas = self.desk.canvas
        canvas.box(rect, canvas.theme.card)
        room = rect.inflate(-2 * PADDING, -20)
        scored = [each for each in series if each.gaps]
        if scored and all(each.is_passive for each in scored):
            self._draw_errors(rect, scored, keyed)
            return
        self._draw_tabs(take_top(room, 20))
        key = take_top(room, 16, 6)
        if self.showing == "moves":
            best = oracle.fewest_moves(world) if world else None
            lines = [Line(*each.run.curve.points(), each.colour) for each in series]
            draw_plot(canvas, room, lines, best, "episode", smooth=True)
            entries = [(each.label, each.colour) for each in series if keyed]
            entries += (
                [
                    (
                        f"{best_label(series)} {best:,.{best < 100 and best % 1 > 1e-6:d}f}",
                        canvas.theme.good,
                    )
                ]
                if best
                else []
            )
        else:
            entries = self._draw_gaps(room, [each for each in scored if not each.is_passive], keyed)
        if not any(each.run.progress.episodes for each in series) and self.showing == "moves":
            waiting = (
                "No episode has ended yet"
                if not world or world.episodic
                else "This world has no episodes"
            )
            entries.append((waiting, canvas.theme.card))
        self._draw_key(key, entries)

    def _draw_key(self, row: Rect, entries: list[tuple[str, Colour]]) -> None:
        canvas = self.desk.canvas
        fits = sum(canvas.width(label, TINY) + 24 for label, _ in entries) <= row.width
        widest = None if fits else row.width / len(entries) - 22
        for label, colour in entries:
            canvas.disc((row.left + 4, row.centery), 4, colour)
            at = (row.left + 12, row.centery)
            row.left = (
                canvas.text(label, at, TINY, canvas.theme.muted, "midleft", widest).right + 10
            )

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
