"""Exact scores, from the true model."""

from dataclasses import replace

import numpy as np

from agents.planning.evaluation import score
from agents.planning.planner import Plan, Planner
from agents.protocol import Agent, Counts
from simulator.world.rewards import REWARDS
from simulator.world.world import World

from .briefing import true_model


def solve(world: World, method: str = "auto") -> Plan:
    plan = Planner(true_model(world), world.gamma).solve(method)
    plan.values[world.maze.solid.ravel()] = np.nan
    return plan


def quickest_plan(world: World) -> Plan:
    """The plan with the fewest expected moves, whatever the world's reward."""
    return solve(replace(world, reward="steps", discount=1.0))


def greedy_plan(world: World, agent: Agent) -> Plan:
    """The agent's values and best guesses, with no value where the robot can never be."""
    q = agent.action_values()
    values = np.where(np.isfinite(world.maze.goal_distances), q.max(axis=1), np.nan)
    values[world.dynamics.terminal] = 0
    return Plan(values, np.asarray(q.argmax(axis=1)))


def policy_value(world: World, policy: Counts) -> float:
    """What following the policy from the start is worth. Getting stuck counts as the cap."""
    cap = world.episode_cap
    stuck = 0.0 - REWARDS[world.reward].move_cost * cap
    return score(true_model(world), policy, world.gamma, world.start, cap, stuck)
