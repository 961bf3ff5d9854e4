"""Seeded maze generation."""

import numpy as np

from .maze import Direction, Maze, check_size


def generate(width: int, height: int, seed: int, loops: float = 0.1) -> Maze:
    """A maze from corner to corner, with a share `loops` of its inner walls knocked out."""
    from scipy.sparse import coo_array, csgraph

    check_size(width, height)
    rng = np.random.default_rng(seed)
    cells = np.arange(width * height, dtype=np.int32).reshape(height, width)
    near = np.concatenate([cells[:-1].ravel(), cells[:, :-1].ravel()])
    far = np.concatenate([cells[1:].ravel(), cells[:, 1:].ravel()])
    # The lightest spanning tree under random weights reaches every cell by exactly one route.
    weights = rng.permutation(len(near)) + 1
    tree = csgraph.minimum_spanning_tree(coo_array((weights, (near, far)), (cells.size,) * 2))
    closed = ~np.isin(weights, tree.data.astype(int)) & (rng.random(len(near)) >= loops)
    northern = np.arange(len(near)) < width * (height - 1)
    walls = np.zeros(cells.size, np.uint8)
    walls[near[closed & northern]] |= Direction.NORTH.wall
    walls[near[closed & ~northern]] |= Direction.EAST.wall
    goal = (width - 1, height - 1)
    return Maze.build(walls.reshape(cells.shape), goals=[goal], name=f"Random maze {seed}")
