"""Describes a world in the agents' terms: numbers and arrays, with no maze in them."""

from dataclasses import replace

import numpy as np

from agents.planning.model import Model
from agents.protocol import Floats, Layout, Task
from simulator.world.actuators import MOTIONS, STILL, Actuators
from simulator.world.maze import Direction, Maze
from simulator.world.world import World


def true_model(world: World) -> Model:
    chances, arrivals, rewards, terminal, _ = world.dynamics
    one_row = np.zeros(len(terminal), np.int32)
    return Model(arrivals, chances[None], one_row, rewards @ chances.T, terminal)


def task_for(world: World) -> Task:
    _, arrivals, rewards, terminal, _ = world.dynamics
    playable = ~terminal[:, None]
    ends = terminal[arrivals]
    best_reward = float(rewards.max(where=playable & ~ends, initial=0.0))
    best_final_reward = float(rewards.max(where=playable & ends, initial=0.0))
    # Standing still at the start costs that move's penalty, and delays the goal's payment.
    delayed = best_final_reward * world.gamma ** (world.maze.shortest_path or 0)
    penalty = max(-float(rewards[world.start, STILL]), 0.0)
    return Task(
        states=world.maze.states,
        actions=len(Direction),
        branching=MOTIONS,
        gamma=world.gamma,
        best_reward=round(best_reward, 9),  # shaping can leave a speck above 0
        best_final_reward=round(best_final_reward, 9),
        move_worth=round(penalty, 9) + (1 - world.gamma) * delayed,
        prior=lambda: values_without_walls(world),
        layout=lambda: Layout(open_floor(world.maze).neighbours, world.maze.is_goal),
    )


def open_floor(maze: Maze) -> Maze:
    return Maze.build(np.zeros_like(maze.walls), start=maze.start, goals=maze.goals)


def values_without_walls(world: World) -> Floats:
    """Q as it would be on an open floor with perfect actuators: it knows only where the goal is."""
    from agents.planning.planner import Planner

    floor = open_floor(world.maze)
    model = true_model(replace(world, maze=floor, actuators=Actuators(), discount=world.gamma))
    return model.all_one_step(Planner(model, world.gamma).solve().values, world.gamma)
