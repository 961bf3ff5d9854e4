"""Times generators, readers, the planner and every agent from Python, on small and large mazes."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import mazebot
from agents.catalogue import KINDS, AnyKind
from agents.kind import Sight
from simulator.world import generators
from simulator.world.formats.writing import WRITERS, encode_world
from simulator.world.maze import WorldError
from simulator.world.world import World

from . import SIDES, cpu_seconds, print_heading, print_row

SEED, MOVES, LOST_MOVES = 23, 100_000, 100


def print_times(name: str, jobs: Sequence[Callable[[], object] | None]) -> None:
    """The first job is done once beforehand, to load whatever code it needs."""
    if jobs[0]:
        jobs[0]()
    print_row(name, (f"{1000 * cpu_seconds(job):,.1f}" if job else "–" for job in jobs))


def reading(world: World, form: str, folder: str) -> Callable[[], object] | None:
    """None if the format cannot hold a maze of this size."""
    path = Path(folder, f"{form}-{world.maze.width}")
    try:
        path.write_bytes(encode_world(world, path, form)[0])
    except WorldError:
        return None
    return partial(mazebot.load, path)


def fresh(world: World) -> World:
    """With none of its tables worked out yet."""
    return mazebot.load(world, slip=0.2, start=world.maze.start)


def learn(world: World, kind: AnyKind) -> None:
    is_lost = kind.sees is Sight.WALLS
    run = mazebot.train(fresh(world), kind.name, steps=LOST_MOVES if is_lost else MOVES)
    if not is_lost:
        run.policy_value  # noqa: B018  (reading it scores the policy)


def main() -> None:
    print_heading("From Python, CPU ms")
    for name in generators.KINDS:
        jobs = [partial(generators.generate, side, side, SEED, name) for side in SIDES]
        print_times(f"Generate `{name}`", jobs)
    worlds = [World(generators.generate(side, side, SEED)) for side in SIDES]
    with tempfile.TemporaryDirectory() as folder:
        for form in WRITERS:
            print_times(f"`load` {form}", [reading(world, form, folder) for world in worlds])
    print_times("`solve`", [partial(mazebot.solve, fresh(world)) for world in worlds])
    print_heading(f"`train` for {MOVES:,} moves and score, CPU ms")
    for kind in KINDS:
        print_times(f"`{kind.name}`", [partial(learn, world, kind) for world in worlds])


if __name__ == "__main__":
    main()
