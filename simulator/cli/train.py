"""mazebot train"""

import signal
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from simulator.lab.episode_log import is_log, logging_episodes
from simulator.world.formats import load_maze

from . import options as shared
from .agent_options import agent_options
from .output import check_replaceable
from .report import print_report
from .sessions import open_session, resume_session

if TYPE_CHECKING:
    from simulator.lab.run import Run

DEFAULT_MOVES = 5_000_000
FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("maze", required=False)
@shared.world_options
@shared.seed_option
@agent_options
@shared.length_options
@click.option("--save", type=FILE, help="Keep the run, also when it is interrupted.")
@click.option("--resume", type=FILE, help="Go on from a saved run; the length counts from there.")
@click.option("--log", type=FILE, help="Write a CSV of the episodes.")
@shared.force_option
@shared.json_option
def train(
    maze: str | None,
    steps: int | None,
    episodes: int | None,
    save: Path | None,
    resume: Path | None,
    log: Path | None,
    force: bool,
    as_json: bool,
    **what: Any,
) -> None:
    """Learn with no window, for 5 million moves unless told otherwise."""
    from simulator.lab.saving import is_superseded, save_session

    length = shared.run_length(steps, episodes) or {"moves": DEFAULT_MOVES}
    if resume:
        session = resume_session(resume, **what, rewindable=False)
        if maze and not np.array_equal(load_maze(maze).walls, session.world.maze.walls):
            raise click.UsageError(f"{resume} was not learned on {maze}: leave out the maze")
    elif maze:
        session = open_session(maze, **what, rewindable=False)
    else:
        raise click.UsageError("give a MAZE, or --resume a saved run")
    if save:
        if log and log.resolve() == save.resolve():
            raise click.UsageError("--save and --log need different files")
        check_replaceable(save, lambda path: is_superseded(path, session), force)
    with ExitStack() as stack:
        if log:
            check_replaceable(log, is_log, force)
            stack.enter_context(logging_episodes(session.run, log))
        try:
            seconds = advance_with_progress(session.run, length)
        except KeyboardInterrupt:
            if save:
                with ignoring_interrupts():
                    save_session(session, save)
                click.echo(f"Saved {save} at move {session.run.progress.moves:,}.", err=True)
            raise
        if save:
            with ignoring_interrupts():
                save_session(session, save)
    print_report(session.run, seconds, as_json)


@contextmanager
def ignoring_interrupts() -> Iterator[None]:
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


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
