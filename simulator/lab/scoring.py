"""Exact scores, from the true model."""

import numpy as np

from agents.planning.evaluation import score
from agents.planning.planner import Plan, Planner
from agents.protocol import Agent, Counts, Floats
from simulator.world.rewards import REWARDS, move_reward
from simulator.world.specials import Pit
from simulator.world.world import World

from .briefing import naming_endless_rewards, true_model


def solve(world: World, method: str = "auto") -> Plan:
    with naming_endless_rewards(world):
        values, policy = Planner(true_model(world), world.gamma).solve(method)
    return Plan(as_shown(world, values), policy)


def as_shown(world: World, values: Floats) -> Floats:
    values = np.where(world.dynamics.terminal, world.final_values, values)
    values[world.no_footing] = np.nan
    return values


def quickest_plan(world: World) -> Plan:
    """The plan with the fewest expected moves, whatever the world's reward.

    A pit is no way to finish sooner: where there are pits, it counts the best policy's moves.
    """
    model = true_model(world)
    model = model._replace(rewards=np.full_like(model.rewards, -1.0))
    if world.maze.is_a(Pit).any():
        policy = solve(world).policy
        values = Planner(model.following(policy), 1.0).solve().values
    else:
        values, policy = Planner(model, 1.0).solve()
    values[world.no_footing] = np.nan
    return Plan(values, policy)


def greedy_plan(world: World, agent: Agent) -> Plan:
    """The agent's values and best guesses, with no value where the robot can never be."""
    q = agent.action_values()
    values = np.where(world.reachable, q.max(axis=1), np.nan)
    return Plan(as_shown(world, values), np.asarray(q.argmax(axis=1)))


def policy_value(world: World, policy: Counts) -> float:
    """What following the policy from the start is worth. Getting stuck counts as the cap."""
    cap = world.episode_cap
    stuck = min(move_reward(REWARDS[world.reward], world.pay), 0.0) * cap
    return score(true_model(world), policy, world.gamma, world.start, cap, stuck)
