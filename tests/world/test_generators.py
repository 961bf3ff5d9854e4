from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from simulator.world.generators import KINDS, generate
from simulator.world.maze import WorldError
from simulator.world.world import World
from tests.world.reference import fewest_moves, step


def passages(maze):
    return int((maze.walls & 1 == 0).sum() + (maze.walls & 2 == 0).sum())


@pytest.mark.parametrize("kind", KINDS)
def test_every_maze_is_solvable_and_follows_from_its_seed(kind):
    tiny = [] if kind == "contest" else [(1, 1), (1, 7), (7, 1), (2, 2)]
    for seed, size in enumerate([*tiny, (5, 5), (6, 5), (13, 8), (16, 16)] * 4):
        maze = generate(*size, seed, kind)
        assert (maze.width, maze.height) == size
        assert fewest_moves(World(maze)) is not None
        assert kind == "obstacles" or np.isfinite(maze.goal_distances).all()
    same, other = (generate(16, 16, s, kind).walls for s in (seed, seed + 1))
    assert (same == maze.walls).all()
    assert (other != maze.walls).any()


@pytest.mark.parametrize(
    ("kind", "loops"), [("winding", [0]), ("uniform", [0]), ("loops", range(5, 30))]
)
def test_the_number_of_loops(kind, loops):
    assert all(passages(generate(16, 16, seed, kind)) - 255 in loops for seed in range(10))


def test_wilson_makes_all_fifteen_mazes_of_six_cells_equally_often():
    counts = Counter(generate(3, 2, seed, "uniform").walls.tobytes() for seed in range(1200))
    assert len(counts) == 15
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("seed", range(20))
def test_contest_rules(seed):
    maze = generate(16, 16, seed, "contest")
    assert maze.goals == ((7, 7), (7, 8), (8, 7), (8, 8))
    assert maze.walls[0, 0] == 0b1110
    ways = [step(maze, goal, side) for goal in maze.goals for side in range(4)]
    assert sum(cell not in maze.goals for cell in ways) == 1
    lone_posts = (maze.walls[:-1, :-1] & 0b0011 == 0) & (maze.walls[1:, 1:] & 0b1100 == 0)
    assert np.argwhere(lone_posts).tolist() == [[7, 7]]
    for hand in (1, -1):
        cell, facing = maze.start, 0
        for _ in range(1024):
            sides = ((facing + turn) % 4 for turn in (hand, 0, -hand, 2))
            facing = next(side for side in sides if step(maze, cell, side) != cell)
            cell = step(maze, cell, facing)
            assert cell not in maze.goals


@pytest.mark.parametrize(
    ("size", "kind", "cause"),
    [
        (0, "loops", "out of range"),
        (10**6, "loops", "2049"),
        (4, "contest", "at least 5"),
        (4, "x", "rooms"),
    ],
)
def test_impossible_requests(size, kind, cause):
    with pytest.raises(WorldError, match=cause):
        generate(size, size, 0, kind)
