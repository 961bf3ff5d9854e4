"""mazebot train gym:NAME"""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from agents.model_free.q_learning import Q_LEARNING

from .agent_options import AgentOptions
from .extras import need_extra
from .options import WorldOptions
from .output import print_json

if TYPE_CHECKING:
    from simulator.lab.gym_run.run import GymRun

PREFIX = "gym:"
GYM_MOVES = 300_000


def begin_gym_run(maze: str, options: WorldOptions, seed: int, who: AgentOptions) -> "GymRun":
    need_extra("gymnasium", "gymnasium", maze)
    from simulator.lab.gym_run.run import GymRun

    for name, value in asdict(options).items():
        option = "goal" if name == "goals" else name.replace("_", "-")
        if name != "gamma" and value not in (None, ()) and value is not False:
            raise click.UsageError(f"{maze} has its own rules: leave out --{option}")
    kind = who.kinds()[0] or Q_LEARNING
    return GymRun(maze.removeprefix(PREFIX), kind, seed, dict(who.settings), options.gamma)


def print_gym_report(run: "GymRun", seconds: float, as_json: bool) -> None:
    from simulator.lab.gym_run.scoring import policy_of, returns_of
    from simulator.lab.plugins import has_values

    from .report import totals_of, work_done

    (greedy, optimal, margin), agent = returns_of(run), run.learner.agent
    if as_json:
        values = agent.action_values().max(axis=1).tolist()
        policy = policy_of(run)
        print_json(
            totals_of(run)
            | {
                "values": [v if has_values(agent) and math.isfinite(v) else None for v in values],
                "policy": [row.index(1) if 1 in row else None for row in policy.tolist()],
                "policy_value": greedy,
                "policy_value_margin": margin,
                "optimal_value": optimal,
                "seconds": seconds,
            }
        )
        return
    task = run.learner.settings.task
    click.echo(
        f"{run.learner.kind.title} on {run.body.name} "
        f"({task.states:,} states, {task.actions} actions, gamma {task.gamma:g})"
    )
    click.echo(work_done(run, seconds))
    beside = (
        f" ± {margin:.2g} in trials" if math.isnan(optimal) else f", best possible {optimal:.4g}"
    )
    click.echo(f"Mean return of the greedy policy {greedy:.4g}{beside}.")
