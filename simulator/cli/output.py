"""Results for programs and for people."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click
import numpy as np
from numpy.typing import NDArray

from simulator.world.formats.contest_text import draw_contest_text
from simulator.world.formats.files import write_atomically
from simulator.world.formats.writing import encode_world
from simulator.world.rewards import Pay
from simulator.world.world import World

if TYPE_CHECKING:
    from agents.planning.planner import Plan

WIDEST_DRAWING = 32  # cells


def print_json(value: object) -> None:
    if isinstance(value, dict):  # a score that does not exist is null
        value = {key: None if item != item else item for key, item in value.items()}
    click.echo(json.dumps(value, allow_nan=False))


def policy_letters(world: World, plan: "Plan", letters: str) -> NDArray[np.str_]:
    """A letter for each direction, and a last one for cells with no move to make."""
    from simulator.lab.scores.scoring import moves_in

    return np.array(list(letters))[moves_in(world, plan)]


def plan_fields(world: World, plan: "Plan") -> dict[str, object]:
    values = (plan.values + 0.0).astype(object)  # adding 0 turns −0 into 0
    values[~np.isfinite(plan.values)] = None
    letters = world.maze.north_first(policy_letters(world, plan, "NESW."))
    return {
        "values": world.maze.north_first(values).tolist(),
        "policy": ["".join(row) for row in letters.tolist()],
    }


def print_policy(world: World, plan: "Plan") -> None:
    if max(world.maze.width, world.maze.height) <= WIDEST_DRAWING:
        click.echo(draw_contest_text(world.maze, policy_letters(world, plan, "^>v< ")))


def describe(world: World) -> str:
    maze = world.maze
    reward = f"reward {world.reward}" if world.pay == Pay() else "its own rewards"
    facts = [f"{maze.width}x{maze.height}", world.actuators.describe()]
    facts += [world.continuous.describe()] if world.continuous else []
    facts += [f"sensor error {world.sensor_error:g}"] if world.sensor_error else []
    return f"{maze.name} ({', '.join(facts)}, {reward}, gamma {world.gamma:g})"


def check_replaceable(path: Path, is_ours: Callable[[Path], bool], force: bool) -> None:
    """Before any work: earlier output of the same kind may be replaced, other files may not."""
    if not path.parent.is_dir():
        raise click.UsageError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_file() and path.stat().st_size and not force and not is_ours(path):
        raise click.UsageError(f"{path} holds something else: choose another name, or add --force")


def write_world(world: World, path: Path, form: str | None, force: bool) -> None:
    """Another maze may be somebody's work, so only the very same bytes are replaced unasked."""
    data, lost = encode_world(world, path, form)
    check_replaceable(
        path, lambda old: old.stat().st_size == len(data) and old.read_bytes() == data, force
    )
    write_atomically(path, data)
    click.echo(f"Wrote {path}.", err=True)
    if lost:
        click.echo(f"It cannot hold {'; '.join(lost)}. A .toml file holds everything.", err=True)
