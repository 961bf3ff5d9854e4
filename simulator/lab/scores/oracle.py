"""The exact answers for a world, worked out in the background for whoever is watching."""

from concurrent.futures import Future
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary, ref

from agents.protocol import Floats
from simulator.world.world import World

from ..background import Worker, result_of

if TYPE_CHECKING:
    from agents.planning.planner import Plan

worker = Worker(patient=True)


class Answers(NamedTuple):
    best: "Plan"
    q: Floats
    quickest: "Plan"  # its values are minus the expected moves


_asked: WeakKeyDictionary[World, Future[Answers | None]] = WeakKeyDictionary()


def ask(world: World) -> Future[Answers | None]:
    if world not in _asked:
        wanted = ref(world)  # a dragged slider leaves many worlds that nobody wants any more
        _asked[world] = worker.submit(lambda: _work_out(wanted()))
    return _asked[world]


def answers(world: World) -> Answers | None:
    """None until they are ready."""
    return result_of(ask(world))


def fewest_moves(world: World) -> float | None:
    """The best possible mean length of an episode."""
    known = answers(world)
    moves = -float(known.quickest.values[world.start]) if known else 0.0
    return moves if moves > 0 else None


def _work_out(world: World | None) -> Answers | None:
    from . import scoring

    if world is None:
        return None
    best = scoring.solve(world)
    return Answers(best, scoring.action_values(world, best), scoring.quickest_plan(world, best))
