"""Moves per episode, for any number of episodes in a fixed amount of memory."""

from dataclasses import dataclass, field

import numpy as np

from agents.protocol import Floats

# Episodes before each stretch: 0, 1, 2, ... 100, and then about 2% more each time.
EDGES = np.concatenate([np.arange(100), np.geomspace(100, 1e18, 1900).round().astype(np.int64)])
LEARNING_EPISODES = 50
RECENT_EPISODES = 100


@dataclass(frozen=True)
class Curve:
    """Every early episode is a point. Later points are means over ever longer stretches, so the
    curve keeps its detail on a logarithmic axis."""

    totals: Floats = field(default_factory=lambda: np.zeros(0))
    episodes: int = 0
    recent_returns: tuple[float, ...] = ()

    def extended(self, moves: Floats, returns: Floats) -> "Curve":
        end = self.episodes + len(moves)
        first, last = np.searchsorted(EDGES, [self.episodes, end - 1], side="right") - 1
        starts = np.maximum(EDGES[first : last + 1] - self.episodes, 0)
        totals = np.concatenate([self.totals, np.zeros(last + 1 - len(self.totals))])
        totals[first:] += np.add.reduceat(moves, starts)
        recent = (*self.recent_returns, *returns[-RECENT_EPISODES:].tolist())
        return Curve(totals, end, recent[-RECENT_EPISODES:])

    def points(self) -> tuple[Floats, Floats]:
        """Each stretch's middle episode, counted from 1, and its mean moves."""
        edges = np.minimum(EDGES[: len(self.totals) + 1], self.episodes)
        return (edges[:-1] + 1 + edges[1:]) / 2, self.totals / np.diff(edges)

    def wasted_moves(self, best: float) -> float:
        """The moves of the first 50 episodes, beyond the best possible."""
        early = self.totals[:LEARNING_EPISODES]
        return float(early.sum() - len(early) * best)
