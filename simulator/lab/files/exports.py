"""Results as files for a report."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import wait
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from simulator.world.formats.files import write_atomically
from simulator.world.maze import LETTERS
from simulator.world.world import World

from ..run import Run
from ..scores import oracle
from ..scores.curve import EDGES, Curve

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_COLOURS = ("#0072b2", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # Okabe and Ito
BEST_COLOUR = "#009e73"


def as_text(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_text, row) for row in (header, *rows))
    write_atomically(path, text.getvalue().encode())


def write_curves(path: Path, curves: Mapping[str, Curve]) -> None:
    rows = [
        (label, EDGES[point] + 1, min(EDGES[point + 1], curve.episodes), mean)
        for label, curve in curves.items()
        for point, mean in enumerate(curve.points()[1].tolist())
    ]
    write_csv(path, ("agent", "first_episode", "last_episode", "mean_moves"), rows)


def write_policy(path: Path, run: Run) -> None:
    """The move is left empty where a passive agent's policy picks at random."""
    from ..scores.scoring import greedy_plan, moves_in

    world = run.now
    plan = greedy_plan(world, run.agent)
    shown = np.flatnonzero(np.isfinite(plan.values) & ~world.dynamics.terminal)
    letters = np.array([*LETTERS, ""])[moves_in(world, plan)[shown]]
    y, x = np.divmod(shown, world.maze.width)
    columns = (column.tolist() for column in (x, y, letters, plan.values[shown]))
    write_csv(path, ("x", "y", "move", "value"), zip(*columns, strict=True))


def plain(text: str) -> str:
    """matplotlib reads what lies between dollar signs as mathematics."""
    return text.replace("$", r"\$")


def write_figure(path: Path, figure: "Figure") -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=200)
    write_atomically(path, picture.getvalue())


def draw_curves(path: Path, world: World, curves: Mapping[str, Curve]) -> None:
    from matplotlib.figure import Figure

    wait([oracle.ask(world)])
    title, best = f"{world.maze.name}: {world.actuators.describe()}", oracle.fewest_moves(world)
    figure = Figure((6.4, 4), layout="constrained")
    axes = figure.subplots()
    for (label, curve), colour in zip(curves.items(), FIGURE_COLOURS, strict=False):
        axes.plot(*curve.points(), color=colour, linewidth=1.3, label=plain(label))
    if best:
        axes.axhline(best, color=BEST_COLOUR, linestyle="--", label=f"Best possible, {best:.4g}")
    axes.set(xscale="log", yscale="log", xlabel="Episode", ylabel="Moves", title=plain(title))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)
    write_figure(path, figure)
