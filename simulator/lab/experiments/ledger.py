"""The finished runs of an output folder: a line each, written as soon as it is known."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from simulator.world.formats.files import write_atomically

from .outcome import Outcome

NAME = "runs.txt"
HEADER = "# mazebot compare: finished runs, each under a digest of all that decided it\n"


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self.outcomes: dict[str, Outcome] = {}
        self.is_ours = False
        if self.path.is_file():
            with self.path.open(encoding="utf-8", errors="replace") as file:
                self.is_ours = file.read(len(HEADER)) == HEADER
                for line in file if self.is_ours else ():
                    key, _, text = line.partition(" ")
                    with suppress(ValueError, TypeError):  # cut short: that run is made again
                        self.outcomes[key] = Outcome.from_json(text)

    def keep_only(self, keys: Iterable[str]) -> None:
        self.outcomes = {key: self.outcomes[key] for key in keys if key in self.outcomes}
        lines = (f"{key} {outcome.to_json()}\n" for key, outcome in self.outcomes.items())
        write_atomically(self.path, (HEADER + "".join(lines)).encode())

    def recording(self, finished: Iterable[tuple[str, str]]) -> Iterator[str]:
        with self.path.open("a", encoding="utf-8", buffering=1) as file:
            for key, text in finished:
                file.write(f"{key} {text}\n")
                self.outcomes[key] = Outcome.from_json(text)
                yield key
