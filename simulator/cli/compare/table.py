"""The printed summary."""

import math
from collections.abc import Sequence
from itertools import groupby

import click
import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from simulator.lab.experiments.results import Group, mean_and_margin
from simulator.lab.scores.curve import LEARNING_EPISODES
from simulator.world.specials import Pit

from ..output import describe

HEADINGS = ("Greedy policy", "Short by", "Within 5%", "After moves", "Wasted moves")


def print_table(groups: Sequence[Group]) -> None:
    console = Console(highlight=False, width=200)  # a narrow terminal wraps, but cuts nothing off
    for place, found in groupby(groups, lambda group: group.place):
        field = list(found)
        best = field[0].outcomes[0].optimal_value
        click.echo(f"{describe(place.world)}: best possible {best:.6g}")
        table = Table("Agent", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for heading in HEADINGS:
            table.add_column(heading, justify="right")
        for group in field:
            table.add_row(Text(group.entry.label), *cells(group))
        console.print(table, "")
    click.echo("Means ± 95% confidence; the moves until within 5% of optimal are a median.")
    click.echo(f"Wasted: moves beyond the best possible in the first {LEARNING_EPISODES} episodes.")
    if any(is_cut_short(group) for group in groups):
        click.echo(f"* Some runs finished fewer than {LEARNING_EPISODES}, and count only those.")
    if any(group.place.world.maze.is_a(Pit).any() for group in groups):
        click.echo("A pit ends an episode early, so wasted moves can be negative.")


def is_cut_short(group: Group) -> bool:
    has_waste = not np.isnan(group.scores("wasted_moves")).any()
    return has_waste and bool(group.scores("episodes").min() < LEARNING_EPISODES)


def cells(group: Group) -> list[str]:
    def estimate(name: str, form: str, margin_form: str) -> str:
        mean, margin = map(float, mean_and_margin(group.scores(name)))
        spread = "" if math.isnan(margin) else f" ± {round(margin, 9):{margin_form}}"
        return "–" if math.isnan(mean) else f"{mean:{form}}{spread}"

    median, gap = group.median_until_near, group.scores("gap").mean()
    is_large = abs(group.scores("policy_value").mean()) >= 1000
    return [
        estimate("policy_value", *((",.0f", ",.0f") if is_large else (".4g", ".3g"))),
        "–" if math.isnan(gap) else f"{gap:,.1%}",
        f"{np.isfinite(group.moves_until_near).sum()} of {len(group.outcomes)}",
        f"{median:,.0f}" if math.isfinite(median) else "–",
        estimate("wasted_moves", ",.0f", ",.0f") + "*" * is_cut_short(group),
    ]
