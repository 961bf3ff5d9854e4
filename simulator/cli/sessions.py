"""Starts a session from a maze, or takes one up again from a saved run."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from agents.catalogue import AnyKind
from agents.model_free.q_learning import Q_LEARNING
from simulator.world.formats import world_to_toml
from simulator.world.world import World

from .agent_options import AgentOptions
from .options import WorldOptions

if TYPE_CHECKING:
    from simulator.lab.session import Session


@dataclass(frozen=True)
class SessionMaker:
    options: WorldOptions
    seed: int
    who: AgentOptions
    rewindable: bool = True
    usual_agent: AnyKind = Q_LEARNING

    def open(self, maze: str, solvable: bool = True) -> "Session":
        from simulator.lab.files.saving import is_saved_run

        if is_saved_run(Path(maze)):
            return self.resume(Path(maze))
        world = self.options.load(maze)
        if solvable:
            world.check_learnable()
        return self.begin(world)

    def begin(self, world: World) -> "Session":
        from simulator.lab.session import Session

        (kind, plugins), settings = self.who.kinds(), dict(self.who.settings)
        session = Session.begin(
            world, kind or self.usual_agent, self.seed, settings, self.rewindable
        )
        session.offer(plugins)
        return session

    def resume(self, path: Path) -> "Session":
        """Options change the run from here on."""
        from simulator.lab.files.loading import load_session
        from simulator.lab.session import is_same_problem

        (kind, plugins), settings = self.who.kinds(), dict(self.who.settings)
        session = load_session(path, self.rewindable, plugins)
        if self.seed and self.seed != session.seed:
            raise click.UsageError(
                f"{path} goes on with its own seed, {session.seed}: leave out --seed"
            )
        if kind:
            session.settings[kind.name] = {} if kind.name in session.trials else settings
            session.switch(kind)
        world = self.options.applied_to(session.world)
        if not is_same_problem(world, session.world):
            raise click.UsageError(
                f"{path} was learned with other rewards or bins: start a new run to change them"
            )
        if world_to_toml(world) != world_to_toml(session.world):
            world.check_learnable()
            session.change_world(world)
        learner = session.run.learner
        if not learner.kind.parse(settings).items() <= learner.settings.chosen.items():
            session.trial.tune(settings)
        return session
