"""Everything that decides how a run goes on. Rewinding and saving both use it."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

from agents.memory import Arrays, arrays_of, copy_in, copy_out
from agents.parameters import Settings, Value
from agents.protocol import Agent, Counts, Floats
from simulator.world.maze import WorldError
from simulator.world.world import World

from ..loop import Progress
from ..luck import state_of
from ..plugins import blaming
from ..rigging.briefing import task_for
from ..run import Run
from ..scores.curve import Curve


class Memory(NamedTuple):
    agent: Agent
    visits: Counts
    recent: Floats


def memory_of(run: Run) -> Memory:
    return Memory(run.learner.agent, run.notes.visits, run.notes.recent)


def size_of(run: Run) -> int:
    return sum(array.nbytes for array in arrays_of(memory_of(run)).values())


@dataclass(frozen=True)
class Snapshot:
    chosen: Mapping[str, Value]
    progress: Progress
    curve: Curve
    seconds: float
    luck: Mapping[str, Any]
    arrays: Arrays

    @classmethod
    def of(cls, run: Run) -> "Snapshot":
        chosen, luck = run.learner.settings.chosen, state_of(run.rng)
        return cls(chosen, run.progress, run.curve, run.seconds, luck, copy_out(memory_of(run)))

    def restore(self, run: Run, world: World) -> None:
        settings = run.learner.settings
        if world is not run.world or self.chosen != settings.chosen:
            task = settings.task if world is run.world else task_for(world)
            run.learner.rebuild(Settings(task, self.chosen))
        copy_in(memory_of(run), self.arrays)
        run.rng.bit_generator.state = self.luck
        run.world, run.curve, run.seconds = world, self.curve, self.seconds
        run.publish(self.progress)


def transplanted(run: Run, world: World, seed: int) -> Run:
    """A new run in a world of the same size, with a copy of this one's agent."""
    kind, chosen = run.learner.kind, run.learner.settings.chosen
    new = Run.begin(world, kind, seed, kind.without_sources(chosen))
    new.tune(chosen)
    if isinstance(run.learner.agent, tuple):
        theirs, ours = arrays_of(run.learner.agent), arrays_of(new.learner.agent)
        if any(theirs[name].shape != array.shape for name, array in ours.items()):
            raise WorldError(
                f"{kind.title} learned in another kind of world, and does not fit here."
            )
        copy_in(new.learner.agent, theirs)
    else:
        with blaming():
            new.learner.agent = deepcopy(run.learner.agent)
        new.tune({})
    return new
