"""A CSV file with a row for every episode."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from agents.protocol import Floats

if TYPE_CHECKING:
    from ..gym_run.run import GymRun
    from ..run import Run

HEADER = "episode,moves,return\n"


def is_log(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(len(HEADER)) == HEADER


def ends_at(path: Path, episode: int) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 200, 0))
        tail = file.read()
    return tail.endswith(b"\n") and tail.splitlines()[-1].startswith(b"%d," % episode)


@contextmanager
def logging_episodes(run: "Run | GymRun", path: Path) -> Iterator[None]:
    """A resumed run adds to the log that it left off."""
    goes_on = ends_at(path, run.progress.episodes)
    with path.open("a" if goes_on else "w", encoding="utf-8") as file:

        def write(earlier: int, episodes: Floats) -> None:
            numbered = enumerate(episodes.tolist(), earlier + 1)
            file.writelines(f"{n},{moves:.0f},{total:.12g}\n" for n, (moves, total) in numbered)

        if not goes_on:
            file.write(HEADER)
        run.on_episodes = write
        yield
