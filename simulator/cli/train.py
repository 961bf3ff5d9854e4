"""mazebot train"""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from agents.protocol import Floats

from . import options as shared
from .output import check_replaceable
from .report import print_report

if TYPE_CHECKING:
    from simulator.lab.run import Run

DEFAULT_MOVES = 5_000_000
LOG_HEADER = "episode,moves,return\n"


@click.command()
@click.argument("maze")
@shared.world_options
@shared.seed_option
@shared.agent_options
@shared.length_options
@click.option("--log", type=click.Path(dir_okay=False, path_type=Path), help="A CSV of episodes.")
@shared.force_option
@shared.json_option
def train(
    maze: str,
    options: shared.WorldOptions,
    seed: int,
    agent: str,
    settings: tuple[tuple[str, str], ...],
    steps: int | None,
    episodes: int | None,
    log: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Learn with no window, for 5 million moves unless told otherwise."""
    from simulator.lab.run import Run

    length = shared.run_length(steps, episodes) or {"moves": DEFAULT_MOVES}
    world = options.load(maze)
    world.check_learnable()
    run = Run.begin(world, agent, seed, dict(settings))
    with ExitStack() as stack:
        if log:
            check_replaceable(log, is_log, force)
            stack.enter_context(logging_episodes(run, log))
        seconds = advance_with_progress(run, length)
    print_report(run, seconds, as_json)


def is_log(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(len(LOG_HEADER)) == LOG_HEADER


@contextmanager
def logging_episodes(run: "Run", path: Path) -> Iterator[None]:
    with path.open("w", encoding="utf-8") as file:

        def write(earlier: int, episodes: Floats) -> None:
            numbered = enumerate(episodes.tolist(), earlier + 1)
            file.writelines(f"{n},{moves:.0f},{total:.12g}\n" for n, (moves, total) in numbered)

        file.write(LOG_HEADER)
        run.on_episodes = write
        yield


def advance_with_progress(run: "Run", length: dict[str, int]) -> float:
    """Learns on another thread, so that this one hears Ctrl-C at once. Returns the seconds."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TextColumn

    ((unit, total),) = length.items()
    first = getattr(run.progress, unit)

    def timed_advance() -> float:
        started = time.perf_counter()
        run.advance(**length)
        return time.perf_counter() - started

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TextColumn(unit))
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bar, ThreadPoolExecutor(1) as executor:
        task = bar.add_task("Compiling", total=total, start=False)
        run.prepare()
        bar.reset(task, description="Learning")
        learning = executor.submit(timed_advance)
        try:
            while wait([learning], timeout=0.1).not_done:
                run.glance()
                bar.update(task, completed=getattr(run.progress, unit) - first)
        finally:
            run.halt()
    return learning.result()
