"""The whole `compare` command on one core and on all: python -m benchmarks.compare"""

import argparse
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from simulator.lab.experiments.workers import cores

MAIN = Path(__file__).parents[1] / "main.py"


def seconds_for(seeds: int, steps: int, jobs: int) -> float:
    """By the clock, from starting Python to the last figure."""
    with TemporaryDirectory() as folder:
        options = f"--slip 0.2 --agent q-learning --seeds {seeds} --steps {steps} --jobs {jobs}"
        command = [sys.executable, str(MAIN), "compare", "contest", *options.split()]
        started = time.perf_counter()
        subprocess.run([*command, "--out", folder], check=True, capture_output=True)
        return time.perf_counter() - started


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--steps", type=int, default=1_000_000)
    given = parser.parse_args(arguments)
    seconds_for(1, given.steps, 1)  # compiles
    print(f"Q-learning on a 16x16 maze with slip 0.2, {given.steps:,} moves a seed.")
    for seeds in given.seeds:
        alone, together = (seconds_for(seeds, given.steps, jobs) for jobs in (1, cores()))
        print(
            f"{seeds:6,} seeds: {alone:.2f} s with 1 job, {together:.2f} s with {cores()} "
            f"({alone / together:.2f}x)",
            flush=True,
        )


if __name__ == "__main__":
    main()
