"""How far the greedy policy is from optimal, scored now and then as a run goes on."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from functools import partial

import numpy as np

from agents.kind import Sight
from agents.protocol import Counts
from simulator.world.world import World

from ..background import result_of
from ..run import Run
from . import oracle
from .rollouts import needs_rollouts, roll_out, understudy

NEAR_ENOUGH = 0.05
GROWTH = 0.06  # scores are this far apart, as a share of the moves so far
ROLLOUTS = 100  # episodes, where a score cannot be exact
LONGEST_WAIT = 15  # seconds

Probe = tuple[int, Future[float] | float]  # a move, and the gap there


class Gaps:
    def __init__(self, known: Iterable[Probe] = ()) -> None:
        self._probes = list(known)
        self._last: tuple[World, bytes] | None = None

    def next_due(self, world: World) -> int:
        if not self._probes:
            return 0
        last = self._probes[-1][0]
        return last + max(int(last * GROWTH), world.maze.states // 4, 10)

    def probe(self, run: Run) -> None:
        if needs_rollouts(run):
            self._probe_by_rollouts(run)
            return
        world, policy = run.now, run.agent.action_values().argmax(axis=1).astype(np.uint8)
        if self._last == (world, policy.tobytes()):
            gap = self._probes[-1][1]
        else:
            optimum = oracle.ask(world)
            gap = oracle.worker.submit(
                partial(_gap, world, partial(_exact, world, policy), optimum)
            )
        self._last = world, policy.tobytes()
        self._probes.append((run.progress.moves, gap))

    def _probe_by_rollouts(self, run: Run) -> None:
        """Against the optimum of a robot that is on cells and knows which."""
        world, moves = run.now, run.progress.moves
        # A lost robot learns nothing, so its score changes only with its settings or its world.
        is_lost = run.learner.kind.sees is Sight.WALLS
        key = (world, repr(run.learner.settings.chosen).encode()) if is_lost else None
        if key and key == self._last:
            gap = self._probes[-1][1]
        else:
            player, optimum = understudy(run), oracle.ask(world)
            gap = oracle.worker.submit(
                partial(_gap, world, lambda: roll_out(world, player, ROLLOUTS).value, optimum)
            )
        self._last = key
        self._probes.append((moves, gap))

    def forget_after(self, move: int) -> None:
        if self._probes and self._probes[-1][0] > move:
            dropped = {gap for at, gap in self._probes if at > move and isinstance(gap, Future)}
            self._probes, self._last = [probe for probe in self._probes if probe[0] <= move], None
            for gap in dropped - {gap for _, gap in self._probes}:
                gap.cancel()

    def scored(self, up_to: int) -> list[tuple[int, float]]:
        """The moves and gaps that are ready. A gap is a share of the optimal value."""
        found = []
        for place, (move, pending) in enumerate(self._probes):
            if move > up_to:
                break
            gap = pending if isinstance(pending, float) else result_of(pending)
            if gap is not None and gap is not pending:
                self._probes[place : place + 1] = [(move, gap)]
            if gap is not None and math.isfinite(gap):
                found.append((move, gap))
        return found

    def copy(self) -> "Gaps":
        return Gaps(self._probes)

    def all_scored(self, up_to: int) -> list[tuple[int, float]]:
        """Waits for those that are not ready, but not for the backlog of a huge maze."""
        wait([gap for _, gap in self._probes if isinstance(gap, Future)], LONGEST_WAIT)
        return self.scored(up_to)

    def first_near(self, up_to: int) -> int | None:
        return next((move for move, gap in self.scored(up_to) if gap <= NEAR_ENOUGH), None)


def _exact(world: World, policy: Counts) -> float:
    from .scoring import policy_value

    return policy_value(world, policy)


def _gap(world: World, score: Callable[[], float], optimum: Future[oracle.Answers | None]) -> float:
    from .scoring import shortfall

    answers = optimum.result()  # asked first, of the same worker
    return shortfall(score(), float(answers.best.values[world.start])) if answers else np.nan
