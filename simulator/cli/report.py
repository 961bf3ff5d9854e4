"""What a run has learned, beside the best possible."""

import math
from typing import TYPE_CHECKING

import click

from .output import describe, plan_fields, print_json, print_policy

if TYPE_CHECKING:
    from simulator.lab.run import Run


def print_report(run: "Run", seconds: float, as_json: bool) -> None:
    from simulator.lab import scoring

    world, kind, progress = run.now, run.learner.kind, run.progress
    learned = scoring.greedy_plan(world, run.learner.agent)
    value = scoring.policy_value(world, learned.policy)
    optimal = float(scoring.solve(world).values[world.start])
    if as_json:
        totals = {"agent": kind.name, "steps": progress.moves, "episodes": progress.episodes}
        scores = {"policy_value": value, "optimal_value": optimal, "seconds": seconds}
        print_json(totals | plan_fields(world, learned) | scores)
        return
    print_policy(world, learned)
    click.echo(f"{kind.title} on {describe(world)}")
    click.echo(f"{progress.moves:,} moves and {progress.episodes:,} episodes in {seconds:.3g} s.")
    click.echo(f"Greedy policy {value:.6g}, best possible {optimal:.6g}{verdict(value, optimal)}")


def verdict(value: float, optimal: float) -> str:
    if optimal == 0 or math.isnan(optimal):
        return "."
    gap = (optimal - value) / abs(optimal)
    if gap >= 1:
        return ": it does not find the goal reliably yet. Try more --steps."
    return ": optimal." if gap < 1e-9 else f": {gap:.2%} short."
