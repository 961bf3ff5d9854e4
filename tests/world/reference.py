"""A second, slow statement of the rules, and random worlds to compare the two on."""

import numpy as np

from simulator.world.actuators import Actuators
from simulator.world.formats import world_from_toml
from simulator.world.maze import Direction, Maze
from simulator.world.rewards import Pay
from simulator.world.specials import Cliff, Ice, Pit, Prize, Teleport, Wind
from simulator.world.world import World

OFFSETS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def typed(drawing, top="", rest=""):
    """Rows are separated by slashes."""
    rows = drawing.replace("/", "\n")
    return world_from_toml(f"{top}\nmaze = '''\n{rows}\n'''\n{rest}")


def random_faults(rng):
    slip, reverse, stall, left, right = (
        rng.integers(3, size=5) * (rng.random(5) < 0.5) / 12
    ).tolist()
    return Actuators(slip, reverse, stall, left, right)


def random_world(seed, gamma=0.9, special=0.3, side=5):
    rng = np.random.default_rng(seed)
    width, height = rng.integers(2, side + 1, 2).tolist()
    walls = (rng.integers(16, size=(height, width)) * (rng.random((height, width)) < 0.2)).astype(
        "u1"
    )
    cells = [(x, y) for x in range(width) for y in range(height)]
    start, goal, target, *rest = (cells[i] for i in rng.permutation(len(cells)))
    solid, specials = np.zeros((height, width), bool), {}
    for x, y in rest:
        reward = 0.93 * float(rng.integers(-6, 3))  # so that no loop just breaks even
        kinds = [
            Prize(reward),
            Pit(reward),
            Cliff(reward),
            Teleport(target, [None, reward][rng.integers(2)], bool(rng.integers(2))),
            Wind(Direction(rng.integers(4)), int(rng.integers(1, 4))),
            Ice(random_faults(rng)),
        ]
        if rng.random() < special:
            specials[x, y] = kinds[rng.integers(len(kinds))]
        else:
            solid[y, x] = rng.random() < 0.1
    maze = Maze.build(walls, solid=solid, start=start, goals=[goal], specials=specials)
    actuators = [Actuators(), random_faults(rng), Actuators(0.2, north=random_faults(rng))]
    pay = [Pay(), Pay(), Pay(move=-0.5, goal=3.0, bump=-2.0)][rng.integers(3)]
    reward = ["steps", "goal"][rng.integers(2)]
    return World(maze, actuators[rng.integers(3)], reward, gamma, pay=pay)


def step(maze, cell, side):
    if maze.walls[cell[1], cell[0]] >> side & 1:
        return cell
    return cell[0] + OFFSETS[side][0], cell[1] + OFFSETS[side][1]


def outcome(world, cell, side):
    """Where a motion ends and what it pays, under `steps` or `goal`. A side of None is a stall."""
    maze, pay, here = world.maze, world.pay, world.maze.specials.get(cell)
    reward = {"steps": -1, "goal": 0}[world.reward] if pay.move is None else pay.move
    pushes = here.strength if isinstance(here, Wind) else 0
    if isinstance(here, Teleport) and here.on_leaving:
        end, reward = here.to, reward if here.reward is None else here.reward
    else:
        if pushes and side == (here.direction + 2) % 4:
            side, pushes = None, pushes - 1
        end = cell if side is None else step(maze, cell, side)
        if side is not None and end == cell and pay.bump is not None:
            reward = pay.bump
        for _ in range(pushes):
            end = step(maze, end, here.direction)
        there = maze.specials.get(end) if end != cell else None
        if not getattr(there, "on_leaving", False):
            reward = reward if getattr(there, "reward", None) is None else there.reward
            end = maze.start if isinstance(there, Cliff) else getattr(there, "to", end)
    if end in maze.goals and (pay.goal is not None or world.reward == "goal"):
        reward = 1 if pay.goal is None else pay.goal
    return end, reward


def dense(world):
    """T[state, action, state] and R[state, action]. Rows are empty where no move is made."""
    maze = world.maze
    moves, rewards = np.zeros((maze.states, 4, maze.states)), np.zeros((maze.states, 4))
    for y, x, action in np.ndindex(maze.height, maze.width, 4):
        here = maze.specials.get((x, y))
        if maze.solid[y, x] or (x, y) in maze.goals or isinstance(here, Pit | Cliff):
            continue
        faults = here.actuators if isinstance(here, Ice) else world.actuators
        faults = [faults.north, faults.east, faults.south, faults.west][action] or faults
        chances = {
            (action + 1) % 4: faults.slip / 2 + faults.right,
            (action + 2) % 4: faults.reverse,
            (action + 3) % 4: faults.slip / 2 + faults.left,
            None: faults.stall,
        }
        chances[action] = 1 - sum(chances.values())
        for side, chance in chances.items():
            (x2, y2), reward = outcome(world, (x, y), side)
            moves[y * maze.width + x, action, y2 * maze.width + x2] += chance
            rewards[y * maze.width + x, action] += chance * reward
    return moves, rewards


def policy_values(moves, rewards, policy, gamma):
    states = np.arange(len(policy))
    chain = moves[states, policy]
    return np.linalg.solve(np.eye(len(policy)) - gamma * chain, rewards[states, policy])


def best_values(moves, rewards, gamma):
    """For γ < 1."""
    policy, states = np.zeros(len(rewards), int), np.arange(len(rewards))
    for _ in range(200):
        values = policy_values(moves, rewards, policy, gamma)
        q = rewards + gamma * moves @ values
        better = q.max(axis=1) > q[states, policy] + 1e-13 * (1 + abs(values))
        if not better.any():
            break
        policy = np.where(better, q.argmax(axis=1), policy)
    return values


def fewest_moves(world):
    maze, frontier, seen = world.maze, {world.maze.start}, set()
    for moves in range(maze.states):
        if frontier & set(maze.goals):
            return moves
        seen |= frontier
        going = (cell for cell in frontier if not isinstance(maze.specials.get(cell), Pit))
        frontier = {outcome(world, cell, side)[0] for cell in going for side in range(4)} - seen
    return None
