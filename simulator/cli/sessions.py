"""Starts a session from a maze, or takes one up again from a saved run."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from simulator.world.world import World

from .agent_options import GivenSettings, split_agent
from .options import WorldOptions

if TYPE_CHECKING:
    from simulator.lab.session import Session


def open_session(
    maze: str,
    options: WorldOptions,
    seed: int,
    agent: str | None = None,
    settings: GivenSettings = (),
    plugins: tuple[str, ...] = (),
    *,
    solvable: bool = True,
    rewindable: bool = True,
) -> "Session":
    from simulator.lab.saving import is_saved_run

    if is_saved_run(Path(maze)):
        return resume_session(Path(maze), options, seed, agent, settings, plugins, rewindable)
    world = options.load(maze)
    if solvable:
        world.check_learnable()
    return begin_session(world, seed, agent, settings, plugins, rewindable)


def begin_session(
    world: World,
    seed: int,
    agent: str | None,
    settings: GivenSettings,
    plugins: tuple[str, ...],
    rewindable: bool,
) -> "Session":
    from simulator.lab.plugins import kind_named, load_plugin
    from simulator.lab.session import Session

    loaded = [*map(load_plugin, plugins)]
    if agent and split_agent(agent)[1]:
        raise click.UsageError(f"{agent}: here, give each setting with --set KEY=VALUE")
    kind = kind_named(agent or "q-learning", loaded)
    session = Session.begin(world, kind, seed, dict(settings), rewindable)
    session.offer(loaded)
    return session


def resume_session(
    path: Path,
    options: WorldOptions,
    seed: int,
    agent: str | None,
    settings: GivenSettings,
    plugins: tuple[str, ...],
    rewindable: bool,
) -> "Session":
    """Options change the run from here on."""
    from simulator.lab.plugins import Plugin, kind_named, load_plugin
    from simulator.lab.saving import load_session
    from simulator.lab.session import is_same_problem
    from simulator.world.formats import world_to_toml

    loaded = [*map(load_plugin, plugins)]
    kind = kind_named(agent, loaded) if agent else None
    session = load_session(
        path, rewindable, [kind, *loaded] if isinstance(kind, Plugin) else loaded
    )
    if seed and seed != session.seed:
        raise click.UsageError(
            f"{path} goes on with its own seed, {session.seed}: leave out --seed"
        )
    if kind:
        session.settings[kind.name] = {} if kind.name in session.trials else dict(settings)
        session.switch(kind)
    world = options.applied_to(session.world)
    if not is_same_problem(world, session.world):
        raise click.UsageError(
            f"{path} was learned with other rewards or bins: start a new run to change them"
        )
    if world_to_toml(world) != world_to_toml(session.world):
        world.check_learnable()
        session.change_world(world)
    learner = session.run.learner
    if not learner.kind.parse(dict(settings)).items() <= learner.settings.chosen.items():
        session.trial.tune(dict(settings))
    return session
