"""What the benchmarks share. Each other module here is one: python -m benchmarks.NAME"""

import time
from collections.abc import Callable, Iterable

from simulator.lab.run import Run

SIDES = (8, 32, 320, 1000)


def cpu_seconds(job: Callable[[], object]) -> float:
    started = time.process_time()
    job()
    return time.process_time() - started


def seconds_for(run: Run, moves: int) -> float:
    run.prepare()
    return cpu_seconds(lambda: run.advance(moves))


def print_heading(title: str, sides: Iterable[int] = SIDES) -> None:
    columns = [f"{side}×{side}" for side in sides]
    print()
    print_row(title, columns)
    print_row("---", ["---"] * len(columns))


def print_row(name: str, cells: Iterable[str]) -> None:
    print("|", " | ".join([name, *cells]), "|", flush=True)
