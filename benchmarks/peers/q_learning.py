"""ε-greedy Q-learning in an empty room. The answer is the episodes finished and the mean value."""

# mypy: disable-error-code="import-not-found"

from functools import partial
from typing import Any

import numpy as np

from simulator.lab.run import Run
from simulator.world.world import World

from .job import SLIP, Entry, Job, Work, relative_difference, slippery

SIDE, ALPHA, EPSILON = 32, 0.5, 0.2
FEW_MOVES, MANY_MOVES = 500_000, 20_000_000
MOVES_PER_DRAW = 10_000


def ours(world: World, moves: int) -> Work:
    run = Run.begin(world, "q-learning", settings={"alpha": ALPHA, "epsilon": EPSILON})
    run.prepare()

    def work() -> tuple[float, float]:
        run.advance(moves)
        return run.progress.episodes, run.agent.action_values().max(axis=1).mean()

    return work


def frozen_lake(side: int, **options: Any) -> Any:
    """Without holes, and with our slip and reward."""
    import gymnasium

    floor = "S" + "F" * (side * side - 2) + "G"
    rows = [floor[start : start + side] for start in range(0, len(floor), side)]
    rules: dict[str, Any] = {"success_rate": 1 - SLIP, "reward_schedule": (-1, -1, -1)}
    return gymnasium.make("FrozenLake-v1", desc=rows, **rules, **options).unwrapped


def gymnasium_loop(world: World, moves: int) -> Work:
    lake, rng, gamma = frozen_lake(SIDE), np.random.default_rng(0), world.gamma

    def work() -> tuple[float, float]:
        q, state, episodes = np.zeros((SIDE * SIDE, 4)), lake.reset(seed=0)[0], 0
        for _ in range(moves):
            action = int(rng.integers(4) if rng.random() < EPSILON else np.argmax(q[state]))
            arrival, reward, ended, _, _ = lake.step(action)
            q[state, action] += ALPHA * (reward + gamma * np.max(q[arrival]) - q[state, action])
            state, episodes = (lake.reset()[0], episodes + 1) if ended else (arrival, episodes)
        return episodes, q.max(axis=1).mean()

    return work


def jax_scan(world: World, moves: int, unroll: int) -> Work:
    """In single precision, with tables for the moves and the luck drawn in bulk."""
    import jax
    import jax.numpy as jnp

    arrivals, goal = jnp.array(world.dynamics.arrivals), world.maze.state(world.maze.goals[0])

    def move(carried: Any, luck: Any) -> Any:
        (q, state, episodes), (whim, veer) = carried, luck
        action = jnp.where(whim < 4, whim, jnp.argmax(q[state]))
        arrival = arrivals[state, (action + veer) & 3]
        error = -1 + world.gamma * jnp.max(q[arrival]) - q[state, action]
        q, ended = q.at[state, action].add(ALPHA * error), arrival == goal
        return (q, jnp.where(ended, world.start, arrival), episodes + ended), None

    def batch(carried: Any, key: Any) -> Any:
        bits = jax.random.bits(key, (MOVES_PER_DRAW,))
        choosing, slipping = (bits >> 16) / 2**16, (bits & 0xFFFF) / 2**16
        whims = (choosing * (4 / EPSILON)).astype(int)  # a random action if below 4
        veers = jnp.where(slipping < SLIP / 2, 1, jnp.where(slipping < SLIP, 3, 0))
        return jax.lax.scan(move, carried, (whims, veers), unroll=unroll)

    def learn(key: Any) -> Any:
        first = jnp.zeros((SIDE * SIDE, 4)), world.start, 0
        keys = jax.random.split(key, moves // MOVES_PER_DRAW)
        q, _, episodes = jax.lax.scan(batch, first, keys)[0]
        return episodes, q.max(axis=1).mean()

    key = jax.random.key(0)
    ready = jax.jit(learn).lower(key).compile()
    return lambda: tuple(map(float, ready(key)))


def job(name: str, moves: int, peers: list[Entry]) -> Job:
    return Job(
        name=name,
        title=f"Q-learning, {moves:,} moves, {SIDE}×{SIDE} room",
        world=partial(slippery, "room", SIDE),
        ours=Entry("mazebot", partial(ours, moves=moves)),
        peers=peers,
        difference=relative_difference,
        tolerance=0.1,  # each has its own luck
    )


JOBS = [
    job(
        "q-learning-gymnasium",
        FEW_MOVES,
        [Entry("Gymnasium", partial(gymnasium_loop, moves=FEW_MOVES), "FrozenLake, numpy", 500)],
    ),
    job(
        "q-learning-jax",
        MANY_MOVES,
        [
            Entry("JAX", partial(jax_scan, moves=MANY_MOVES, unroll=n), f"scan, unroll {n}", 3)
            for n in (1, 2, 4)
        ],
    ),
]
