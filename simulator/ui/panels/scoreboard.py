"""How each racer is doing."""

from statistics import fmean

from pygame import Rect

from agents.insight import figure
from simulator.lab.scores import oracle

from ..canvas import PADDING, Canvas, columns, take_left, take_top
from ..theme import HEADING, SMALL
from .chart import Series, best_label
from .plot import compact

HEADINGS = ("MOVES", "EPISODES", "WASTED", "RETURN", "WITHIN 5%", "TIME")
FOOTNOTE = "Wasted: moves beyond the {} in the first 50 episodes. Return: mean of the last 100."


def count(number: float) -> str:
    return (f"{number:,.0f}" if abs(number) < 1e7 else compact(number)).replace("-", "−")


def scores(series: Series) -> list[str]:
    run, best = series.run, oracle.fewest_moves(series.run.now)
    moves, episodes = run.progress.moves, run.progress.episodes
    near = series.gaps.first_near(moves) if series.gaps else None
    time = f"{run.seconds:,.1f} s" if run.seconds >= 1 else f"{1000 * run.seconds:.3g} ms"
    return [
        count(moves),
        count(episodes),
        count(round(run.curve.wasted_moves(best))) if best and episodes else "–",
        figure(fmean(run.curve.recent_returns)) if run.curve.recent_returns else "–",
        "–" if near is None else count(near),
        time if series.gaps else "–",
    ]


def draw_scoreboard(canvas: Canvas, rect: Rect, field: list[Series]) -> None:
    canvas.box(rect, canvas.theme.card)
    room, muted = rect.inflate(-2 * PADDING, -18), canvas.theme.muted
    footnote = FOOTNOTE.format(best_label(field).lower())
    canvas.text(footnote, room.bottomleft, SMALL._replace(size=11.5), muted, "bottomleft", room.w)
    height = min((room.height - 18) // (len(field) + 1), 30)
    for series in (None, *field):
        row = take_top(room, height)
        name = take_left(row, row.width - len(HEADINGS) * 70)
        if series:
            canvas.disc((name.left + 5, name.centery), 5, series.colour)
            canvas.text(series.label, name.move(16, 0).midleft, SMALL, None, "midleft", name.w - 16)
        else:
            canvas.text("SCOREBOARD", name.midleft, HEADING, muted, "midleft")
        for cell, text in zip(
            columns(row, len(HEADINGS), 0), scores(series) if series else HEADINGS, strict=True
        ):
            canvas.text(
                text,
                cell.midright,
                SMALL if series else HEADING,
                None if series else muted,
                "midright",
            )
