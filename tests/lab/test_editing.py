from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.world import editing
from simulator.world.formats import built_in_mazes, load_world, world_from_toml, world_to_toml
from simulator.world.maze import Direction, WorldError
from simulator.world.specials import Pit, Teleport

CELLS = st.tuples(st.integers(0, 5), st.integers(0, 5))


@given(st.sampled_from(list(built_in_mazes())), st.integers(2, 14), st.integers(2, 14))
def test_any_maze_resizes_and_keeps_its_inner_walls(name, width, height):
    old = load_world(name)
    new = editing.resized(old, width, height)
    assert (new.maze.width, new.maze.height) == (width, height)
    assert new.maze.start not in new.maze.goals
    if not old.maze.solid.any():
        inner = np.s_[: min(height, old.maze.height) - 1, : min(width, old.maze.width) - 1]
        np.testing.assert_array_equal(new.maze.walls[inner], old.maze.walls[inner])


@given(st.lists(st.tuples(st.integers(0, 6), CELLS, CELLS, st.booleans()), max_size=25))
def test_any_edits_leave_a_world_that_can_be_saved(edits):
    world = load_world("blocking")
    for tool, cell, other, flag in edits:
        wall = (*cell, Direction(other[0] % 4))
        job, *arguments = [
            (editing.with_walls, [wall], flag),
            (editing.with_door, wall, 50),
            (editing.with_solid, cell, flag),
            (editing.with_special, cell, Pit() if flag else None),
            (editing.with_special, cell, Teleport(other)),
            (editing.with_start, cell),
            (editing.with_goal, cell, flag),
        ][tool]
        with suppress(WorldError):
            world = job(world, *arguments)
    text = world_to_toml(world)
    assert world_to_toml(world_from_toml(text)) == text


def test_a_door_opens_a_wall_at_its_move():
    world = load_world("welcome")
    door = editing.with_door(world, (0, 0, Direction.EAST), 100)
    assert editing.is_closed(door.at(99).maze, (1, 0, Direction.WEST))
    assert not editing.is_closed(door.at(100).maze, (1, 0, Direction.WEST))
    with pytest.raises(WorldError, match="outer wall"):
        editing.with_door(world, (0, 0, Direction.WEST), 100)
