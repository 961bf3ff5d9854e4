"""Scores a policy by trying it, where no table of cells describes the robot."""

import copy
import math
from typing import Any, NamedTuple, cast

import numpy as np

from agents.approximate.weights import HasWeights
from agents.belief.agent import Belief
from agents.compiled import compilable, compiled
from agents.exploration import best_action
from agents.kind import Sight
from agents.protocol import Agent, Floats, Step
from simulator.world.rewards import REWARDS, move_reward
from simulator.world.world import World

from .. import loop
from ..loop import AGENT_PICKS, MOVE_COLUMNS, Notes, Orders, Progress
from ..rigging.bins import Binned, bins_of
from ..rigging.bodies import body_for
from ..run import ENDLESS, SOURCES, Run

EPISODES = 1000
PATIENCE = 20  # times the shortest route and the maze's size; then an episode counts as stuck
MOVES_PER_EPISODE = 1000  # on average: fewer episodes are played if they are longer
SEED = 0  # the same luck for every policy, and none of the run's


class Estimate(NamedTuple):
    value: float
    error: float  # the standard error of that mean
    episodes: int
    stuck: int


@compilable
class Lookup(NamedTuple):
    q: Floats

    def act(self, state: int, rng: np.random.Generator) -> int:
        return best_action(self.q[state], rng)

    def learn(self, step: Step) -> None:
        pass


@compilable
class Greedy(NamedTuple):
    function: Any
    actions: int

    def act(self, state: int, rng: np.random.Generator) -> int:
        self.function.forward(state)
        return best_action(self.function.outputs[: self.actions], rng)

    def learn(self, step: Step) -> None:
        pass


@compilable
class Marked(NamedTuple):
    """Adds up an episode's discounted return."""

    agent: Any
    gamma: float
    tally: Floats  # the return, the discount so far, and whether time ran out

    def act(self, state: int, rng: np.random.Generator) -> int:
        return int(self.agent.act(state, rng))

    def learn(self, step: Step) -> None:
        self.agent.learn(step)
        tally = self.tally
        tally[0] += tally[1] * step.reward
        tally[1] *= self.gamma
        tally[2] = step.cut_off


def needs_rollouts(run: Run) -> bool:
    return run.world.continuous is not None or run.learner.kind.sees is Sight.WALLS


def understudy(run: Run) -> object:
    """A copy of the agent that keeps to its best guess. The run can go on meanwhile."""
    agent = run.learner.agent
    if isinstance(agent, Belief):
        return agent.afresh
    if isinstance(agent, HasWeights):
        return Greedy(copy.deepcopy(agent.function), run.learner.settings.task.actions)
    table = Lookup(np.array(agent.action_values(), float, order="C"))
    return Binned(cast(Agent, table), bins_of(run.world))


def roll_out(world: World, player: object, episodes: int = EPISODES) -> Estimate:
    """The mean return from the start. As in exact scores, getting stuck counts as the cap.

    NaN for a lost robot whose maze is too large for two episodes.
    """
    maze, gamma, is_lost = world.maze, world.gamma, isinstance(player, Belief)
    # A lost robot's move costs time for every cell.
    budget = episodes * MOVES_PER_EPISODE / (max(maze.states / 256, 1) if is_lost else 1)
    if is_lost and 2 * (maze.shortest_path or 0) > budget:
        return Estimate(math.nan, math.nan, 0, 0)
    enough = PATIENCE * ((maze.shortest_path or 0) + maze.width + maze.height)
    enough = max(enough, math.ceil(PATIENCE / (1 - gamma))) if gamma < 1 else enough
    cap = min(enough, world.episode_cap)
    rest = min(move_reward(REWARDS[world.reward], world.pay), 0.0) * (world.episode_cap - cap)
    marked = Marked(player, gamma, np.zeros(3))
    notes = Notes(np.zeros(maze.states, np.int64), np.zeros((1, MOVE_COLUMNS)), np.zeros((1, 2)))
    arguments = (
        cast(Agent, marked),
        body_for(world, needs_sensors=is_lost),
        notes,
        Progress(world.start),
        Orders(world.start, cap, ENDLESS, 1, AGENT_PICKS, np.zeros(1, bool)),
        np.random.default_rng(SEED),
    )
    play = compiled(loop.advance, arguments, SOURCES)
    returns: list[float] = []
    moves = stuck = 0
    while len(returns) < 2 or (len(returns) < episodes and moves < budget):
        marked.tally[:] = 0, 1, 0
        moves += play(*arguments).moves
        total, _, ran_out = marked.tally
        stuck += bool(ran_out) and world.episodic
        returns.append(total + rest * ran_out * (gamma == 1))
    spread = float(np.std(returns) / math.sqrt(len(returns) - 1))
    return Estimate(float(np.mean(returns)), spread, len(returns), stuck)
