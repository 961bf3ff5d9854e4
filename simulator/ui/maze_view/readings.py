"""What a run can show of each cell, as arrays over a slice of the states."""

import numpy as np

from agents.insight import ENDING, FollowsPolicy, Predicts
from agents.planning.model import highest
from agents.protocol import Flags, Floats
from simulator.lab.run import Run
from simulator.lab.scores import oracle
from simulator.lab.scores.estimate_errors import exact_values
from simulator.world.maze import Direction


class Readings:
    def __init__(self, run: Run) -> None:
        self.run, self.agent, self.world = run, run.agent, run.now

    def q(self, states: slice) -> Floats:
        """NaN where the agent has nothing to say yet: it was never there, and has no preference."""
        q = self.agent.action_values(states)
        informed = (self.run.notes.visits[states] > 0) | (highest(q) > -highest(-q))
        shown = informed & ~self.world.dynamics.terminal[states]
        return np.where(shown[:, None], q, np.nan)

    def values(self, states: slice) -> Floats:
        return highest(self.q(states))

    def best_moves(self, states: slice) -> Flags:
        """All that tie; none where all four do."""
        q = self.q(states)
        best = q == highest(q)[:, None]
        return np.asarray(best & ~best.all(axis=1, keepdims=True))

    def log_visits(self, states: slice) -> Floats:
        visits = self.run.notes.visits[states]
        return np.asarray(np.log10(np.where(visits > 0, visits, np.nan)))

    def errors(self, states: slice) -> Floats:
        values, exact = self.values(states), exact_values(self.run)
        return np.asarray(np.abs(values - (np.nan if exact is None else exact[states])))

    def wrong_moves(self, states: slice) -> Flags:
        best, exact = self.best_moves(states), oracle.answers(self.world)
        if exact is None or isinstance(self.agent, FollowsPolicy):
            return np.zeros(len(best), bool)
        top = exact.best.values[states][:, None]
        is_right = (exact.q[states] >= top - 1e-9 * np.abs(top)) | np.isnan(top)
        return np.asarray((best & ~is_right).any(axis=1))

    def as_told(self, states: slice) -> Floats:
        """[state, action]: the learned chance that a command gets to the next cell that way."""
        assert isinstance(self.agent, Predicts)
        successors, chances = self.agent.predictions(states)
        maze = self.world.maze
        here = np.arange(*states.indices(maze.states))
        beside = here[:, None] + [maze.state(side.offset) for side in Direction]
        ends = self.world.dynamics.terminal[beside.clip(0, maze.states - 1)]
        wanted = np.where(ends, ENDING, beside)
        return np.asarray((chances * (successors[:, None, :] == wanted[..., None])).sum(axis=2))
